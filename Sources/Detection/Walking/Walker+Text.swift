import ResidueModel

/// Searches text that has no structure of its own: one string of a document, a log, a string in binary data.
extension Walker {
  func search(text: Bytes, _ traits: TextTraits, allowingShortCanaries: Bool = true, _ context: Context)
    -> [Match]
  {
    observe(leaf: .text(text), context)
    if traits.contains(.nonASCII) { count(noiseIn: text, isText: true, context) }
    guard !PlaceTemplate.isUUID(text) else { return reconciler.settle(matchers.matches(uuid: text, context)) }
    func matches() -> [Match] {
      let candidates = matchers.shapes.search.candidates(
        in: text, words: context.survey.mayHaveTrigger(in: text), numbers: traits.contains(.digit))
      let plain =
        focus == .nothing
        ? []
        : matchers.matches(
          inText: text, traits, candidates: candidates, allowingShortCanaries: allowingShortCanaries,
          withRules: focus >= .rules || context.isInName, context)
      if traits.contains(.digit), text.count >= 13 { profiler.add(positionsIn: text, context) }
      let dumped = candidates.isEmpty ? [] : walk(patternsIn: text, candidates: candidates, context)
      let decoded = reconciler.added(by: walk(passagesOf: text, traits, context), to: dumped)
      var found = reconciler.settle(plain, decoded: decoded)
      found.add(dumped)
      return found
    }
    guard traits.contains(.newline) else { return matches() }
    return position.countingLines(of: text, isShown: context.showsLines, matches)
  }

  /// `candidates` are the shape search's, which has the patterns of wrappings too.
  private func walk(patternsIn text: Bytes, candidates: [Int], _ context: Context)
    -> [Match]
  {
    var found: [Match] = []
    let search = matchers.shapes.search
    for entry in candidates {
      guard case .wrapping(let wrapping) = search.set.entries[entry].owner else { continue }
      for range in search.ranges(of: entry, in: text) {
        let input = Wrapped(bytes: text.slice(range), interest: interest)
        found.add(position.decoding(range, of: text) { open(input, with: wrapping, context).matches })
      }
    }
    return found
  }

  private func walk(passagesOf text: Bytes, _ traits: TextTraits, _ context: Context) -> [Match] {
    var found: [Match] = []
    for wrapping in wrappings.passages(inTextOf: text.count, traits) {
      let matches = open(Wrapped(bytes: text, interest: interest), with: wrapping, context).matches
      found = reconciler.merge(found, rereading: matches)
    }
    return found
  }
}
