import ResidueModel

/// The section of the HTML page that shows the MASTG ``Checklist``.
struct ChecklistTable {
  private static let tones: [TestOutcome: String] = [.failed: "failed", .review: "low", .passed: "passed"]

  private let checklist: Checklist

  init(_ report: Report, issues: [ReportIssue]? = nil) { checklist = Checklist(report, issues: issues) }

  var section: PageSection {
    let rows: [Markup] = checklist.entries.map { entry in
      // Only the test's number is shown, to keep the column narrow. The column heading has the `MASTG-TEST`
      // prefix.
      let number = String(entry.id.split(separator: "-").last ?? "")
      let link: Markup =
        referenceURL(entry.id).map { "<a href=\"\($0)\" aria-label=\"\(entry.id)\">\(number)</a>" }
        ?? "\(number)"
      // `<wbr>` lets a long path wrap after any slash.
      let evidence: [Markup] = entry.evidence.split(separator: "/", omittingEmptySubsequences: false)
        .enumerated()
        .map { $0 == 0 ? "\(String($1))" : "/<wbr>\(String($1))" }
      return """
        <th scope="row">\(entry.title)</th><td>\(link)</td>\
        <td>\(.badge(entry.result.label, tone: Self.tones[entry.result] ?? "none"))</td><td>\(each: evidence)</td>
        """
    }
    let columns = ["Test", "MASTG-TEST", "Result", "Evidence"]
    let body: Markup = """
      <p class="muted">\(Checklist.introduction)</p>
      \(.table("Results by MASTG test", style: "tests", columns: columns, rows: rows))
      """
    return PageSection(id: "mastg", title: "MASTG tests", body: body)
  }
}
