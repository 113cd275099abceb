import ResidueModel

/// The page's section for the ``Checklist``.
struct TestResults {
  private static let tones: [TestOutcome: String] = [.failed: "failed", .review: "low", .passed: "passed"]

  private let checklist: Checklist

  init(_ report: Report, issues: [ReportIssue]? = nil) { checklist = Checklist(report, issues: issues) }

  var section: PageSection {
    let rows: [Markup] = checklist.entries.map { entry in
      // The number alone keeps the column narrow, and the heading has the rest of the id.
      let number = String(entry.id.split(separator: "-").last ?? "")
      let link: Markup =
        referenceURL(entry.id).map { "<a href=\"\($0)\" aria-label=\"\(entry.id)\">\(number)</a>" }
        ?? "\(number)"
      // A long path may break after any slash.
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
