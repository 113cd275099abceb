import ResidueModel

/// Chooses the last sentence of the terminal's summary, which tells the user what to do about the verdict.
enum NextStep {
  private static let review: String =
    "Look at each finding that needs review. Fix the app if the data is private, and accept the finding if not."
  private static let belowThreshold: String =
    "Read the findings above. They do not fail the run, but they may still be worth a fix."
  private static let nothing: String = "There is nothing to do."

  /// Returns the advice after a scan whose open issues are `issues`, worst first. If it suggests a command
  /// for the worst finding, that command is on a second line so that it can be copied.
  static func after(_ report: Report, issues: [ReportIssue], outcome: Verdict.Outcome) -> String {
    switch outcome {
    case .failed:
      let worst = issues.lazy.flatMap(\.findings).first(where: report.options.fails)
      // `residue show` scans one copy of the app, so it cannot reproduce a finding that `residue logout` made
      // by comparing two.
      guard let worst, !report.isOfLogout else { return forFailedLogout }
      return """
        Read the advice in the HTML report, or run this with the same evidence, canaries and captures:
        \(Reviews.command(for: worst))
        """
    case .incomplete: return forIncomplete(report)
    case .needsReview: return review
    case .passed where issues.contains { $0.severity >= .medium }: return belowThreshold
    case .passed where report.isOfLogout: return nothing
    case .passed where report.options.canaries.isEmpty:
      return "To find values that no rule knows, type those of `residue canaries` into the app, and scan "
        + "with --canaries."
    case .passed:
      return "Keep a report with --json FILE, and compare later builds with it by --baseline FILE."
    }
  }

  static func after(_ diff: ReportDiff, outcome: Verdict.Outcome) -> String {
    switch outcome {
    case .failed where diff.retest != nil: "Fix the open issues and any new ones, and run the retest again."
    case .failed where diff.new.isOfLogout: forFailedLogout
    case .failed: "Fix each new or grown finding, or add it to “accepted” in residue.json with a reason."
    case .needsReview: review
    case .incomplete where !diff.missingParts.isEmpty: diff.nextStep ?? forIncomplete(diff.new)
    case .incomplete where diff.new.missingControls == nil && diff.changes.contains(where: \.needsProof):
      "Read above why each finding is unverified. Then scan evidence that can show it, or check it by hand."
    case .incomplete: forIncomplete(diff.new)
    case .passed where diff.changes.contains { $0.status.isWorse && $0.finding.accepted == nil }:
      belowThreshold
    case .passed where diff.retest != nil: "Hand the result over. --html FILE and --markdown FILE write it."
    case .passed: diff.nextStep ?? nothing
    }
  }

  private static let forFailedLogout: String =
    "Delete this data at sign-out. To keep some of it, add it to “accepted” in residue.json with "
    + "\"afterLogout\": true and a reason."

  private static func forIncomplete(_ report: Report) -> String {
    guard report.missingControls == nil else {
      return "Check that the test ran to its end and typed the control canary, and copy the app again."
    }
    // Do not suggest `--allow-gaps` for a logout: it has no effect if the cause is that the test did not sign
    // in.
    let canBeAllowed = !report.isOfLogout && !report.options.allowGaps
    return "Remove the causes that are listed above, and run again."
      + (canBeAllowed ? " To accept them instead, add --allow-gaps." : "")
  }
}
