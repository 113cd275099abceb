import ResidueModel

/// Finds values by their format alone, such as an AWS key that starts with `AKIA`, a JWT or an IBAN.
struct PatternMatcher {
  let search: PatternSet.Search
  let names: NameCache
  let locator: Locator
  let signIns: SignInMatcher

  /// Returns the pattern matches in `text`. `candidates` are the indices of the patterns that may match it,
  /// as `search` found.
  func matches(in text: Bytes, candidates: [Int], _ context: Context) -> [Match] {
    var found: [Match] = []
    for entry in candidates {
      if case .phrase(let phrase) = search.set.entries[entry].owner {
        for range in search.ranges(of: entry, in: text) {
          found.add(signIns.matches(of: phrase, at: range, in: text, context))
        }
      }
      guard case (.rule(let rule), let pattern) = search.set.entries[entry] else { continue }
      for range in search.ranges(of: entry, in: text) {
        let value = pattern.clean?(text.slice(range)) ?? text.slice(range).trimmed
        guard pattern.isValid?(value) != false else { continue }
        guard !pattern.yieldsToName || !isExplained(range, in: text, context) else { continue }
        let draft = Locator.Draft(
          rule: rule, value: value, passage: (text, range), detail: pattern.detail?(value))
        found.add(locator.makeMatches(draft, context))
      }
    }
    return found
  }

  /// Matches all patterns except the numeric ones, such as card numbers. Use it for text whose numbers were
  /// already checked with their names, or for bytes that are not really text.
  func matchesWithoutNumbers(in text: Bytes, _ context: Context) -> [Match] {
    let candidates = search.candidates(
      in: text, words: context.prescan.mayHaveTrigger(in: text), numbers: false)
    return matches(in: text, candidates: candidates, context)
  }

  /// Returns whether the number at `range` is under a name such as `orderId`, which shows that it passes a
  /// checksum only by chance.
  private func isExplained(_ range: Range<Int>, in text: Bytes, _ context: Context) -> Bool {
    if range.count == text.count { return context.name?.explainsNumbers == true }
    guard let name = Assignment.name(beforeValueAt: range.lowerBound, in: text) else { return false }
    return names.entry(for: name).meaning.explainsNumbers
  }
}
