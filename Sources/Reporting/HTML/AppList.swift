import ResidueModel

/// The Apps section of a report of several apps. Each app has a row that expands to show its issues, reviews,
/// gaps and stores.
struct AppList {
  let list: FindingList
  let matrix: CoverageMatrix

  var section: PageSection {
    let apps = list.apps.filter(\.isApp)
    let shown = max(apps.count { $0.verdict.outcome != .passed }, AppSummary.fewApps)
    let passing = apps.dropFirst(shown)
    let folded = Markup.folded("\(counted(passing.count, "more app")) passed", "\(each: passing.map(row))")
    let body: Markup = """
      <p class="muted">Each row counts the issues of one app, including its groups and extensions. Open a row to read them.</p>
      \(each: apps.prefix(shown).map(row))\(passing.isEmpty ? nil : folded)
      \(each: list.apps.filter { !$0.isApp }.map(row))
      \(.folded("What the symbols in the tables of stores mean", matrix.legend))
      """
    return PageSection(id: "apps", title: "Apps", body: body)
  }

  private func row(_ app: AppSummary) -> Markup {
    let report = app.report
    let verdict = app.verdict
    let counts: [Markup] =
      app.counts.map { .badge("\(grouped($0.issues)) \($0.severity.rawValue)", tone: $0.severity.rawValue) }
      + app.otherCounts.map { .badge($0, tone: "none") }
    let sections = [
      IssueList(list: list, app: app).section, Reviews(report).section(of: list),
      Appendix.gaps(report.coverage.gaps, limit: app.mostRows),
      InventoryTable(report: report, limit: app.mostRows).section, matrix.section(of: report),
    ]
    return """
      <details class="folded app"><summary>\(.badge(verdict.outcome.rawValue, tone: verdict.outcome.tone))\
      <b class="what">\(app.name)</b>\(each: counts)</summary>
      <div class="body"><p class="note">\(verdict.headline).</p><p>\(verdict.detail)</p>\
      <p>\(restInJSON(of: report.findings.count, "finding", after: app.mostRows))</p>
      \(each: sections.compactMap(\.self).map { "<h3 class=\"part\">\($0.title)</h3>\($0.body)" })</div></details>

      """
  }
}
