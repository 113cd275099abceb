/// A kind of weakness in a store as a whole, such as a lack of encryption. The scan turns each kind into a
/// rule, and a carver reports it with ``RecordSink/report(_:at:detail:)``.
public struct FactKind: Sendable {
  /// The rule's id in reports, such as `tickets.unencrypted`. Changing it changes the findings' fingerprints.
  public let id: String
  /// The title of the rule's findings.
  public let title: String
  /// The severity of the rule's findings.
  public let severity: Severity
  /// An explanation of the risk, for the report.
  public let why: String
  /// The change that the app's developer should make.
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

/// A weakness that a carver found in a store, as opposed to a stored value: an unencrypted Realm, for
/// example.
package struct Fact: Sendable, Equatable {
  package let rule: RuleID
  /// The keys that lead to the value that the fact is about. Empty if it is about the whole file.
  package let keyPath: [String]
  package let detail: String?

  package init(_ rule: RuleID, keyPath: [String] = [], detail: String? = nil) {
    self.rule = rule
    self.keyPath = keyPath
    self.detail = detail
  }
}
