import ResidueFormats
import ResidueModel

/// Searches text that has no structure of its own: one string of a document, a log, a string in a binary.
extension Inspector {
  func search(text: Bytes, _ traits: TextTraits, allowingShortCanaries: Bool = true, _ context: Context) {
    let mark = hits.count
    matchName(of: text, range: 0..<text.count, context)
    // Apps store many UUIDs, and only a name or a canary can make one a secret.
    guard !PlaceTemplate.isUUID(text) else {
      report(longCanaries(in: text), in: text, context)
      return settle(since: mark)
    }
    matchAll(in: text, traits, allowingShortCanaries: allowingShortCanaries, context)
    if text.count >= 16 { rereading(since: mark) { openEncodedRuns(in: text, context) } }
    if canaries.hasShort, traits.contains(.upper) {
      rereading(since: mark) { openShortBase64(in: text, context) }
    }
    if traits.contains(.escape) { rereading(since: mark) { openEscapedLines(in: text, context) } }
    guard hits.count > mark else { return }
    if origin == nil, traits.contains(.newline) { numberLines(since: mark, in: text) }
    settle(since: mark)
  }

  private func matchAll(in text: Bytes, _ traits: TextTraits, allowingShortCanaries: Bool, _ context: Context)
  {
    let found = canaries.matches(
      inText: text, hasDigits: traits.contains(.digit), allowingShort: allowingShortCanaries,
      allowingLong: survey.mayHaveCanary(in: text))
    report(found, in: text, context)
    matchShapes(in: text, withNumbers: traits.contains(.digit), context)
    if !traits.isDisjoint(with: [.equals, .colon, .nonASCII]) { matchAssignments(in: text, context) }
  }

  func matchShapes(in text: Bytes, withNumbers: Bool, _ context: Context) {
    do {
      var rules = survey.mayHaveTrigger(in: text) ? try prefilter.candidates(in: text) : []
      if withNumbers, text.count >= 9 { rules += try numberPrefilter.candidates(in: text) }
      for rule in rules {
        guard rule < detector.rules.count else {
          try openListedBytes(in: text, context)
          continue
        }
        guard case .shape(let shape) = detector.rules[rule].test else { continue }
        guard let pattern = pattern(of: rule, shape) else { continue }
        for range in try pattern.ranges(in: text) {
          let value = shape.clean?(text.slice(range)) ?? text.slice(range).trimmed
          guard shape.isValid?(value) != false, !(shape.yieldsToName && isExplained(range, in: text, context))
          else { continue }
          report(rule: rule, value: value, range: range, detail: shape.detail?(value), context)
        }
      }
    } catch {
      note(error)
    }
  }

  private func isExplained(_ range: Range<Int>, in text: Bytes, _ context: Context) -> Bool {
    if range.count == text.count { return context.name?.explainsNumbers == true }
    return Assignment.name(beforeValueAt: range.lowerBound, in: text)
      .map { names.entry(for: $0).meaning.explainsNumbers } == true
  }

  private func matchAssignments(in text: Bytes, _ context: Context) {
    for separator in Assignment.separators {
      var next = 0
      while let position = text.find(separator, from: next) {
        next = position + separator.count
        guard let name = Assignment.name(beforeSeparatorAt: position, in: text, isLog: context.isLog) else {
          continue
        }
        // Every few hundred megabytes of video spell `pw=` and a few more letters by chance.
        guard
          !context.isFragment || text.count >= 32
            || name.split(whereSeparator: { !$0.isLetter }).contains(where: { $0.count >= 5 })
        else { continue }
        let meaning = names.entry(for: name).meaning
        if meaning.role == .cookieHeader, separator == ":" {
          let line = text.slice(from: next).slice(upTo: 8192)
          let header = line.slice(upTo: line.firstIndex { $0 < 0x20 || $0.is("\"") } ?? line.count)
          for (cookie, value) in FormData.cookies(in: header) {
            within(.key(cookie)) {
              matchName(of: value, range: position..<next, context.named(names.meaning(ofCookie: cookie)))
            }
          }
        }
        guard !meaning.candidates.isEmpty,
          let (range, value) = Assignment.value(
            of: name, after: position..<next, in: text, isLog: context.isLog)
        else { continue }
        if let value { within(.key(name)) { matchName(of: value, range: range, context.named(meaning)) } }
        // Reading a long value again from each separator in it would take quadratic time.
        if range.count > 4096 { next = range.upperBound }
      }
    }
  }

  private func numberLines(since mark: Int, in text: Bytes) {
    let order = (mark..<hits.count).compactMap { index in hits[index].range.map { (index, $0.lowerBound) } }
    var (line, position) = (1, 0)
    for (index, start) in order.sorted(by: { $0.1 < $1.1 }) {
      while let newline = text.find(byte: 0x0A, from: position), newline < start {
        (line, position) = (line + 1, newline + 1)
      }
      hits[index].line = line
    }
  }

  /// One value at one place is one finding, under its most specific rule and its longest key path.
  private func settle(since mark: Int) {
    struct Sighting: Hashable {
      let value: Bytes
      let line: Int?
    }
    guard hits.count > mark else { return }
    var kept: [Hit] = []
    var positions: [Sighting: Int] = [:]
    // A canary's grouped digits, or the Basic header that encodes it, are that canary.
    let forms = hits[mark...].prefix(200).compactMap { $0.canary == nil ? nil : $0.storedForm }
    let header = detector.index(ofRule: "token.authorization")
    for var hit in hits[mark...] {
      if hit.canary == nil,
        forms.contains(where: { hit.value == $0 || hit.rule == header && hit.value.find($0) != nil })
      {
        continue
      }
      let sighting = Sighting(value: hit.value, line: hit.line)
      let wasSettled = hit.isSettled
      hit.isSettled = true
      guard !wasSettled, let position = positions[sighting],
        hit.canary == nil || hit.canary == kept[position].canary || kept[position].canary == nil
      else {
        positions[sighting] = positions[sighting] ?? kept.count
        kept.append(hit)
        continue
      }
      let keyPath = hit.keyPath.count > kept[position].keyPath.count ? hit.keyPath : kept[position].keyPath
      if hit.rule < kept[position].rule { kept[position] = hit }
      kept[position].keyPath = keyPath
    }
    hits.replaceSubrange(mark..., with: kept)
  }
}
