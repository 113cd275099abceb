import ResidueModel

/// A finding with the records around it, as `residue show` prints them.
package struct FindingProof {
  /// One record that holds the finding, such as a request, a row or a property list.
  package struct Excerpt {
    let path: String
    /// The record's location within its file. Empty if the whole file is one record.
    let record: String
    let state: DataState
    /// When the file was last changed.
    let modified: String?
    package var expires: String?
    package var flags: [String]?
    package var values: [Line] = []
    package var valuesLeftOut: Int = 0

    package init(path: Printable<String>, record: Printable<String>, state: DataState, modified: String?) {
      self.path = path.wrappedValue
      self.record = record.wrappedValue
      self.state = state
      self.modified = modified
    }
  }

  package struct Line: Hashable {
    let name: String
    let text: String
    /// Whether this line is the found value, or the text that contains it.
    package let isFound: Bool

    package init(name: Printable<String>, text: String, isFound: Bool) {
      self.name = name.wrappedValue
      self.text = text
      self.isFound = isFound
    }
  }

  private let finding: Finding
  private let app: App?
  private let excerpts: [Excerpt]

  package init(finding: Finding, app: App?, excerpts: [Excerpt]) {
    self.finding = finding
    self.app = app
    self.excerpts = excerpts
  }

  package func text(style: TerminalStyle) -> String {
    var page = TerminalPage(style)
    page.line(
      (finding.severity.rawValue.uppercased(), finding.severity.color), ("  \(finding.heading)", .bold),
      ("  \(finding.rule)  \(finding.fingerprint)", .dim))
    page.line((app?.label ?? appLabel(finding.app), .dim), ("  \(finding.fullLocation)", .plain))
    page.paragraph(finding.remarks.joined(separator: ", "), indent: 0, color: .dim)
    for excerpt in excerpts { show(excerpt, on: &page) }
    if finding.occurrenceCount > max(excerpts.count, 1) {
      page.line()
      page.line(
        (
          "Seen \(grouped(finding.occurrenceCount)) times in all. `residue extract` writes every record.",
          .dim
        ))
    }
    return page.text
  }

  private func show(_ excerpt: Excerpt, on page: inout TerminalPage) {
    page.heading([excerpt.path, excerpt.record].filter { !$0.isEmpty }.joined(separator: " › "))
    let facts: [String?] = [
      excerpt.state == .live ? "live" : "deleted, but still on disk",
      excerpt.modified.map { "file changed \($0)" },
      excerpt.expires.map { "expires \($0)" }, excerpt.flags.map { $0.joined(separator: " ") },
    ]
    page.line(indent: 2, (facts.compactMap(\.self).joined(separator: " · "), .dim))
    for value in excerpt.values {
      let color: TerminalPage.Color = value.isFound ? .magenta : .plain
      for (index, row) in value.text.split(whereSeparator: \.isNewline).enumerated() {
        let name = index > 0 ? "  " : value.name.isEmpty ? "" : "\(value.name): "
        page.line(
          (value.isFound && index == 0 ? "→ " : "  ", color), (name, .cyan), whole: (String(row), color))
      }
    }
    guard excerpt.valuesLeftOut > 0 else { return }
    page.line(indent: 2, ("… and \(counted(excerpt.valuesLeftOut, "more value")) in this record", .dim))
  }
}
