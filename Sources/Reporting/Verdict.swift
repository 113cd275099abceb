import ResidueModel

/// Whether a scan or a diff passes, and why. Every output takes its result from here.
package struct Verdict: Sendable, Equatable {
  enum Outcome: String, Sendable { case passed, failed, incomplete }

  let outcome: Outcome
  /// The result in a few words.
  let headline: String
  /// What qualifies it, in sentences; may be empty.
  let detail: String

  package var summary: String {
    ["\(outcome.rawValue.uppercased()): \(headline).", detail].filter { !$0.isEmpty }.joined(separator: " ")
  }

  package var exitCode: Int32 {
    switch outcome {
    case .passed: 0
    case .failed: 1
    case .incomplete: 3
    }
  }

  package init(_ report: Report) {
    let options = report.options
    let failing = report.findings.filter(options.fails)
    let accepted = report.findings.count { $0.accepted != nil }
    let others = report.findings.count - failing.count - accepted
    let gaps = report.coverage.gaps.count
    self.init(
      failing: failing, of: "finding", isIncomplete: gaps > 0, in: report,
      remarks: [
        (others, "\(counted(others, "finding")) \(options.failOn == nil ? "in all" : "of lower severity")."),
        (accepted, "\(counted(accepted, "accepted finding"))."),
        (gaps, "\(counted(gaps, "place")) could not be read in full and may hide a leak."),
        (1, report.notReadRemark ?? ""),
      ])
  }

  package init(_ diff: ReportDiff) {
    let failing = diff.changes.filter(diff.fails).map(\.finding)
    let unvouched = diff.changes.count(where: diff.needsNewerBaseline)
    let others = diff.changes.count { $0.status.isWorse } - failing.count - unvouched
    let unverified = diff.changes.count(where: \.needsProof)
    let gaps = diff.newGaps.count
    self.init(
      failing: failing, of: "new or grown finding", isIncomplete: unverified > 0 || gaps > 0 || unvouched > 0,
      in: diff.new,
      remarks: [
        (others, "\(counted(others, "new or grown finding")) that the gate lets pass."),
        (
          unvouched,
          "\(counted(unvouched, "finding")) under rules that the baseline lacks: review, then refresh the baseline."
        ),
        (unverified, "\(counted(unverified, "old finding")) could not be shown to be fixed."),
        (gaps, "\(counted(gaps, "place")) newly could not be read in full."),
        (1, diff.new.notReadRemark ?? ""),
      ])
  }

  private init(
    failing findings: [Finding], of noun: String, isIncomplete: Bool, in report: Report,
    remarks: [(count: Int, text: String)]
  ) {
    let (failing, options, absence) = (findings.count, report.options, report.missingControlRemark)
    outcome =
      failing > 0 ? .failed : absence != nil || isIncomplete && !options.allowGaps ? .incomplete : .passed
    let scope = isIncomplete && failing == 0 ? " in what was read" : ""
    let issues = failing > 1 ? "\(counted(Set(StoreKey.all(of: findings)).count, "issue")), with " : ""
    if absence != nil, failing == 0 {
      headline = "The test did not run"
    } else if let threshold = options.failOn?.rawValue {
      headline =
        "\(issues)\(failing > 0 ? counted(failing, noun) : "No \(noun)s") at \(threshold) or above\(scope)"
    } else {
      headline = "No severity is set to fail the run"
    }
    detail = ([(count: 1, text: absence ?? "")] + remarks).filter { $0.count > 0 && !$0.text.isEmpty }.map(
      \.text
    ).joined(separator: " ")
  }
}

extension SearchDescription {
  /// Issues from this severity up are shown in full.
  var detailedSeverity: Severity { min(failOn ?? .medium, .medium) }

  /// Whether `finding` fails a run with these options.
  func fails(_ finding: Finding) -> Bool {
    guard let failOn else { return false }
    return finding.severity >= failOn && finding.accepted == nil
  }
}
