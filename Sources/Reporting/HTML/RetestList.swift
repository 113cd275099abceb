import ResidueModel

/// The Retest section of the HTML page: a table of the issues' states, then each issue with its proof before
/// and after.
struct RetestList {
  private static let mostProofs: Int = 3
  /// The number of issues that are shown with their proof. Later issues appear only in the table.
  private static let mostCards: Int = 300

  let retest: Retest
  let old: Report

  var section: PageSection {
    guard !retest.issues.isEmpty else {
      return PageSection(id: "retest", title: "Retest", body: "<p>The first report has no issues.</p>")
    }
    let rows: [Markup] = retest.issues.enumerated().map { index, issue in
      let title: Markup =
        index < Self.mostCards ? "<a href=\"#retest-\(index + 1)\">\(issue.heading)</a>" : "\(issue.heading)"
      return """
        <th scope="row">\(title)<small>\(old.label(ofApp: issue.old.app))</small></th>\
        <td>\(.badge(issue.old.severity.rawValue, tone: issue.old.severity.rawValue))</td><td>\(badge(of: issue))</td>
        """
    }
    let body: Markup = """
      <p class="muted">The issues of the first report, with their original numbers: \(retest.tally).</p>
      \(.table("Retest", columns: ["Issue", "Severity", "State"], rows: rows))
      <h4>Proof before and after</h4>
      \(each: retest.issues.prefix(Self.mostCards).enumerated().map { card($1, at: $0) })
      """
    return PageSection(id: "retest", title: "Retest", body: body)
  }

  private func badge(of issue: Retest.Issue) -> Markup {
    .badge(
      issue.stateInWords, tone: issue.old.isAccepted && issue.state != .fixed ? "none" : issue.state.tone)
  }

  private func card(_ issue: Retest.Issue, at index: Int) -> Markup {
    let proofs = issue.proofs(upTo: Self.mostProofs)
    let rest: Markup = """
      <p class="muted">This issue has \(counted(issue.findings.count - proofs.count, "more finding")), \
      listed under <a href="#findings">Findings</a>.</p>
      """
    let fix: Markup = "<h4>How to fix it</h4><p>\(issue.old.fix)</p>"
    return """
      <article class="issue" id="retest-\(index + 1)">
      <div class="lead">\(badge(of: issue))<div><h3>\(issue.heading)</h3>
      <small>\(issue.old.severity.rawValue) · \(old.label(ofApp: issue.old.app)) · <code>\(issue.old.path)</code></small></div></div>
      \(each: proofs.map(proof))\(issue.findings.count > proofs.count ? rest : nil)
      \(issue.state.isStillThere && !issue.old.isAccepted ? fix : nil)
      </article>

      """
  }

  private func proof(of result: FindingRetester.RetestedFinding) -> Markup {
    func excerpt(_ finding: Finding) -> Markup { .excerpt([finding.fullLocation] + finding.shownExcerpt) }
    return """
      <h4>\(result.before.subject ?? result.before.heading): <span class="status \(result.state.tone)">\(result.state.words)</span></h4>
      <div class="columns"><div class="card"><h3>Before</h3>\(excerpt(result.before))</div>
      <div class="card"><h3>After</h3>\(result.after.map(excerpt))<p>\(result.remark)</p></div></div>

      """
  }
}

extension Retest.State {
  /// The CSS class that sets the state's colour.
  fileprivate var tone: String { isStillThere ? "failed" : rawValue }
}
