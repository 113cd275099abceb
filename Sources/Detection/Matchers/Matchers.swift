import ResidueModel

/// Judges a record or a map as a whole, for what no one value in it shows.
protocol GroupMatcher {
  /// It sees only the groups whose names have all of these cues between them.
  var cue: NameMeaning.Cues { get }

  func matches(among members: [Value.Member], _ context: Context) -> [Match]
}

/// One worker's matchers, and which of them see what.
final class Matchers {
  /// The smallest number that a name can make a secret.
  private static let smallestSecret: Int64 = 100

  let canaries: CanaryMatcher
  let shapes: ShapeMatcher
  let names: NameMatcher
  let keys: KeyMatcher
  let wallets: WalletMatcher
  private let groups: [any GroupMatcher]
  private let detector: Detector
  private let locator: Locator
  private let budget: Budget
  private let hasTeamRules: Bool

  init(_ detector: Detector, names cache: NameCache, locator: Locator, budget: Budget) {
    self.detector = detector
    self.locator = locator
    self.budget = budget
    hasTeamRules = detector.rules.contains { $0.origin == .team }
    canaries = CanaryMatcher(
      detector, locator: locator, salts: NeighbouringSalts(names: cache, locator: locator, budget: budget))
    shapes = ShapeMatcher(
      search: ShapeSet.Search(detector.shapes, budget: budget), names: cache, locator: locator,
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

  /// The text as it stands. `candidates` are the shape search's for it.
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
    if !candidates.isEmpty { found.add(shapes.matches(in: text, candidates: candidates, context)) }
    found.add(wallets.matches(in: text, context))
    if !traits.isDisjoint(with: [.equals, .colon, .nonASCII]) {
      found.add(names.matches(assignedIn: text, context))
    }
    return found
  }

  /// Apps store many UUIDs, and only a name or a canary can make one a secret.
  func matches(uuid: Bytes, _ context: Context) -> [Match] {
    var found = names.matches(uuid, context)
    let hits = canaries.set.addingFragments(in: uuid, isText: true, to: canaries.longHits(in: uuid, context))
    found.add(canaries.matches(hits, in: uuid, context))
    return found
  }

  func matches(integer: Int64, _ context: Context) -> [Match] {
    var found = canaries.matches(equalTo: integer, context)
    if found.isEmpty, hasTeamRules { found = teamMatches(number: String(integer), context) }
    guard integer >= Self.smallestSecret, context.isNamed else { return found }
    let named = names.matches(Bytes(utf8: String(integer)), context)
    return found.isEmpty ? named : found.map { $0.standingIn(for: named.map(\.rule)) }
  }

  func matches(real: Double, _ context: Context) -> [Match] {
    if let whole = Int64(exactly: real) { return matches(integer: whole, context) }
    var found = canaries.matches(equalTo: real, context)
    if hasTeamRules { found.add(teamMatches(number: String(real), context)) }
    return found
  }

  func matches(among group: Position.Group, cues: NameMeaning.Cues, _ context: Context) -> [Match] {
    var found: [Match] = []
    for matcher in groups where cues.contains(matcher.cue) {
      found.add(matcher.matches(among: group.members(), context))
    }
    return found
  }

  /// What a carver says of its store. A fact that has no rule must not pass for nothing.
  func matches(for facts: [Fact], _ context: Context) -> [Match] {
    facts.flatMap { fact -> [Match] in
      guard let rule = detector.index(of: fact.rule) else {
        budget.giveUp(.because("the carver reported a fact that its descriptor does not list"))
        return []
      }
      let find = Locator.Find(
        rule: rule, value: Bytes(), steps: fact.place.map(Step.key), detail: fact.detail)
      return locator.matches(find, context)
    }
  }

  private func teamMatches(number: String, _ context: Context) -> [Match] {
    let text = Bytes(utf8: number)
    let named = names.matches(text, context)
    return Judge.keep(
      named.isEmpty ? shapes.matchesWithoutNumbers(in: text, context) : named, from: .number, by: detector)
  }
}
