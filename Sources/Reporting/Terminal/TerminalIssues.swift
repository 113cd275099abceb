import ResidueModel

/// Issues for a terminal: a title, the first places, and each fix once, numbered for later reference.
struct TerminalIssues {
  private static let indent: Int = 2
  /// With more issues than this, each shows fewer places.
  private static let fewIssues: Int = 3

  private let report: Report
  private let shared: SharedValues
  /// What a diff says about a finding.
  private let reasons: [[String?]: String]
  private var fixNumbers: [String: Int] = [:]

  init(_ report: Report, reasons: [[String?]: String] = [:]) {
    self.report = report
    shared = SharedValues(report)
    self.reasons = reasons
  }

  mutating func detail(_ issues: [ReportIssue], withFixes: Bool, limit: Int = 25, on page: inout TerminalPage)
  {
    let room = issues.count > Self.fewIssues ? 3 : 8
    page.list(issues, limit: limit, indent: 0) { page, issue in
      page.line()
      page.line((issue.severity.rawValue.uppercased(), issue.severity.ink), ("  \(issue.title)", .bold))
      page.line(indent: Self.indent, (owner(of: issue), .dim), (issue.path, .plain))
      let last = page.lineCount + room
      var left = issue.notable[...]
      while page.lineCount < last, let finding = left.popFirst() { show(finding, of: issue, on: &page) }
      if !left.isEmpty { page.more(left.count, indent: Self.indent) }
      if withFixes { advise(issue.fix, on: &page) }
    }
  }

  /// One line for each.
  func summarize(_ issues: [ReportIssue], on page: inout TerminalPage) {
    page.list(issues, limit: 10, indent: Self.indent, isAllInHTML: !issues.allSatisfy(\.isTheSystems)) {
      page, issue in
      page.line(
        indent: Self.indent, (issue.severity.rawValue.padded(to: 9), issue.severity.ink),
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
      ("  \(finding.place(within: issue))", .plain), (remarks.isEmpty ? "" : "  (\(remarks))", .dim))
    page.list(finding.occurrences.compactMap(\.value).uniqued(), limit: 3, indent: Self.indent + 4) {
      $0.line(indent: Self.indent + 4, ("= ", .dim), ($1, .magenta))
    }
    for note in [reasons[finding.key], finding.accepted?.summary, finding.noteRemark] {
      page.paragraph(note ?? "", indent: Self.indent + 4, ink: .dim)
    }
  }

  private mutating func advise(_ fix: String, on page: inout TerminalPage) {
    if let number = fixNumbers[fix] {
      page.line(indent: Self.indent, ("See fix \(number) above.", .cyan))
    } else {
      fixNumbers[fix] = fixNumbers.count + 1
      page.paragraph(fix, indent: Self.indent, label: "Fix \(fixNumbers.count): ")
    }
  }
}

extension Severity {
  var ink: TerminalPage.Ink {
    switch self {
    case .critical: .magenta
    case .high: .red
    case .medium: .yellow
    default: .cyan
    }
  }
}
