import ResidueModel

/// Turns the hits of a ``CanarySet`` into matches at the walker's current location.
///
/// A canary gets the canary rule. Any other known value, such as a Keychain secret, gets the rule for copied
/// secrets.
final class CanaryMatcher {
  /// The limit on matches of one canary in one text. A canary that repeats is still one leak, so more matches
  /// would add nothing.
  private let mostHits: Int
  let set: CanarySet
  private let known: [KnownValue]
  private let rule: Int
  private let copyRule: Int
  private let locator: Locator
  let salts: NeighbouringSalts

  init(_ detector: Detector, locator: Locator, salts: NeighbouringSalts) {
    self.salts = salts
    set = detector.canarySet
    known = detector.known
    mostHits = detector.listsEveryLocation ? .max : 20
    rule = detector.index(of: .canary) ?? 0
    copyRule = detector.index(of: .copiedSecret) ?? 0
    self.locator = locator
  }

  func matches(inBinary bytes: Bytes, _ context: Context) -> [Match] {
    matchesForHits(set.hits(inBinary: bytes), in: bytes, context)
  }

  func longHits(in bytes: Bytes, _ context: Context) -> [CanarySet.Hit] {
    context.prescan.mayHaveCanary(in: bytes) ? set.longHits(in: bytes) : []
  }

  func matches(inText text: Bytes, hasDigits: Bool, allowingShort: Bool, _ context: Context) -> [Match] {
    var found = set.hits(
      inText: text, hasDigits: hasDigits, allowingShort: allowingShort,
      allowingLong: context.prescan.mayHaveCanary(in: text))
    let (loose, spread) = set.loose.hits(in: text, allowingShort: allowingShort) { locator.siblings }
    guard !loose.isEmpty || !spread.isEmpty else { return matchesForHits(found, in: text, context) }
    let exact = Set(found.map { [$0.canary, $0.range.upperBound] })
    found += loose.filter { !exact.contains([$0.canary, $0.range.upperBound]) }
    return matchesForHits(found, in: text, context)
      + matchesForCanaries(spread, as: "words in several values", spansGroup: true, context)
  }

  func matches(keyByKeyIn text: Bytes, _ context: Context) -> [Match] {
    var counts: [Int: Int] = [:]
    return set.keystrokes.hits(inLinesOf: text).flatMap { canary, range -> [Match] in
      counts[canary, default: 0] += 1
      guard counts[canary, default: 0] <= mostHits else { return [] }
      var draft = draft(for: canary)
      draft.passage = (text, range)
      draft.form = (draft.value, ["key by key"])
      return locator.makeMatches(draft, context)
    }
  }

  func matches(xoredIn value: Bytes, _ context: Context) -> [Match] {
    matchesForHits(set.xored.hits(inWholeValue: value), in: value, context)
  }

  func matches(inFreeSpace bytes: Bytes, _ context: Context) -> [Match] {
    set.hasShortForms ? matchesForHits(set.shortHits(inFreeSpace: bytes), in: bytes, context) : []
  }

  func matches(inOCRText text: Bytes, _ context: Context) -> [Match] {
    matchesForHits(set.hits(inOCRText: text), in: text, context)
  }

  func matches(inKeyboardLexicon list: Bytes, _ context: Context) -> [Match] {
    matchesForCanaries(set.canaries(inKeyboardLexicon: list), context)
  }

  func matches(inFullTextIndex list: Bytes, _ context: Context) -> [Match] {
    matchesForCanaries(set.canaries(inFullTextIndex: list), context)
  }

  func matches(equalTo number: Int64, _ context: Context) -> [Match] {
    guard !set.canaries.isEmpty else { return [] }
    var found = matchesForCanaries(set.canaries(equalTo: number), context)
    if found.isEmpty { found = matches(representedBy: Double(number), context) }
    if found.isEmpty { found = matchesForCanaries(set.canaries(within: number), context) }
    let dates = set.loose.canaries(inYear: number) { locator.neighbours }
    found.add(matchesForCanaries(dates, as: "date", spansGroup: true, context))
    return found
  }

  func matches(equalTo number: Double, _ context: Context) -> [Match] {
    let found =
      matchesForCanaries(set.canaries(equalTo: number), context) + matches(representedBy: number, context)
    return found.isEmpty ? matchesForCanaries(set.canaries(within: number), context) : found
  }

  /// Matches a number that represents a canary as a phone number, an amount or a timestamp. With `isDate`,
  /// the number is known to be seconds since 2001.
  func matches(representedBy number: Double, isDate: Bool = false, _ context: Context) -> [Match] {
    let found = set.loose.canaries(equalTo: number, isDate: isDate) {
      Lexicon.split(locator.keyPath.last?.text ?? "").has(.birth)
    }
    return found.isEmpty ? [] : found.flatMap { matchesForCanaries([$0.canary], as: $0.form, context) }
  }

  /// Returns a match for each hit in `bytes`, those with the fewest encodings first. Each canary gets up to
  /// `mostHits`, or more in a log.
  func matchesForHits(_ hits: [CanarySet.Hit], in bytes: Bytes, _ context: Context) -> [Match] {
    guard !hits.isEmpty else { return [] }
    let plainestFirst = hits.sorted {
      ($0.encodings.count, $0.range.lowerBound) < ($1.encodings.count, $1.range.lowerBound)
    }
    var counts: [Int: Int] = [:]
    var statements: Set<String> = []
    return plainestFirst.flatMap { hit -> [Match] in
      counts[hit.canary, default: 0] += 1
      // Beyond the limit, still keep the first hit of each log statement, so that a frequent statement cannot
      // hide a rare one.
      let isNewStatement =
        counts[hit.canary] ?? 0 > mostHits && locator.isInStatements(context)
        && statements.insert(
          "\(hit.canary) \(StatementWords(locator.logLine.tokens(around: hit.range, in: bytes).map(StatementWords.Word.init)).printed)"
        ).inserted
      guard counts[hit.canary, default: 0] <= mostHits || isNewStatement else { return [] }
      var draft = draft(for: hit.canary)
      draft.passage = (bytes, hit.range)
      draft.form = (bytes.slice(hit.range), hit.encodings)
      return locator.makeMatches(draft, context)
    }
  }

  /// Returns a match for each canary index in `canaries`, and reports `form` as its encoding. With
  /// `spansGroup`, the match is located at the enclosing map or list and not at the current value.
  func matchesForCanaries(
    _ canaries: [Int], as form: String? = nil, spansGroup: Bool = false, _ context: Context
  )
    -> [Match]
  {
    guard !canaries.isEmpty else { return [] }
    return canaries.flatMap { canary in
      var draft = draft(for: canary)
      draft.form = form.map { (draft.value, [$0]) }
      draft.spansGroup = spansGroup
      return locator.makeMatches(draft, context)
    }
  }

  /// Returns a draft match for the value at `position` in ``Detector/known``.
  func draft(for position: Int) -> Locator.Draft {
    position < set.canaries.count
      ? Locator.Draft(rule: rule, value: known[position].bytes, matchOrigin: .canary(position))
      : Locator.Draft(rule: copyRule, value: known[position].bytes, matchOrigin: .copy(position))
  }
}
