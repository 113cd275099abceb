import ResidueModel

extension SearchDescription {
  /// The lowest severity whose issues are shown in full: `medium`, or `--fail-on` if that is lower.
  var detailedSeverity: Severity { min(failOn ?? .medium, .medium) }

  /// Returns whether a finding must be reviewed before the run can pass (`--allow-gaps` waives that).
  ///
  /// A finding under review may turn out to be `medium`, so `--fail-on high` needs no reviews. A finding that
  /// already fails the run, as with `--fail-on low`, needs none either.
  func asksForReview(_ finding: Finding) -> Bool {
    guard let failOn else { return false }
    return finding.needsReview && failOn <= .medium && !fails(finding)
  }

  /// Returns whether a finding fails a run with these options.
  ///
  /// `logout.kept` data is not known to be private, so it only asks for a review unless the configuration
  /// raises its severity above `low`.
  func fails(_ finding: Finding) -> Bool {
    guard let failOn, finding.ruleID != .keptData || finding.severity > .low else { return false }
    return finding.severity >= failOn && finding.accepted == nil
  }
}
