import ResidueModel

/// One kind of leak: how to recognise it, how severe it is and how to fix it.
///
/// For example, the rule `password.pin` matches 4 to 12 digits under a name such as `kUserPIN`, and reports
/// them as "PIN" at the severity `high`. The built-in rules are in the `Catalog` folder.
package struct Rule: Sendable {
  /// The rule's id in reports, such as `password.pin`. It never changes, because baselines depend on it.
  package let id: String
  /// The name of what the rule finds, such as "Password".
  package let title: String
  /// The severity of the rule's findings.
  package var severity: Severity
  /// An explanation of the risk.
  package let why: String
  /// The change that the app's developer should make.
  package let fix: String
  /// The OWASP and CWE ids that apply regardless of the store in which the value is found.
  package let ownReferences: [String]
  /// Sample inputs that the rule must match, as plain text or as `name ← value`.
  package let examples: [String]
  /// Sample inputs that the rule must not match.
  package let counterexamples: [String]
  package let test: Test
  /// The kind of data that the rule finds. Nil if it finds no particular kind, as for a fact about a store or
  /// a rule from a configuration.
  package let kind: DataKind?
  package let traits: Traits
  package var origin: Origin = .builtIn
  /// Whether the configuration sets the severity. That severity then applies to all findings, even ones that
  /// the scan would lower.
  package var isRatedByTeam: Bool = false

  package struct Traits: OptionSet, Hashable, Sendable {
    package let rawValue: UInt16

    package init(rawValue: UInt16) { self.rawValue = rawValue }

    /// Each finding covers a whole column or list. The number of rows depends on how the app was used, so a
    /// diff does not treat more rows as a worse leak.
    package static let isColumn: Traits = .init(rawValue: 1)
    /// The app obtains new values as it runs, as with tokens, so a diff does not treat more values at one
    /// location as a worse leak.
    package static let growsWithUse: Traits = .init(rawValue: 2)
    /// The rule's findings only make other findings worse, and are omitted once those are accepted. See
    /// ``Finding/buildsOn``.
    package static let buildsOnOthers: Traits = .init(rawValue: 4)
    package static let isAboutKeychain: Traits = .init(rawValue: 8)
    /// An app might use the value as an encryption key, so the key search tries it.
    package static let mayBeKey: Traits = .init(rawValue: 16)
    /// The value is an amount or a time. It is not masked in paths and keys, where it would match by
    /// coincidence.
    package static let isNotDistinctive: Traits = .init(rawValue: 32)
    /// The value is text that a person wrote. A value of one word, such as `Lunch`, is masked only where it
    /// is a whole key or file name.
    package static let isProse: Traits = .init(rawValue: 64)
    /// The same value can be written in several ways, as a phone number can.
    package static let hasSpellings: Traits = .init(rawValue: 128)
    /// A finding's title is the file's name followed by the match's detail, rather than the rule's title.
    package static let namesItsFile: Traits = .init(rawValue: 256)
    /// Every match is a guess that a person should review.
    package static let needsReview: Traits = .init(rawValue: 512)
  }

  package enum Origin: Sendable {
    case builtIn
    /// Defined in a team's configuration.
    case team
    case plugIn
  }

  package enum Test: Sendable {
    /// The value matches a pattern, whatever its name.
    case pattern(ValuePattern)
    /// The value has a name that passes one of the tests.
    case names([NameTest])
    /// A dedicated matcher finds the value by its checksum.
    case checksum
    /// A dedicated matcher or the classifier recognises the value by its context.
    case surroundings
    /// The value is a canary.
    case canary
    /// The rule matches nothing itself. An exception or the scan assigns it to another match.
    case outcome
    /// The rule describes a whole store, and a carver or the scan reports it directly.
    case fact

    package static func name(_ test: NameTest) -> Test { .names([test]) }
  }

  package init(
    _ id: RuleID, _ title: String, _ severity: Severity, is kind: DataKind? = nil, traits: Traits = [],
    _ advice: Advice, _ test: Test,
    matches examples: [String] = [], ignores counterexamples: [String] = []
  ) {
    self.id = id.text
    self.title = title
    self.severity = severity
    self.kind = kind
    self.traits = traits.union(kind?.traits ?? [])
    why = advice.why
    fix = advice.fix
    ownReferences = advice.references
    self.test = test
    self.examples = examples
    self.counterexamples = counterexamples
  }

  /// The rule's own OWASP and CWE ids, plus the general ones for data in files. A finding has the ids of its
  /// store, such as the pasteboard, in place of the general ones.
  package var references: [String] {
    let store: StoreKind = ruleID == .unobscuredSnapshot ? .snapshot : .file
    return References.ordered(store.advice.references + ownReferences)
  }

  package var ruleID: RuleID { RuleID(id) }

  /// Whether the rule describes a whole store rather than a value.
  package var isFact: Bool { if case .fact = test { true } else { false } }

  /// For a rule that finds secrets by their name, the format of those secrets, such as `.digits` for a PIN. A
  /// diff uses it to spot a renamed secret. Nil for other rules, and for any that is below `medium` or needs
  /// review.
  package var formatOfNamedSecret: InventoryItem.SecretFormat? {
    guard case .names(let tests) = test, severity >= .medium, !has(.needsReview) else { return nil }
    return tests.first?.value.isNumber == true ? .digits : .mixed
  }

  /// Whether the rule finds keys that belong on a server.
  package var findsServerKeys: Bool { fix == Advice.serverKey.fix }

  /// Whether the rule recognises a value without a name, by a pattern or a checksum.
  var needsNoName: Bool {
    switch test {
    case .pattern, .checksum: true
    default: false
    }
  }

  /// Whether ordinary data can match the rule's pattern by coincidence, as an order number can pass for a
  /// card number.
  var canMatchByChance: Bool { if case .pattern(let pattern) = test { pattern.yieldsToName } else { false } }

  package func has(_ trait: Traits) -> Bool { traits.contains(trait) }

  package static func builtIn(_ id: RuleID) -> Rule? { builtInByID[id] }

  private static let builtInByID: [RuleID: Rule] = Dictionary(
    uniqueKeysWithValues: builtIn.map { ($0.ruleID, $0) })

  /// The built-in rules, most specific first. If several rules match one value, the earliest is reported.
  package static let builtIn: [Rule] = Array(
    [
      [canary], providerKeys, harmlessNames, patterns, passwordNames, wallets, tokenNames, personalNames,
      personalColumns, outcomes, facts, keychain,
    ].joined())
}

extension Rule {
  package init(_ kind: FactKind) {
    self.init(RuleID(kind.id), kind.title, kind.severity, Advice(why: kind.why, fix: kind.fix), .fact)
    origin = .plugIn
  }
}
