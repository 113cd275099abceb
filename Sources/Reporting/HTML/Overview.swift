import ResidueModel

/// The top of the HTML page: the verdict, the counts, the worst issues and what could not be read.
struct Overview {
  /// A count of one severity or status, which filters the list of findings when clicked.
  struct Tile {
    let filter: String
    let value: String
    let count: Int
    /// The number of findings, if `count` is a number of issues. Nil if `count` already counts findings.
    var findings: Int?
  }

  private static let longestList: Int = 5

  let verdict: Verdict
  let tiles: [Tile]
  let list: FindingList
  let gaps: [Gap]
  let caveats: [Note]

  /// The scan's report, or the new report of a diff.
  private var report: Report { list.report }

  var markup: Markup {
    """
    <section id="overview" aria-label="Summary">
    <div class="verdict \(verdict.outcome.tone)"><p class="outcome">\(verdict.outcome.rawValue)</p><h2>\(verdict.headline)</h2>
    <p>\(verdict.detail)</p></div>
    <div class="tiles">\(each: tiles.map(tile))</div>
    \(list.apps.isEmpty ? details.body : nil)
    </section>
    """
  }

  /// The worst issues and the limits of the scan. In a report of several apps, this section comes after the
  /// list of apps.
  var details: PageSection {
    PageSection(
      id: "across", title: "Across the apps",
      body: "<div class=\"columns\">\(worstIssues)<div class=\"card\">\(limits)</div></div>")
  }

  private func tile(_ tile: Tile) -> Markup {
    let detail: Markup? = tile.findings.map {
      "\(tile.count == 1 ? " issue" : " issues")<small>\(counted($0, "finding"))</small>"
    }
    let content: Markup = "<b>\(grouped(tile.count))</b> \(tile.value.withInitialCapital)\(detail)"
    guard tile.findings ?? tile.count > 0 else { return "<span class=\"tile\">\(content)</span>" }
    return
      "<a class=\"tile \(tile.value)\" href=\"#findings\" data-\(tile.filter)=\"\(tile.value)\">\(content)</a>"
  }

  private var worstIssues: Markup? {
    let worst = list.issues.prefix(Self.longestList).prefix { $0.severity > .info && !$0.belongsToIOS }
      .enumerated().filter { !$1.isOnlyForReview }
    guard !worst.isEmpty else { return nil }
    let items: [Markup] = worst.map { index, issue in
      """
      <li>\(.badge(issue.severity.rawValue, tone: issue.severity.rawValue))
      <div><a href="#\(IssueList.anchor(at: index))">\(issue.title)</a><small>\(file(of: issue)) · \(report.label(ofApp: issue.app))</small></div></li>
      """
    }
    return "<div class=\"card\"><h3>Fix these first</h3><ol class=\"worst\">\(each: items)</ol></div>"
  }

  private func file(of issue: ReportIssue) -> String {
    let name = issue.path.split(separator: "/").last { $0 != "…" } ?? "…"
    return name.count > 32 ? name.prefix(31) + "…" : String(name)
  }

  private var limits: Markup {
    let items: [Markup] = gaps.prefix(3).map {
      "<li><code>\($0.fullPath)</code><small>\($0.reason)</small></li>"
    }
    let (section, hint) = list.apps.isEmpty ? ("gaps", "") : ("apps", ", each under its app")
    let unread: Markup =
      gaps.isEmpty
      ? "<h3>Coverage</h3><p>\(counted(report.coverage.files, "file")) searched. None was damaged or unreadable.</p>"
      : """
      <h3>Could not be read</h3><ul class="plain">\(each: items)</ul>
      \(gaps.count > items.count ? "<p><a href=\"#\(section)\">See all \(grouped(gaps.count))\(hint)</a></p>" as Markup : "")
      """
    let notes = [report.canaryRemark] + caveats.forClient
    let heading: Markup = gaps.isEmpty ? "" : "<h3>Notes</h3>"
    return "\(unread)\(heading)\(each: notes.map { "<p class=\"caveat\">\($0)</p>" })"
  }
}

extension Verdict.Outcome {
  /// The CSS class that sets the outcome's colour.
  var tone: String { self == .needsReview ? "review" : rawValue }
}
