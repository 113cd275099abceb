import ResidueModel

/// Findings for a terminal: alike ones under one heading, and each fix once, numbered for later reference.
struct TerminalFindings {
  /// A finding, and what a diff says about it.
  typealias Entry = (finding: Finding, reason: String?)

  private static let indent: Int = 2

  private var fixNumbers: [String: Int] = [:]

  mutating func detail(_ entries: [Entry], withFixes: Bool, on page: inout TerminalPage) {
    let groups = entries.groups { [$0.finding.severity.rawValue, $0.finding.heading] }
    page.list(groups, limit: 25, indent: 0) { page, group in
      let first = group[0].finding
      page.line()
      page.line(

        (first.severity.rawValue.uppercased(), first.severity.ink),
        ("  \(first.heading)", .bold), ("  \(first.rule)", .dim))
      var file: [String?] = []
      page.list(group, limit: 5, indent: Self.indent) { page, entry in
        if file != [entry.finding.app, entry.finding.path] {
          file = [entry.finding.app, entry.finding.path]
          page.line(
            indent: Self.indent, (entry.finding.app.map { "\($0)  " } ?? "", .dim),
            (entry.finding.path, .plain))
        }
        Self.show(entry, on: &page)
      }
      if withFixes { advise(group.flatMap(\.finding.fix).uniqued(), on: &page) }
    }
  }

  /// One line for each rule.
  static func summarize(_ findings: [Finding], on page: inout TerminalPage) {
    let groups = findings.groups { [$0.severity.rawValue, $0.rule] }
    let width = groups.map { $0[0].rule.count }.max() ?? 0
    page.list(groups, limit: 12, indent: 2) { page, group in
      let apps = group.map(\.app).uniqued()
      let owner = apps.count > 1 ? counted(apps.count, "container") : apps[0] ?? "files outside any app"
      page.line(
        indent: 2, (group[0].severity.rawValue.padded(to: 9), group[0].severity.ink),
        (group[0].rule.padded(to: width + 2), .plain), ("\(grouped(group.count)) in \(owner)", .dim))
    }
  }

  private static func show(_ entry: Entry, on page: inout TerminalPage) {
    let finding = entry.finding
    let remarks = finding.remarks.joined(separator: ", ")
    if !finding.location.isEmpty || !remarks.isEmpty {
      page.line(
        indent: indent + 2, (finding.location.isEmpty ? "" : "› \(finding.location)", .plain),
        (remarks.isEmpty ? "" : "\(finding.location.isEmpty ? "" : "  ")(\(remarks))", .dim))
    }
    page.list(finding.occurrences.compactMap(\.value).uniqued(), limit: 3, indent: indent + 4) {
      $0.line(indent: indent + 4, ("= ", .dim), ($1, .magenta))
    }
    for note in [entry.reason, finding.accepted?.summary] {
      page.paragraph(note ?? "", indent: indent + 2, ink: .dim)
    }
  }

  private mutating func advise(_ fixes: [String], on page: inout TerminalPage) {
    let earlier = fixes.compactMap { fixNumbers[$0] }.sorted().map(String.init)
    for fix in fixes where fixNumbers[fix] == nil {
      let number = fixNumbers.count + 1
      fixNumbers[fix] = number
      page.paragraph(fix, indent: Self.indent, label: "Fix \(number): ")
    }
    guard !earlier.isEmpty else { return }
    page.line(indent: Self.indent, ("See fix \(earlier.joined(separator: " and ")) above.", .cyan))
  }
}

extension Severity {
  fileprivate var ink: TerminalPage.Ink {
    switch self {
    case .critical: .magenta
    case .high: .red
    case .medium: .yellow
    default: .cyan
    }
  }
}

extension String {
  fileprivate func padded(to width: Int) -> String {
    self + String(repeating: " ", count: max(width - count, 1))
  }
}
