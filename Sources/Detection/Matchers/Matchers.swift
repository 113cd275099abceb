import ResidueModel

/// A matcher that examines a whole record or map, for secrets that no single value reveals.
protocol GroupMatcher {
  /// The matcher is called only if the keys of a record or map together give all of these hints. A card needs
  /// one key for its number and another for its expiry date or security code.
  var requiredHints: NameMeaning.Hints { get }

  func matches(among members: [Value.Member], _ context: Context) -> [Match]
}

/// Owns one worker's matchers, and passes each kind of value to the matchers that apply to it.
///
/// For the text `password=Fake-Horse7`, the name matcher returns a match of the password rule, and the canary
/// matcher returns another if that password is a canary.
final class Matchers {
  /// A smaller integer is not a secret even under a secret's name, as in `"pin": 1`.
  private static let smallestSecret: Int64 = 100

  let canaries: CanaryMatcher
  let patterns: PatternMatcher
  let names: NameMatcher
  let keys: KeyMatcher
  let wallets: WalletMatcher
  private let groups: [any GroupMatcher]
  private let detector: Detector
  private let locator: Locator
  private let budget: Budget
  private let hasCustomRules: Bool

  init(_ detector: Detector, names cache: NameCache, locator: Locator, budget: Budget) {
    self.detector = detector
    self.locator = locator
    self.budget = budget
    hasCustomRules = detector.rules.contains { $0.origin == .team }
    canaries = CanaryMatcher(
      detector, locator: locator, salts: NeighbouringSalts(names: cache, locator: locator, budget: budget))
    patterns = PatternMatcher(
      search: PatternSet.Search(detector.patterns, budget: budget), names: cache, locator: locator,
      signIns: SignInMatcher(detector: detector, names: cache, locator: locator))
    let cards = CardMatcher(detector, names: cache, locator: locator)
    wallets = WalletMatcher(detector, locator: locator)
    let codes = CodeMatcher(detector: detector, names: cache, locator: locator)
    names = NameMatcher(names: cache, cards: cards, codes: codes, locator: locator)
    keys = KeyMatcher(detector: detector, locator: locator)
    groups = [
      keys, cards, codes,
      PasswordHashMatcher(detector: detector, locator: locator),
      SaltedHashMatcher(canaries: canaries, names: cache, locator: locator, budget: budget),
    ]
  }

  /// Matches `text` without decoding it. `candidates` are the indices of the patterns that may match it, as
  /// ``PatternSet/Search`` found.
  func matches(
    inText text: Bytes, _ traits: TextTraits, candidates: [Int], allowingShortCanaries: Bool,
    withRules: Bool, _ context: Context
  ) -> [Match] {
    var found = withRules ? names.matches(text, context) : []
    found.add(
      canaries.matches(
        inText: text, hasDigits: traits.contains(.digit), allowingShort: allowingShortCanaries, context))
    if allowingShortCanaries, traits.contains(.newline) {
      found.add(canaries.matches(keyByKeyIn: text, context))
    }
    if traits.contains([.equals, .escape]) {
      found.add(canaries.salts.matches(inQueriesOf: text, of: canaries, context))
    }
    guard withRules else { return found }
    if !candidates.isEmpty { found.add(patterns.matches(in: text, candidates: candidates, context)) }
    found.add(wallets.matches(in: text, context))
    if !traits.isDisjoint(with: [.equals, .colon, .nonASCII]) {
      found.add(names.matches(assignedIn: text, context))
    }
    return found
  }

  /// Matches a UUID only by its name and against known values. Apps store many UUIDs, and no pattern applies
  /// to them.
  func matches(uuid: Bytes, _ context: Context) -> [Match] {
    var found = names.matches(uuid, context)
    let hits = canaries.set.addingFragments(in: uuid, isText: true, to: canaries.longHits(in: uuid, context))
    found.add(canaries.matchesForHits(hits, in: uuid, context))
    return found
  }

  func matches(integer: Int64, _ context: Context) -> [Match] {
    var found = canaries.matches(equalTo: integer, context)
    if found.isEmpty, hasCustomRules { found = customRuleMatches(number: String(integer), context) }
    guard integer >= Self.smallestSecret, context.hasSecretName else { return found }
    let named = names.matches(Bytes(utf8: String(integer)), context)
    return found.isEmpty ? named : found.map { $0.replacingMatches(of: named.map(\.rule)) }
  }

  func matches(real: Double, _ context: Context) -> [Match] {
    if let whole = Int64(exactly: real) { return matches(integer: whole, context) }
    var found = canaries.matches(equalTo: real, context)
    if hasCustomRules { found.add(customRuleMatches(number: String(real), context)) }
    return found
  }

  func matches(among group: Position.Group, hints: NameMeaning.Hints, _ context: Context) -> [Match] {
    var found: [Match] = []
    for matcher in groups where hints.contains(matcher.requiredHints) {
      found.add(matcher.matches(among: group.members(), context))
    }
    return found
  }

  /// Returns a match for each fact that a carver reported about its store. A fact without a rule is recorded
  /// as a gap, so that it is not lost silently.
  func matches(for facts: [Fact], _ context: Context) -> [Match] {
    facts.flatMap { fact -> [Match] in
      guard let rule = detector.index(of: fact.rule) else {
        budget.giveUp(.because("the carver reported a fact that its descriptor does not list"))
        return []
      }
      let draft = Locator.Draft(
        rule: rule, value: Bytes(), steps: fact.keyPath.map(LocationStep.key), detail: fact.detail)
      return locator.makeMatches(draft, context)
    }
  }

  private func customRuleMatches(number: String, _ context: Context) -> [Match] {
    let text = Bytes(utf8: number)
    let named = names.matches(text, context)
    return Judge.keep(
      named.isEmpty ? patterns.matchesWithoutNumbers(in: text, context) : named, from: .number, by: detector)
  }
}
