import ResidueModel

/// The Issues section of the HTML page. Each issue shows its impact, fix and first few locations, and links
/// to its findings for details.
struct IssueList {
  private static let mostLocations: Int = 5
  /// The number of issues that are shown in full. Each later issue gets one line that links to its findings.
  private static let mostCards: Int = 300

  let list: FindingList
  /// The app whose issues are listed, or nil for those of the whole report.
  var app: AppSummary?

  private var issues: [ReportIssue] { list.issues }

  static func anchor(at index: Int) -> String { "issue-\(index + 1)" }

  var section: PageSection? {
    let all = app?.issueIndices ?? Array(issues.indices)
    guard let worst = all.first.map({ issues[$0].severity }) else { return nil }
    let listed = all.filter(list.listedIssues.contains)
    func isApart(_ index: Int) -> Bool { app == nil && issues[index].belongsToIOS }
    let shown = listed.filter { !isApart($0) }
    let ofIOS = listed.filter(isApart)
    let apart = Markup.folded(
      "\(counted(ofIOS.count, "issue")) in the stores of iOS itself, which no app can change",
      "\(each: ofIOS.map(entry))")
    let threshold = min(list.report.options.detailedSeverity, worst)
    let lesser = shown.filter { issues[$0].severity < threshold }
    let folded = Markup.folded(
      "\(counted(lesser.count, "issue")) of lower severity", "\(each: lesser.map(entry))")
    let body: Markup = """
      <p class="muted">Each issue covers everything that was found in one of an app's stores.</p>
      \(each: shown.dropLast(lesser.count).map(entry))\(lesser.isEmpty ? nil : folded)\(ofIOS.isEmpty ? nil : apart)
      <p>\(restInJSON(of: all.count, "issue", after: listed.count))</p>
      """
    return PageSection(id: "issues", title: "Issues", body: body)
  }

  private func entry(at index: Int) -> Markup {
    guard index >= Self.mostCards else { return card(at: index) }
    let link: Markup = "<a href=\"#findings\" data-issue=\"\(index + 1)\">\(issues[index].title)</a>"
    return "<div class=\"issue\" id=\"\(Self.anchor(at: index))\">\(lead(at: index, title: link))</div>\n"
  }

  private func lead(at index: Int, title: Markup) -> Markup {
    let issue = issues[index]
    return """
      <div class="lead">\(.badge(issue.severity.rawValue, tone: issue.severity.rawValue))<div>
      <h3>\(index + 1). \(title)</h3>
      <small>\(list.report.label(ofApp: issue.app)) · <code>\(issue.path)</code></small></div></div>
      """
  }

  private func card(at index: Int) -> Markup {
    let issue = issues[index]
    let count = issue.findings.count
    let references: [Markup] = issue.references.map { id in
      referenceURL(id).map { "<a href=\"\($0)\">\(id)</a>" } ?? "<span>\(id)</span>"
    }
    let proofs: [Markup] = issue.proofs.map { .excerpt([$0.fullLocation] + $0.shownExcerpt) }
    let entries = issue.acceptedEntries
    let policy = Markup.folded(
      "If the team accepts this risk: entries for “accepted” in its residue.json", style: "policy",
      .excerpt(entries.dropLast().map { $0 + "," } + entries.suffix(1)))
    let all: Markup = "<a href=\"#findings\" data-issue=\"\(index + 1)\">All \(grouped(count)) findings</a>"
    let details = Markup.folded(
      "Details of the impact and the fix", style: "advice",
      """
      <div class="guidance"><div>\(each: issue.reasons.map { "<p>\($0)</p>" })</div>
      <div>\(each: issue.fixes.map { "<p>\($0)</p>" })</div></div>
      """)
    return """
      <article class="issue" id="\(Self.anchor(at: index))">
      \(lead(at: index, title: "\(issue.title)"))
      \(each: issue.notes.map { "<p class=\"note\"><b>Tester's note:</b> \($0)</p>" })
      <div class="guidance"><div><h4>Impact</h4><p>\(issue.impact)</p></div>
      <div><h4>Fix</h4><p>\(issue.fix)</p></div>
      <div><h4>Who could read it</h4><p>\(issue.exposure)</p></div>
      <div><h4>How to reproduce it</h4><ol class="steps">\(each: issue.reproduction.map { "<li>\($0)</li>" })
      <li>Or print the record with <code>\(issue.command)</code>.</li></ol></div></div>
      <div class="where"><h4>Where</h4><ul class="places">\(each: issue.notable.prefix(Self.mostLocations).map { location(of: $0, in: issue) })</ul></div>
      \(proofs.isEmpty ? nil : "<h4>Proof</h4>\(each: proofs)" as Markup)
      <p class="references">\(count > min(issue.notable.count, Self.mostLocations) ? all : nil)\(each: references)</p>
      \(details)\(entries.isEmpty ? nil : policy)
      </article>

      """
  }

  private func location(of finding: Finding, in issue: ReportIssue) -> Markup {
    // The explanation of how a column was classified is left out here, and shown only in the finding itself.
    let explanation = finding.traits.contains(.isColumn) ? finding.occurrences.first?.detail : nil
    let remarks =
      finding.remarks.filter { $0 != explanation } + [list.shared.remark(on: finding)].compactMap(\.self)
    return """
      <li><a href="#\(list.anchor(of: finding))">\(finding.subject ?? finding.heading)</a>
      <div><code>\(finding.relativeLocation(within: issue))</code><small>\(remarks.joined(separator: " · "))</small></div></li>
      """
  }
}
