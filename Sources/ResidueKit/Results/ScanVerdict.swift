import ResidueReporting

/// Whether a scan or a comparison passes, as the command would judge it.
public struct ScanVerdict: Sendable, Equatable, CustomStringConvertible {
  /// The command's exit status: 0 if it passes, 1 for a leak, 3 if something could not be read or
  /// proved, or needs review.
  public let exitCode: Int32
  /// The result in words. It holds no found value.
  public let description: String
  /// Whether the verdict is NEEDS REVIEW: nothing failed and all was read, but ``Finding/needsReview`` holds for a finding.
  public let needsReview: Bool

  /// False for a leak, and also when what could not be read, or needs review, may be one.
  public var passes: Bool { exitCode == 0 }

  init(_ verdict: Verdict) {
    exitCode = verdict.exitCode
    needsReview = verdict.outcome == .needsReview
    description = verdict.summary
  }
}
