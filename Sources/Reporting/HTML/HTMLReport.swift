import ResidueModel

/// Renders a report or a diff as one self-contained HTML page that makes no network requests.
package enum HTMLReport {
  package static func render(_ whole: Report) -> String {
    let report = whole.withoutFalseAlarms
    let list = FindingList(report)
    let tiles = Severity.allCases.reversed().map { severity in
      Overview.Tile(
        filter: "severity", value: severity.rawValue, count: list.issues.count { $0.severity == severity },
        findings: report.findings.count { $0.severity == severity })
    }
    let overview = Overview(
      verdict: Verdict(report), tiles: tiles, list: list, gaps: report.coverage.gaps,
      caveats: report.caveats)
    let matrix = CoverageMatrix(report)
    let tests = ChecklistTable(report, issues: list.issues).section
    let snapshots = SnapshotGallery(report, list: list).section
    let about = Appendix.about([("Scan", report)])
    let sections: [PageSection?] =
      list.apps.isEmpty
      ? [
        IssueList(list: list).section, Reviews(report).section(of: list),
        InventoryTable(report: report).section,
        tests, snapshots, list.section, matrix.section, Appendix.gaps(report.coverage.gaps), about,
      ]
      : [
        list.section, AppList(list: list, matrix: matrix).section, overview.details,
        tests.folded("The result of each test"), snapshots?.folded("The screens that iOS saved"), about,
      ]
    return page(
      kind: "What the app left on disk", title: report.title ?? report.sourceNames, overview: overview,
      sections: sections)
  }

  static func page(kind: String, title: String, overview: Overview, sections: [PageSection?])
    -> String
  {
    let report = overview.list.report
    let sections = sections.compactMap { $0 }
    let policy = Markup(
      trusted: "default-src 'none'; img-src data:; style-src \(PageAsset.style.policySource); "
        + "script-src \(PageAsset.script.policySource); base-uri 'none'; form-action 'none'")
    let document: Markup = """
      <!doctype html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="\(policy)">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="referrer" content="no-referrer">
      <title>\(title) · residue</title>
      <link rel="icon" href="data:,">
      <style>\(PageAsset.style.markup)</style>
      </head>
      <body>
      <header>
      <p class="kicker"><b>residue</b> \(kind)</p>
      <h1>\(title)</h1>
      <p class="muted">\(report.extentAndDate)</p>
      \(cover(of: report))
      <nav aria-label="Sections">\(each: sections.map { "<a href=\"#\($0.id)\">\($0.title)</a>" })</nav>
      </header>
      <main>
      \(warning(about: report))
      \(overview.markup)
      \(each: sections.map { "<section id=\"\($0.id)\"><h2>\($0.title)</h2>\n\($0.body)</section>\n" })
      </main>
      <script type="application/json" id="data">\(overview.list.data)</script>
      <script>\(PageAsset.script.markup)</script>
      </body>
      </html>

      """
    return document.source
  }

  /// Returns the engagement's details and the scan's command, or nil if there are none. With engagement
  /// details, the header prints as a cover page.
  private static func cover(of report: Report) -> Markup? {
    let engagement: [Markup] = (report.engagement ?? []).map { "<dt>\($0.label)</dt><dd>\($0.text)</dd>" }
    let command: Markup? = report.command.map { "<dt>Command</dt><dd><code>\($0)</code></dd>" }
    guard !engagement.isEmpty || command != nil else { return nil }
    return
      "<dl id=\"cover\"\(engagement.isEmpty ? nil : " class=\"engagement\"" as Markup)>\(each: engagement)\(command)</dl>"
  }

  private static func warning(about report: Report) -> Markup? {
    guard report.options.reveal || report.hasPictures else { return nil }
    let content =
      report.options.reveal ? "shows the values that were found" : "includes pictures of the app's screens"
    return "<p class=\"warning\"><b>Confidential.</b> This report \(content). Treat it like the evidence.</p>"
  }
}

extension Report {
  var hasPictures: Bool { artifacts.contains { $0.picture?.png != nil } }
}
