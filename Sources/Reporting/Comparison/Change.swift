import ResidueModel

/// What became of one finding between two scans.
package struct Change: Sendable, Equatable, Encodable {
  /// In the order in which they are shown.
  package enum Status: String, Sendable, Encodable, CaseIterable {
    case new, grew, unverified, fixed, unchanged

    var isWorse: Bool { self == .new || self == .grew }
    /// Whether the new report has the finding.
    var isPresent: Bool { self != .fixed && self != .unverified }
  }

  /// From the new report, or from the old one if the new one lacks it.
  package internal(set) var finding: Finding
  package let status: Status
  /// Why it has that status, where the status does not say it all.
  package let reason: String?
  /// Set when the old scan's release had no rule for it. The build may be as it was, but nothing shows that.
  var isUnderNewerRule: Bool = false

  var needsProof: Bool { status == .unverified && finding.accepted == nil }

  private enum Key: CodingKey { case status, reason }

  package func encode(to encoder: any Encoder) throws {
    try finding.encode(to: encoder)
    var container = encoder.container(keyedBy: Key.self)
    try container.encode(status, forKey: .status)
    try container.encodeIfPresent(reason, forKey: .reason)
  }
}

/// A store, table, preference key or cached host that only the new build has. It holds no value.
package struct StoredItem: Sendable, Equatable, Encodable {
  @ExplicitNull package var app: String?
  package let carver: String
  package let path: String
  /// `store`, or the kind of an ``InventoryItem``.
  package let kind: String
  /// Nil for a store.
  package let name: String?
}
