import ResidueModel

/// Prints excerpts in the terminal, for the issues of a report or for the two sides of a retest.
enum TerminalProof {
  private static let mostIssues: Int = 25
  private static let mostProofs: Int = 2

  /// Prints the excerpts of `issues`, but only with `--reveal` or `--partial`. Fully masked excerpts are left to
  /// the written reports.
  static func excerpts(of issues: [ReportIssue], in report: Report, on page: inout TerminalPage) {
    // A revealed value is already printed under its issue, so skip a one-line excerpt that ends with it, such
    // as `token: abc123`. A log statement is kept for its wording.
    let proofs = issues.flatMap(\.proofs).filter { finding in
      guard let value = finding.occurrences.first?.value, finding.shownExcerpt.count == 1 else { return true }
      return finding.occurrences[0].statement != nil || !finding.shownExcerpt[0].hasSuffix(value)
    }
    guard report.options.reveal || report.options.partial == true, !proofs.isEmpty else { return }
    page.heading("Proof")
    page.list(proofs, limit: mostIssues, indent: 2) { page, finding in
      show(finding, as: finding.fingerprint + "  ", indent: 2, on: &page)
    }
  }

  static func issues(of retest: Retest, in old: Report, on page: inout TerminalPage) {
    page.list(retest.issues, limit: mostIssues, indent: 0) { page, issue in
      page.line()
      page.line(
        (issue.stateInWords.uppercased(), issue.state.color), ("  \(issue.heading)", .bold),
        ("  \(issue.old.severity.rawValue)", issue.old.severity.color))
      page.line(
        indent: 2, (issue.old.app.map { old.label(ofApp: $0) + "  " } ?? "", .dim), (issue.old.path, .plain))
      let proofs = issue.proofs(upTo: mostProofs)
      for result in proofs { show(result, on: &page) }
      if issue.findings.count > proofs.count { page.more(issue.findings.count - proofs.count, indent: 2) }
    }
  }

  private static func show(_ result: FindingRetester.RetestedFinding, on page: inout TerminalPage) {
    page.line(
      indent: 2, (result.state.words, result.state.color),
      ("  \(result.before.subject ?? result.before.heading)", .plain),
      ("  \(result.before.fingerprint)", .dim))
    show(result.before, as: "Before: ", indent: 4, on: &page)
    page.paragraph(result.remark, indent: 4, label: "After:  ")
    if let after = result.after,
      after.fullLocation != result.before.fullLocation || after.shownExcerpt != result.before.shownExcerpt
    {
      show(after, as: "        ", indent: 4, on: &page)
    }
  }

  private static func show(_ finding: Finding, as label: String, indent: Int, on page: inout TerminalPage) {
    page.line(indent: indent, (label, .cyan), (finding.fullLocation, .plain))
    for line in finding.shownExcerpt {
      page.line(indent: indent + min(label.count, 8), whole: (line, line.hasPrefix("→") ? .magenta : .dim))
    }
  }
}

extension Retest.State {
  fileprivate var color: TerminalPage.Color { isStillThere ? .red : self == .fixed ? .green : .yellow }
}
