import ResidueModel

/// The status of one finding in a diff, such as `grew` with the reason "Its severity rose."
package struct FindingChange: Sendable, Equatable, Encodable {
  /// The statuses, in the order in which reports show them.
  package enum Status: String, Sendable, Encodable, CaseIterable {
    case new, grew, unverified, fixed, moved, unchanged

    var isWorse: Bool { self == .new || self == .grew }
    /// Whether the new report has the finding.
    var isPresent: Bool { self != .fixed && self != .unverified }
  }

  /// The new report's finding, or the old report's if the status is `fixed` or `unverified`.
  package internal(set) var finding: Finding
  package internal(set) var status: Status
  /// An explanation of the status for the user. Nil if the status needs none.
  package internal(set) var reason: String?
  /// Whether the finding's rule was added after the release that wrote the old report. The diff then cannot
  /// tell whether the leak is really new.
  var isUnderNewerRule: Bool = false
  /// The old report's finding at the same location. Nil unless both reports have one there.
  var previous: Finding?
  /// One occurrence for each event, row key or log statement that the old report lacks. Empty if there is
  /// none, or if a ``Regression``, such as a higher severity, decided the status.
  var newSublocations: [Occurrence] = []
  /// The old findings that have moved, wholly or in part, to this finding's location.
  var origins: [Finding] = []

  /// All the old findings that this finding continues: ``previous`` and ``origins``.
  var oldFindings: [Finding] { [previous].compactMap(\.self) + origins }

  var needsProof: Bool { status == .unverified && finding.accepted == nil }

  private enum Key: CodingKey { case status, reason }

  package func encode(to encoder: any Encoder) throws {
    try finding.encode(to: encoder)
    var container = encoder.container(keyedBy: Key.self)
    try container.encode(status, forKey: .status)
    try container.encodeIfPresent(reason, forKey: .reason)
  }
}

/// A store, table, preference key or cached host that only the new build has. Stored values are never
/// included.
package struct StoredItem: Sendable, Equatable, Encodable {
  @ExplicitNull package var app: String?
  package let carver: String
  package let path: String
  /// The kind of ``InventoryItem``, such as `host`, or `store` for a whole store.
  package let kind: String
  /// The name of the table, key or host. Nil if the item is a whole store.
  package let name: String?
}
