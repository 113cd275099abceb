import ResidueModel

/// The first screen: the verdict, the counts, the worst findings and what could not be read.
struct Overview {
  /// A count that filters the findings when pressed.
  struct Tile {
    let filter: String
    let value: String
    let count: Int
  }

  private static let longestList: Int = 5

  let verdict: Verdict
  let tiles: [Tile]
  let worst: [FindingList.Entry]
  let gaps: [Gap]
  let caveats: [String]
  /// The scan, or the newer one of a diff.
  let report: Report

  var markup: Markup {
    let outcome = verdict.outcome.rawValue
    return """
      <section id="overview" aria-label="Summary">
      <div class="verdict \(outcome)"><p class="outcome">\(outcome)</p><h2>\(verdict.headline)</h2>
      <p>\(verdict.detail)</p></div>
      <div class="tiles">\(each: tiles.map(tile))</div>
      <div class="columns">\(worstFindings)<div class="card">\(limits)</div></div>
      </section>
      """
  }

  private func tile(_ tile: Tile) -> Markup {
    let content: Markup = "<b>\(grouped(tile.count))</b> \(tile.value)"
    guard tile.count > 0 else { return "<span class=\"tile\">\(content)</span>" }
    return
      "<a class=\"tile \(tile.value)\" href=\"#findings\" data-\(tile.filter)=\"\(tile.value)\">\(content)</a>"
  }

  private var worstFindings: Markup? {
    let worst = worst.filter { $0.finding.severity > .info }
    guard !worst.isEmpty else { return nil }
    let groups = worst.sorted { Finding.isWorse($0.finding, than: $1.finding) }.groups(by: \.finding.heading)
    let items: [Markup] = groups.prefix(Self.longestList).map { group in
      let finding = group[0].finding
      let apps = group.map(\.finding.app).uniqued()
      let owner = apps.count > 1 ? counted(apps.count, "container") : appLabel(finding.app)
      let place =
        group.count > 1
        ? counted(group.count, "place") : String(finding.path.split(separator: "/").last ?? "")
      return """
        <li>\(.badge(finding.severity.rawValue, tone: finding.severity.rawValue))
        <div><a href="#\(group[0].anchor)">\(finding.heading)</a><small>\(owner) · \(place)</small></div></li>
        """
    }
    return "<div class=\"card\"><h3>Fix these first</h3><ol class=\"worst\">\(each: items)</ol></div>"
  }

  private var limits: Markup {
    let items: [Markup] = gaps.prefix(3).map {
      "<li><code>\($0.place)</code><small>\($0.reason)</small></li>"
    }
    let unread: Markup =
      gaps.isEmpty
      ? "<h3>Coverage</h3><p>\(counted(report.coverage.files, "file")) searched, with no gap.</p>"
      : """
      <h3>Could not be read</h3><ul class="plain">\(each: items)</ul>
      \(gaps.count > items.count ? "<p><a href=\"#gaps\">See all \(grouped(gaps.count))</a></p>" as Markup : "")
      """
    let canaries = report.options.canaries.count
    let search =
      canaries == 0
      ? "No canaries were given, so a secret with no telling name or shape would be missed."
      : "Canaries, the values typed into the app for this test: \(grouped(canaries - report.canariesNotFound.count)) of \(grouped(canaries)) found on disk."
    return "\(unread)\(each: ([search] + caveats).map { "<p class=\"caveat\">\($0)</p>" })"
  }
}
