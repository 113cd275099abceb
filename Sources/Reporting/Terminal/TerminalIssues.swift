import ResidueModel

/// Prints issues in the terminal: the title, the first few findings, and one short fix for each issue.
struct TerminalIssues {
  private static let indent: Int = 2
  /// If there are more issues than this, each one lists fewer of its findings.
  private static let fewIssues: Int = 3

  private let report: Report
  private let shared: SharedValues
  /// The reason that a diff gives for each finding's status, by the finding's `key`.
  private let reasons: [[String?]: String]

  init(_ report: Report, reasons: [[String?]: String] = [:]) {
    self.report = report
    shared = SharedValues(report)
    self.reasons = reasons
  }

  func detail(_ issues: [ReportIssue], withFixes: Bool, limit: Int = 25, on page: inout TerminalPage) {
    let room = issues.count > Self.fewIssues ? 3 : 8
    page.list(issues, limit: limit, indent: 0) { page, issue in
      page.line()
      page.line((issue.severity.rawValue.uppercased(), issue.severity.color), ("  \(issue.title)", .bold))
      page.line(indent: Self.indent, (owner(of: issue), .dim), (issue.path, .plain))
      let last = page.lineCount + room
      var left = issue.notable[...]
      while page.lineCount < last, let finding = left.popFirst() { show(finding, of: issue, on: &page) }
      if !left.isEmpty { page.more(left.count, indent: Self.indent) }
      if withFixes { page.paragraph(issue.shortFix, indent: Self.indent, label: "Fix: ") }
    }
  }

  /// Prints one line for each issue.
  func summarize(_ issues: [ReportIssue], on page: inout TerminalPage) {
    page.list(issues, limit: 10, indent: Self.indent, isAllInHTML: !issues.allSatisfy(\.belongsToIOS)) {
      page, issue in
      page.line(
        indent: Self.indent, (issue.severity.rawValue.padded(to: 9), issue.severity.color),
        (issue.title, .plain),
        (
          "  \(owner(of: issue))\(issue.path.split(separator: "/").suffix(issue.path.hasSuffix("…") ? 2 : 1).joined(separator: "/"))",
          .dim
        ))
    }
  }

  private func owner(of issue: ReportIssue) -> String {
    issue.app.map { report.label(ofApp: $0) + "  " } ?? ""
  }

  private func show(_ finding: Finding, of issue: ReportIssue, on page: inout TerminalPage) {
    let remarks = (finding.remarks + [shared.remark(on: finding)].compactMap(\.self)).joined(separator: ", ")
    page.line(
      indent: Self.indent, (finding.fingerprint, .dim),
      ("  \(finding.canary.map { "canary “\($0)”" } ?? finding.rule)", .cyan),
      ("  \(finding.relativeLocation(within: issue))", .plain),
      (remarks.isEmpty ? "" : "  (\(remarks))", .dim))
    page.list(finding.occurrences.compactMap(\.value).uniqued(), limit: 3, indent: Self.indent + 4) {
      $0.line(indent: Self.indent + 4, ("= ", .dim), ($1, .magenta))
    }
    for note in [reasons[finding.key], finding.accepted?.summary, finding.noteRemark] {
      page.paragraph(note ?? "", indent: Self.indent + 4, color: .dim)
    }
  }
}

extension Severity {
  var color: TerminalPage.Color {
    switch self {
    case .critical: .magenta
    case .high: .red
    case .medium: .yellow
    default: .cyan
    }
  }
}
