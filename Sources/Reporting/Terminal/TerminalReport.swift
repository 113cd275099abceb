import ResidueModel

/// Renders the summary for a terminal or a CI log. The verdict and the next step come last, where they stay on
/// screen.
package enum TerminalReport {
  package static func render(_ report: Report, style: TerminalStyle) -> String {
    var page = TerminalPage(style)
    page.line((report.title ?? report.sourceNames, .bold), ("  \(report.extent)", .dim))
    let all = report.openIssues
    let apps = AppSummary.all(in: report, issues: all)
    // In a report of several apps, the issues in iOS's own stores get only one line each.
    let issues = apps.isEmpty ? all : all.filter { !$0.belongsToIOS }
    let systems = apps.isEmpty ? [] : all.filter(\.belongsToIOS)
    let detailed = report.options.detailedSeverity
    let list = TerminalIssues(report)
    list.detail(
      issues.filter { $0.severity >= detailed }, withFixes: true,
      limit: apps.count > AppSummary.fewApps ? 10 : 25, on: &page)
    TerminalProof.excerpts(of: issues.filter { $0.severity >= detailed }, in: report, on: &page)
    reviews(Reviews(report), in: report, on: &page)
    summary(
      "Lower severity", of: issues.filter { $0.severity < detailed && !$0.isOnlyForReview }, by: list,
      on: &page)
    summary("In iOS and Apple's apps", of: systems, by: list, on: &page)
    accepted("Accepted", report.findings.filter { $0.accepted != nil && !$0.isFalseAlarm }, on: &page)
    accepted("False alarms", report.findings.filter(\.isFalseAlarm), on: &page)
    gaps("Could not read", AppSummary.gaps(of: report, by: apps), on: &page)
    notes(report.caveats.map(\.text), on: &page)
    rows(of: apps, on: &page)
    let tally = all.map(\.severity).sorted(by: >).groups { $0 }.map {
      "\(grouped($0.count)) \($0[0].rawValue)"
    }
    let verdict = Verdict(report)
    show(verdict, tally: tally.isEmpty ? "" : "Issues: " + tally.joined(separator: " · "), on: &page)
    show(nextStep: NextStep.after(report, issues: all, outcome: verdict.outcome), on: &page)
    return page.text
  }

  package static func render(_ diff: ReportDiff, style: TerminalStyle) -> String {
    var page = TerminalPage(style)
    page.line((diff.old.sourceNames, .bold), (" → ", .dim), (diff.new.sourceNames, .bold))
    let list = TerminalIssues(diff.new, reasons: diff.reasons)
    let sections: [(FindingChange.Status, TerminalPage.Color)] = [
      (.new, .red), (.grew, .red), (.unverified, .yellow), (.fixed, .green), (.moved, .cyan),
    ]
    if let retest = diff.retest { TerminalProof.issues(of: retest, in: diff.old, on: &page) }
    // A retest has already listed the old findings above, so it adds only the new and grown ones.
    for (status, color) in sections where diff.retest == nil || status.isWorse {
      let changes = diff.changes(withStatus: status)
      guard !changes.isEmpty else { continue }
      page.heading("\(status.rawValue.uppercased()) (\(grouped(changes.count)))", color)
      list.detail(diff.issues(withStatuses: [status]), withFixes: status.isWorse, on: &page)
    }
    TerminalProof.excerpts(of: diff.issues(withStatuses: [.new, .grew]), in: diff.new, on: &page)
    reviews(Reviews(diff), in: diff.new, on: &page)
    if diff.retest == nil {
      summary("Unchanged", of: diff.issues(withStatuses: [.unchanged]), by: list, on: &page)
    }
    stored(diff.newlyStored, on: &page)
    gaps("Could not read, new in this run", diff.newGaps, on: &page)
    gaps("Could not read, as before", diff.knownGaps, on: &page)
    notes(diff.notes, on: &page)
    let verdict = Verdict(diff)
    show(verdict, tally: diff.retest.map { "Issues: \($0.tally)" } ?? diff.tally, on: &page)
    show(nextStep: NextStep.after(diff, outcome: verdict.outcome), on: &page)
    return page.text
  }

  private static func summary(
    _ title: String, of issues: [ReportIssue], by list: TerminalIssues, on page: inout TerminalPage
  ) {
    guard !issues.isEmpty else { return }
    page.heading("\(title) (\(counted(issues.count, "issue")))")
    list.summarize(issues, on: &page)
  }

  private static func rows(of apps: [AppSummary], on page: inout TerminalPage) {
    func row(on page: inout TerminalPage, _ app: AppSummary) {
      let outcome = app.verdict.outcome
      page.line(
        indent: 2, (outcome.rawValue.padded(to: 14), outcome.color), (app.name, .plain),
        ("  \(app.tally)", .dim))
    }
    guard !apps.isEmpty else { return }
    let outcomes = apps.filter(\.isApp).groups(by: \.verdict.outcome)
    let tally = outcomes.map { "\(grouped($0.count)) \($0[0].verdict.outcome.rawValue)" }
    page.heading(tally.isEmpty ? "Apps" : "Apps (\(tally.joined(separator: " · ")))")
    page.list(apps.filter(\.isApp), limit: 20, indent: 2, row)
    for app in apps where !app.isApp { row(on: &page, app) }
  }

  private static func reviews(_ reviews: Reviews, in report: Report, on page: inout TerminalPage) {
    guard let first = reviews.findings.first else { return }
    page.heading("To review (\(grouped(reviews.findings.count)))", .yellow)
    page.list(reviews.findings, limit: 10, indent: 2) { page, finding in
      page.line(indent: 2, (finding.fingerprint, .dim), ("  \(Reviews.subject(of: finding))", .plain))
      page.line(
        indent: 4, (finding.app.map { report.label(ofApp: $0) + "  " } ?? "", .dim),
        (finding.fullLocation, .dim))
      if let reason = Reviews.reason(for: finding) { page.paragraph(reason, indent: 4, color: .dim) }
    }
    page.line(indent: 2, ("Look at each, as in: ", .plain), (Reviews.command(for: first), .cyan))
    page.paragraph(Reviews.advice, indent: 2)
    page.line(indent: 4, (Reviews.entry(for: first), .cyan))
  }

  private static func accepted(_ title: String, _ findings: [Finding], on page: inout TerminalPage) {
    guard !findings.isEmpty else { return }
    page.heading("\(title) (\(grouped(findings.count)))")
    page.list(findings, limit: 10, indent: 2) { page, finding in
      page.line(
        indent: 2, (finding.fingerprint, .dim), ("  \(finding.heading)", .plain),
        ("  \(finding.fullLocation)", .dim)
      )
      page.paragraph(finding.accepted?.summary ?? "", indent: 4, color: .dim)
    }
  }

  private static func stored(_ items: [StoredItem], on page: inout TerminalPage) {
    guard !items.isEmpty else { return }
    page.heading("Newly stored (\(grouped(items.count)))")
    page.list(items.groups { [$0.app, $0.path] }, limit: 10, indent: 2) { page, store in
      page.line(indent: 2, (store[0].app.map { "\($0)  " } ?? "", .dim), (store[0].path, .plain))
      page.list(store, limit: 6, indent: 4) { $0.line(indent: 4, ("+ ", .cyan), ($1.summary, .plain)) }
    }
  }

  static func gaps(_ title: String, _ gaps: [Gap], on page: inout TerminalPage) {
    guard !gaps.isEmpty else { return }
    page.heading("\(title) (\(grouped(gaps.count)))", .yellow)
    page.list(gaps.groups(by: \.reason), limit: 10, indent: 2) { page, alike in
      page.paragraph(alike[0].reason, indent: 2)
      page.list(alike, limit: 3, indent: 4) { $0.line(indent: 4, ($1.fullPath, .dim)) }
    }
  }

  static func notes(_ notes: [String], on page: inout TerminalPage) {
    guard !notes.isEmpty else { return }
    page.heading("Notes")
    page.list(notes, limit: 20, indent: 2) { $0.paragraph($1, indent: 2, label: "· ") }
  }

  private static func show(nextStep: String, on page: inout TerminalPage) {
    for (index, line) in nextStep.split(separator: "\n").enumerated() {
      page.paragraph(String(line), indent: 0, label: index == 0 ? "Next: " : "      ")
    }
  }

  private static func show(_ verdict: Verdict, tally: String, on page: inout TerminalPage) {
    page.line()
    if !tally.isEmpty { page.line((tally, .plain)) }
    page.line(
      (verdict.outcome.rawValue.uppercased(), verdict.outcome.color), ("  \(verdict.headline).", .bold))
    page.paragraph(verdict.detail, indent: 0, color: .dim)
  }
}

extension Verdict.Outcome {
  fileprivate var color: TerminalPage.Color { self == .passed ? .green : self == .failed ? .red : .yellow }
}
