import ResidueModel

/// The sections at the end of the HTML page: gaps, newly stored data and the scope of the scan.
enum Appendix {
  private static let longestTable: Int = 25

  static func gaps(_ gaps: [Gap], known: [Gap] = [], limit: Int = .max) -> PageSection? {
    func row(_ gap: Gap, remark: String) -> Markup {
      "<td><code>\(gap.fullPath)</code></td><td>\(gap.reason)\(remark)</td>"
    }
    return section(
      "gaps", "Not read", introduction: "These could not be read in full, so any of them may contain a leak.",
      columns: ["Location", "Reason"],
      rows: gaps.map { row($0, remark: "") } + known.map { row($0, remark: " (as in the old scan)") },
      limit: limit)
  }

  static func newlyStored(_ items: [StoredItem]) -> PageSection? {
    section(
      "stored", "Newly stored",
      introduction: "The new build stores these and the old one did not. They are not necessarily leaks.",
      columns: ["What", "File", "App"],
      rows: items.map { "<td>\($0.summary)</td><td><code>\($0.path)</code></td><td>\(appLabel($0.app))</td>" }
    )
  }

  static func about(_ scans: [(title: String, report: Report)]) -> PageSection {
    let cards: [Markup] = scans.map { title, report in
      let options = report.options
      let values = options.reveal ? "revealed" : options.partial == true ? "partly shown" : "redacted"
      let terms: [Markup] = (report.scope + [("Values", values)]).map { "<dt>\($0)</dt><dd>\($1)</dd>" }
      return "<div class=\"card\"><h3>\(title)</h3><dl>\(each: terms)</dl></div>"
    }
    return PageSection(id: "about", title: "Scope", body: "<div class=\"columns\">\(each: cards)</div>")
  }

  private static func section(
    _ id: String, _ title: String, introduction: String, columns: [String], rows: [Markup], limit: Int = .max
  ) -> PageSection? {
    guard !rows.isEmpty else { return nil }
    let rest = Array(rows.prefix(limit).dropFirst(longestTable))
    let more = "\(grouped(rest.count)) more"
    let body: Markup = """
      <p class="muted">\(introduction)</p>
      \(.table(title, columns: columns, rows: Array(rows.prefix(longestTable))))
      \(rest.isEmpty ? nil : Markup.folded(more, .table(more, columns: columns, rows: rest)))
      <p>\(restInJSON(of: rows.count, "row", after: limit))</p>
      """
    return PageSection(id: id, title: title, body: body)
  }
}
