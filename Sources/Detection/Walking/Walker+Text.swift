import ResidueModel

/// Searches unstructured text, such as a string in a document, a log or a string inside binary data.
extension Walker {
  /// Runs the matchers on `text`, and decodes and searches any encoded passages in it, such as base64.
  func searchText(
    in text: Bytes, _ traits: TextTraits, allowingShortCanaries: Bool = true, _ context: Context
  )
    -> [Match]
  {
    observeLeaf(value: .text(text), context)
    if traits.contains(.nonASCII) { countNoise(in: text, isText: true, context) }
    guard !LocationTemplate.isUUID(text) else {
      return reconciler.deduplicate(matchers.matches(uuid: text, context))
    }
    func findMatches() -> [Match] {
      let candidates = matchers.patterns.search.candidates(
        in: text, words: context.prescan.mayHaveTrigger(in: text), numbers: traits.contains(.digit))
      let plain =
        focus == .nothing
        ? []
        : matchers.matches(
          inText: text, traits, candidates: candidates, allowingShortCanaries: allowingShortCanaries,
          withRules: focus >= .rules || context.isInName, context)
      if traits.contains(.digit), text.count >= 13 { profiler.addCoordinates(in: text, context) }
      let dumped = candidates.isEmpty ? [] : walkPatternPassages(in: text, candidates: candidates, context)
      let decoded = reconciler.added(by: walkEncodedPassages(in: text, traits, context), to: dumped)
      var found = reconciler.deduplicate(plain, decoded: decoded)
      found.add(dumped)
      return found
    }
    guard traits.contains(.newline) else { return findMatches() }
    return position.countingLines(of: text, isShown: context.showsLines, findMatches)
  }

  /// Decodes the passages that match a wrapping's pattern, such as a hex dump. `candidates` are indices of
  /// ``PatternSet`` entries, of which only the wrappings' entries are used here.
  private func walkPatternPassages(in text: Bytes, candidates: [Int], _ context: Context) -> [Match] {
    var found: [Match] = []
    let search = matchers.patterns.search
    for entry in candidates {
      guard case .wrapping(let wrapping) = search.set.entries[entry].owner else { continue }
      for range in search.ranges(of: entry, in: text) {
        let input = WrappingInput(bytes: text.slice(range), interest: interest)
        found.add(position.decoding(range, of: text) { applyWrapping(input, at: wrapping, context).matches })
      }
    }
    return found
  }

  /// Applies the wrappings that find their own passages in text, such as base64 runs and escaped lines.
  private func walkEncodedPassages(in text: Bytes, _ traits: TextTraits, _ context: Context) -> [Match] {
    var found: [Match] = []
    for wrapping in wrappings.passages(inTextOf: text.count, traits) {
      let matches = applyWrapping(WrappingInput(bytes: text, interest: interest), at: wrapping, context)
        .matches
      found = reconciler.merge(found, adding: matches)
    }
    return found
  }
}
