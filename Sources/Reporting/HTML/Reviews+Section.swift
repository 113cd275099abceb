import ResidueModel

extension Reviews {
  /// The most rows in the table of reviews. The rest appear only in the list of findings.
  private static let mostRows: Int = 100

  func section(of list: FindingList) -> PageSection? {
    guard let first = findings.first else { return nil }
    let rows: [Markup] = findings.prefix(Self.mostRows).map { finding in
      """
      <th scope="row"><a href="#\(list.anchor(of: finding))">\(Self.subject(of: finding))</a>\
      \(Self.reason(for: finding).map { "<small>\($0)</small>" as Markup })<small><code>\(Self.command(for: finding))</code></small></th>\
      <td><code>\(finding.fullLocation)</code><small>\(list.report.label(ofApp: finding.app))</small></td>
      """
    }
    let rest: Markup = "<p>\(grouped(findings.count - rows.count)) more are in the list of findings.</p>"
    let body: Markup = """
      <p class="muted">\(Self.introduction)</p>
      <p>\(Self.advice) <code>\(Self.entry(for: first))</code></p>
      \(.table("Findings to review", style: "inventory", columns: ["Finding, and the command that shows it", "Where"], rows: rows))
      \(findings.count > rows.count ? rest : nil)
      """
    return PageSection(id: "review", title: "To review", body: body)
  }
}
