import ResidueModel

/// One kind of leak: how to recognise it, how bad it is and how to fix it.
package struct Rule: Sendable {
  /// The id in reports. It never changes.
  package let id: String
  /// What the value is, such as "Password".
  package let title: String
  /// The severity of its findings.
  package var severity: Severity
  /// Why it matters.
  package let why: String
  /// What an iOS developer should change.
  package let fix: String
  /// OWASP and CWE ids that hold wherever the value is found.
  package let ownReferences: [String]
  /// Inputs that must match, as text or as `name ← value`.
  package let examples: [String]
  /// Inputs that must not.
  package let counterexamples: [String]
  package let test: Test
  /// Nil for a rule about a store, and for a team's.
  package let kind: DataKind?
  package let traits: Traits
  package var origin: Origin = .builtIn
  /// Set when the configuration gives the severity, which then holds for every finding.
  package var isRatedByTeam: Bool = false

  package struct Traits: OptionSet, Hashable, Sendable {
    package let rawValue: UInt16

    package init(rawValue: UInt16) { self.rawValue = rawValue }

    /// A finding stands for a column or a list, whose length is the user's doing and not the app's.
    package static let isColumn: Traits = .init(rawValue: 1)
    /// More values at one place are no worse, since the app gets new ones as it runs.
    package static let growsWithUse: Traits = .init(rawValue: 2)
    /// Its findings add to others in the same file. See ``Finding/buildsOn``.
    package static let buildsOnOthers: Traits = .init(rawValue: 4)
    package static let isAboutKeychain: Traits = .init(rawValue: 8)
    /// An app might encrypt a store with such a value.
    package static let mayBeKey: Traits = .init(rawValue: 16)
    /// The value is an amount or a time, which would mask any name that it is part of.
    package static let saysNothingAlone: Traits = .init(rawValue: 32)
    /// The value is text that someone wrote. One word of it says nothing alone.
    package static let isProse: Traits = .init(rawValue: 64)
    /// One value may be written in several ways, as a phone number is.
    package static let hasSpellings: Traits = .init(rawValue: 128)
    /// Its title is a sentence about its file, which ends with the match's detail.
    package static let namesItsFile: Traits = .init(rawValue: 256)
    /// Each of its matches is a guess, which a person should check.
    package static let needsReview: Traits = .init(rawValue: 512)
  }

  package enum Origin: Sendable {
    case builtIn
    /// The configuration.
    case team
    case plugIn
  }

  package enum Test: Sendable {
    /// The value says what it is.
    case shape(Shape)
    /// The value's name says what it is.
    case names([NameTest])
    /// The value passes a checksum, and a matcher of its own finds it.
    case checksum
    /// What stands around the value says what it is.
    case surroundings
    /// The value is one that the tester typed.
    case canary
    /// An exception turns another rule's match into it, or the scan does.
    case outcome
    /// A carver, or the scan, says it of a store.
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

  /// OWASP and CWE ids. A finding has those of its own place, such as the pasteboard's, in place of local storage's.
  package var references: [String] {
    let store: StoreKind = ruleID == .unobscuredSnapshot ? .snapshot : .file
    return References.ordered(store.advice.references + ownReferences)
  }

  package var ruleID: RuleID { RuleID(id) }

  /// Whether it is about a store rather than a value in one.
  package var isFact: Bool { if case .fact = test { true } else { false } }

  var needsNoName: Bool {
    switch test {
    case .shape, .checksum: true
    default: false
    }
  }

  var comesByChance: Bool { if case .shape(let shape) = test { shape.yieldsToName } else { false } }

  package func has(_ trait: Traits) -> Bool { traits.contains(trait) }

  package static func builtIn(_ id: RuleID) -> Rule? { builtInByID[id] }

  private static let builtInByID: [RuleID: Rule] = Dictionary(
    uniqueKeysWithValues: builtIn.map { ($0.ruleID, $0) })

  /// Most specific first: when several match one value, the earliest names it.
  package static let builtIn: [Rule] = Array(
    [
      [canary], providerKeys, harmlessNames, shapes, passwordNames, wallets, tokenNames, personalNames,
      personalColumns, outcomes, facts, keychain,
    ].joined())
}

extension Rule {
  package init(_ kind: FactKind) {
    self.init(RuleID(kind.id), kind.title, kind.severity, Advice(why: kind.why, fix: kind.fix), .fact)
    origin = .plugIn
  }
}
