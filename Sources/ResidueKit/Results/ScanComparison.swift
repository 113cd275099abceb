import ResidueReporting

/// The differences between a baseline and a later scan, from `Report.compared(with:appMap:)`.
///
/// The later scan's `failOn` threshold decides which changes fail.
public struct ScanComparison: Sendable {
  /// The status of one finding in the comparison.
  public struct Change: Sendable, Equatable {
    /// The finding as the later scan reports it, or as the baseline does if the later scan does not have it.
    public let finding: Finding
    /// The kind of change: `new`, `grew`, `unverified`, `fixed`, `moved` or `unchanged`.
    public let status: String
    /// An explanation of the status, or nil if the status needs none.
    public let reason: String?
    /// Whether this change fails the comparison.
    public let fails: Bool
    /// Whether the finding is new or has grown, and needs a person to review it.
    public var needsReview: Bool { finding.needsReview && ["new", "grew"].contains(status) }
  }

  private let diff: ReportDiff

  init(_ diff: ReportDiff) { self.diff = diff }

  /// The change for each finding, ordered by status and then from the highest severity down.
  public var changes: [Change] {
    diff.changes.map {
      Change(finding: $0.finding, status: $0.status.rawValue, reason: $0.reason, fails: diff.fails($0))
    }
  }

  /// The later scan's gaps that the baseline did not have.
  public var newGaps: [Gap] { diff.newGaps }

  /// The verdict of the comparison.
  public var verdict: ScanVerdict { ScanVerdict(Verdict(diff)) }

  /// Renders the comparison in `format`, as the `diff` command would write it.
  public func text(as format: ReportFormat) -> String { format.render(diff.new, diff: diff) }
}
