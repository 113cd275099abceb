import ResidueModel

/// Chooses the last sentence of the terminal's summary, which tells the user what to do about the verdict.
enum NextStep {
  /// Returns the next step after a scan whose open issues are `issues`, with the worst one first. A command
  /// in the result has a line of its own, so that wrapping does not split it.
  static func after(_ report: Report, issues: [ReportIssue]) -> String {
    switch Verdict(report).outcome {
    case .failed:
      let worst = issues.lazy.flatMap(\.findings).first(where: report.options.fails)
      // `show` scans one copy of the app, so it cannot find what only the comparison of a logout reports.
      guard let worst, !report.isOfLogout else {
        return "Delete this data at sign-out, and check the logout again."
      }
      return """
        Add --html FILE for the full advice, or look at the worst finding, giving the same evidence and canaries:
        \(Reviews.command(for: worst))
        """
    case .incomplete: return forIncomplete(report)
    case .needsReview: return review
    case .passed where report.options.canaries.isEmpty:
      return "To find values that no rule knows, type those of `residue canaries` into the app, and scan "
        + "with --canaries."
    case .passed:
      return "Keep a report with --json FILE, and compare later builds with it by --baseline FILE."
    }
  }

  static func after(_ diff: ReportDiff) -> String {
    let outcome = Verdict(diff).outcome
    if outcome == .failed {
      return diff.retest == nil
        ? "Fix each new or grown finding, or add it to “accepted” in residue.json with a reason."
        : "Fix the open issues and any new ones, and run the retest again."
    }
    if outcome == .needsReview { return review }
    if outcome == .incomplete, diff.missingParts.isEmpty { return forIncomplete(diff.new) }
    return diff.nextStep
      ?? (diff.retest == nil ? "There is nothing to do." : "Add --html FILE to hand the result over.")
  }

  private static let review: String =
    "Look at each finding that needs review. Fix the app if the data is private, and accept the finding if not."

  private static func forIncomplete(_ report: Report) -> String {
    report.missingControls == nil
      ? "Remove the causes that are listed above, and run again. To accept them instead, add --allow-gaps."
      : "Check that the test ran to its end and typed the control canary, and copy the app again."
  }
}
