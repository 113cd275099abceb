import ResidueModel

/// The result of a scan or a diff, with its explanation. It sets the exit status, and the terminal, HTML and
/// Markdown reports print it.
///
/// For example, a scan with one high finding and `--fail-on medium` has the summary "FAILED: 1 finding at
/// medium or above." and the exit status 1.
package struct Verdict: Sendable, Equatable {
  /// The possible results, in order of precedence: the first that applies is the outcome.
  package enum Outcome: String, Sendable {
    case failed, incomplete
    case needsReview = "needs review"
    case passed
  }

  package let outcome: Outcome
  /// The result in a few words, without a full stop.
  let headline: String
  /// Sentences that qualify the result, such as the number of gaps. Empty if there are none.
  let detail: String
  /// Whether `--allow-gaps` lets an incomplete retest exit with 0. The outcome stays `incomplete`.
  private var isExcused: Bool = false

  package var summary: String {
    ["\(outcome.rawValue.uppercased()): \(headline).", detail].filter { !$0.isEmpty }.joined(separator: " ")
  }

  package var exitCode: Int32 {
    switch outcome {
    case .passed: 0
    case .failed: 1
    case .incomplete, .needsReview: isExcused ? 0 : 3
    }
  }

  package init(_ report: Report) {
    let options = report.options
    let failing = report.findings.filter(options.fails)
    let accepted = report.findings.count { $0.accepted != nil }
    let reviews = report.findings.count(where: options.asksForReview)
    let others = report.findings.count - failing.count - accepted - reviews
    let gaps = report.coverage.gaps.count
    let isOneFile = report.sources.map(\.evidenceKind) == [.file]
    self.init(
      failing: failing, of: "finding", reviews: reviews, isIncomplete: gaps > 0, in: report,
      remarks: [
        others > 0
          ? "\(counted(others, "finding")) \(options.failOn == nil ? "in all" : "of lower severity")." : nil,
        accepted > 0 ? "\(counted(accepted, "accepted finding"))." : nil,
        gaps > 0 ? "\(counted(gaps, "location")) could not be read in full and may hide a leak." : nil,
        isOneFile && failing.isEmpty ? "Only one file was scanned, not an app or a device." : nil,
        report.notReadRemark,
      ])
  }

  package init(_ diff: ReportDiff) {
    if let retest = diff.retest { self.init(retest, in: diff) } else { self.init(changesOf: diff) }
  }

  private init(_ retest: Retest, in diff: ReportDiff) {
    // A retest fails whenever the plain diff does, and also if an old issue is still open.
    let changes = Verdict(changesOf: diff)
    let options = diff.new.options
    let unaccepted = retest.issues.filter { !$0.old.isAccepted }
    let unverified = unaccepted.count { $0.state == .unverified }
    let belowThreshold = unaccepted.count(where: \.state.isStillThere) - retest.failing.count
    let accepted = retest.issues.count { $0.old.isAccepted && $0.state.isStillThere }
    let reviews = unaccepted.flatMap(\.findings).compactMap(\.after).count(where: options.asksForReview)
    func are(_ count: Int) -> String { "\(counted(count, "issue")) \(count == 1 ? "is" : "are")" }
    let threshold = options.failOn.map { " at \($0.rawValue) or above" } ?? ""
    if !retest.failing.isEmpty {
      outcome = .failed
      let partly = retest.failing.contains { $0.state == .partlyFixed } ? " or partly fixed" : ""
      headline = "\(are(retest.failing.count)) still open\(partly)\(threshold)"
    } else if unverified > 0, changes.outcome != .failed {
      outcome = .incomplete
      headline = "\(counted(unverified, "issue")) could not be shown to be fixed"
      isExcused = options.allowGaps && changes.outcome == .passed
    } else if changes.outcome == .passed, reviews > 0, !options.allowGaps {
      outcome = .needsReview
      headline =
        "\(counted(reviews, "finding")) of the first report may still be \(reviews == 1 ? "a leak" : "leaks")"
    } else if changes.outcome == .passed, options.failOn != nil {
      outcome = .passed
      let isAllFixed = !retest.issues.isEmpty && retest.issues.allSatisfy { $0.state == .fixed }
      headline = isAllFixed ? "Every issue is fixed" : "No issue is still open\(threshold)"
    } else {
      outcome = changes.outcome
      headline = changes.headline
    }
    let remarks = [
      changes.outcome == .failed && !retest.failing.isEmpty ? "Also: \(changes.headline)." : "",
      belowThreshold > 0
        ? "\(are(belowThreshold)) still open\(options.failOn == nil ? "" : " at a lower severity")." : "",
      accepted > 0 ? "\(are(accepted)) still there and accepted." : "", changes.detail,
    ]
    detail = remarks.filter { !$0.isEmpty }.joined(separator: " ")
  }

  private init(changesOf diff: ReportDiff) {
    let failing = diff.changes.filter(diff.failsAsNew).map(\.finding)
    let underNewerRules = diff.changes.count(where: diff.needsNewerBaseline)
    let reviews = diff.changes.count(where: diff.asksForReview)
    let others = diff.changes.count { $0.status.isWorse } - failing.count - underNewerRules - reviews
    let unverified = diff.changes.count(where: \.needsProof)
    let gaps = diff.newGaps.count
    self.init(
      failing: failing, of: "new or grown finding", reviews: reviews,
      isIncomplete: unverified > 0 || gaps > 0 || underNewerRules > 0,
      missingParts: diff.partsNotInRun, in: diff.new,
      remarks: [
        others > 0
          ? "\(counted(others, "new or grown finding")) \(others == 1 ? "does" : "do") not fail the run."
          : nil,
        underNewerRules > 0
          ? "\(counted(underNewerRules, "finding")) came from rules that are newer than the baseline. Review, then write the baseline again."
          : nil,
        unverified > 0 ? "\(counted(unverified, "old finding")) could not be shown to be fixed." : nil,
        gaps > 0 ? "\(counted(gaps, "new location")) could not be read in full." : nil,
        diff.new.notReadRemark,
      ])
  }

  private init(
    failing findings: [Finding], of noun: String, reviews: Int, isIncomplete hasDoubts: Bool,
    missingParts: MissingParts? = nil, in report: Report,
    remarks: [String?]
  ) {
    let failing = findings.count
    let options = report.options
    let missingControl = report.missingControlRemark
    let missingPart = missingParts?.phrase.map { "Compared with the baseline, this run lacks \($0)." }
    let isIncomplete = hasDoubts || missingPart != nil
    let isComparison = missingParts != nil
    outcome =
      if failing > 0 {
        .failed
      } else if missingControl != nil || isIncomplete && !options.allowGaps {
        .incomplete
      } else if reviews > 0, !options.allowGaps {
        .needsReview
      } else {
        .passed
      }
    let scope = isIncomplete && failing == 0 ? " in what was read" : ""
    // A diff counts only findings, so its headline leaves out the number of issues.
    let issues =
      failing > 1 && !isComparison ? "\(counted(Set(StoreKey.all(of: findings)).count, "issue")), with " : ""
    if missingControl != nil, failing == 0 {
      headline = "The test did not run"
    } else if missingPart != nil, outcome == .incomplete {
      headline = "Some parts of the run are missing"
    } else if outcome == .needsReview {
      headline = "\(counted(reviews, noun)) may be \(reviews == 1 ? "a leak" : "leaks")"
    } else if let threshold = options.failOn?.rawValue {
      headline =
        "\(issues)\(failing > 0 ? counted(failing, noun) : "No \(noun)s") at \(threshold) or above\(scope)"
    } else {
      headline = "No severity is set to fail the run"
    }
    let review =
      outcome == .needsReview
      ? report.isOfLogout
        ? "Nothing else fails." : "Nothing is at \(options.detailedSeverity.rawValue) or above."
      : "\(counted(reviews, noun)) \(reviews == 1 ? "needs" : "need") review."
    let sentences = [missingControl, missingPart, reviews > 0 ? review : nil] + remarks
    detail = sentences.compactMap(\.self).joined(separator: " ")
  }
}
