/// Something that can be wrong with a store as a whole, such as its not being encrypted. It becomes a rule.
public struct FactKind: Sendable {
  /// The rule's id in reports, such as `tickets.unencrypted`. It enters the fingerprint.
  public let id: String
  /// The title of its findings.
  public let title: String
  /// The severity of its findings.
  public let severity: Severity
  /// Why it matters.
  public let why: String
  /// What an iOS developer should change.
  public let fix: String

  /// Creates a kind of fact. List it in the carver's descriptor.
  public init(id: String, title: String, severity: Severity, why: String, fix: String) {
    self.id = id
    self.title = title
    self.severity = severity
    self.why = why
    self.fix = fix
  }
}

/// Something true of a store that is not a value in it. Its rule gives it a severity.
package struct Fact: Sendable, Equatable {
  package let rule: RuleID
  /// The keys that lead to it; empty for the file as a whole.
  package let place: [String]
  package let detail: String?

  package init(_ rule: RuleID, place: [String] = [], detail: String? = nil) {
    self.rule = rule
    self.place = place
    self.detail = detail
  }
}
