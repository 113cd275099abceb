/// A section of the HTML page, with a link in the page's navigation.
struct PageSection {
  let id: String
  let title: String
  let body: Markup

  /// Returns the section collapsed, so that only its title and `summary` show until the reader expands it.
  func folded(_ summary: String) -> PageSection {
    PageSection(id: id, title: title, body: .folded(summary, body))
  }
}

extension Markup {
  /// Returns a table that scrolls sideways on a narrow screen, including by keyboard.
  static func table(_ label: String, style: String = "", columns: [String], rows: [Markup]) -> Markup {
    """
    <div class="scroll" role="region" aria-label="\(label)" tabindex="0"><table class="\(style)">
    <thead><tr>\(each: columns.map { "<th scope=\"col\">\($0)</th>" })</tr></thead>
    <tbody>\(each: rows.map { "<tr>\($0)</tr>\n" })</tbody></table></div>
    """
  }

  /// Returns `content` in a collapsed `<details>` element, which is expanded for printing.
  static func folded(_ summary: String, style: String = "", _ content: Markup) -> Markup {
    "<details class=\"folded\(style.isEmpty ? "" : " " + style)\"><summary>\(summary)</summary>\(content)</details>"
  }

  /// Returns a preformatted excerpt. A line break inside one of `lines` comes from the evidence, so it is
  /// shown as a visible escape and does not start a new line.
  static func excerpt(_ lines: [String]) -> Markup {
    "<pre class=\"excerpt\">\(each: lines.map { "\($0)\n" })</pre>"
  }

  static func badge(_ text: String, tone: String) -> Markup { "<span class=\"badge \(tone)\">\(text)</span>" }
}
