import ResidueReporting

/// The outcome of a scan or a comparison, decided in the same way as the command's exit status.
public struct ScanVerdict: Sendable, Equatable, CustomStringConvertible {
  /// The command's exit status: 0 for a pass, 1 for a leak, and 3 if something could not be read, could not
  /// be proved or needs review.
  public let exitCode: Int32
  /// A summary of the outcome. It never includes a found value.
  public let description: String
  /// Whether the verdict is NEEDS REVIEW: nothing failed and everything was read, but at least one finding
  /// has ``Finding/needsReview`` set.
  public let needsReview: Bool

  /// Whether the run passes. A leak makes this false, and so does unread or unreviewed data that may hide
  /// one.
  public var passes: Bool { exitCode == 0 }

  init(_ verdict: Verdict) {
    exitCode = verdict.exitCode
    needsReview = verdict.outcome == .needsReview
    description = verdict.summary
  }
}
