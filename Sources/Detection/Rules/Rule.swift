import ResidueModel

/// One kind of leak: how to recognise it, how bad it is and how to fix it.
public struct Rule: Sendable {
  /// The id in reports. It never changes.
  public let id: String
  /// What the value is, such as "Password".
  public let title: String
  /// The severity of its findings.
  public package(set) var severity: Severity
  /// Why it matters.
  public let why: String
  /// What an iOS developer should change.
  public let fix: String
  /// OWASP and CWE ids that hold wherever the value is found.
  package let ownReferences: [String]
  /// Inputs that must match, as text or as `name ← value`.
  public let examples: [String]
  /// Inputs that must not.
  public let counterexamples: [String]
  package let test: Test
  /// Whether it comes from the configuration.
  package var isTeams: Bool = false

  package enum Test: Sendable {
    /// The value says what it is.
    case shape(Shape)
    /// The value's name says what it is.
    case name(NameTest)
    /// A canary, or a fact that a carver reports.
    case reported
  }

  package init(
    _ id: String, _ title: String, _ severity: Severity, _ advice: Advice, _ test: Test,
    matches examples: [String] = [], ignores counterexamples: [String] = []
  ) {
    self.id = id
    self.title = title
    self.severity = severity
    (why, fix, ownReferences) = (advice.why, advice.fix, advice.references)
    self.test = test
    self.examples = examples
    self.counterexamples = counterexamples
  }

  /// OWASP and CWE ids. A finding has those of its own place, such as the pasteboard's, in place of local storage's.
  public var references: [String] {
    let carver = id.hasPrefix("snapshot.") ? "snapshot" : "file"
    return PlaceAdvice.ordered(PlaceAdvice.of(carver: carver).references + ownReferences)
  }

  /// Most specific first: when several match one value, the earliest names it.
  package static let builtIn: [Rule] =
    Array([[canary], providerKeys, harmlessNames, shapes, secretNames, personalNames, facts].joined())
}

package struct Shape: Sendable {
  /// A cheap pattern that any text with a match also matches. Vectorscan runs all triggers at once.
  let trigger: String
  /// PCRE2; the first group, if any, is the value.
  let pattern: String
  /// Whether chance produces this shape, so that a name such as `orderId` explains it away.
  let yieldsToName: Bool
  /// Whether every match has a digit. Such triggers are slow, and most text can skip them.
  let isNumeric: Bool
  /// Takes out of a match what is only layout.
  let clean: (@Sendable (Bytes) -> Bytes)?
  /// A checksum or other test that a pattern cannot express.
  let isValid: (@Sendable (Bytes) -> Bool)?
  /// Something about the value that is safe to report.
  let detail: (@Sendable (Bytes) -> String?)?

  package init(
    trigger: String, _ pattern: String, yieldsToName: Bool = false, isNumeric: Bool = false,
    clean: (@Sendable (Bytes) -> Bytes)? = nil,
    isValid: (@Sendable (Bytes) -> Bool)? = nil, detail: (@Sendable (Bytes) -> String?)? = nil
  ) {
    self.trigger = trigger
    self.pattern = pattern
    self.yieldsToName = yieldsToName
    self.isNumeric = isNumeric
    self.clean = clean
    self.isValid = isValid
    self.detail = detail
  }
}

package struct NameTest: Sendable {
  /// Lower-case words, or several run together: `accesstoken` matches `access_token` and `kAccessToken`.
  let terms: [String]
  /// Words anywhere in a name that give the term another meaning.
  let exceptions: Set<String>
  /// Those that do so only for a term of up to four letters: `walletPass` is none, and `walletPassword` is one.
  let shortExceptions: Set<String>
  let value: ValueKind
  /// Whether the name must be a cookie's.
  let isForCookies: Bool

  /// The words of each list are separated by white space.
  package init(
    _ terms: String, unless exceptions: String = "", ifShortUnless shortExceptions: String = "",
    value: ValueKind, cookies: Bool = false
  ) {
    self.terms = terms.utf8.split(whereSeparator: \.isSpace).map { String(Substring($0)) }
    (self.exceptions, self.shortExceptions) = (NameWords.set(exceptions), NameWords.set(shortExceptions))
    self.value = value
    isForCookies = cookies
  }

  /// A team's own names, written in any style. Any value under one counts.
  package init(names: [String]) {
    self.init(
      names.map { NameWords.split(Bytes(utf8: $0)).joined() }.joined(separator: " "), value: .anything)
  }
}
