import ResidueModel

/// A retest goes to the client, so unlike a comment it lists every issue.
extension MarkdownReport {
  private static let mostProofs: Int = 3

  /// The engagement's details and the command, as a list.
  static func cover(of report: Report) -> String {
    let details = (report.engagement ?? []).map { "- \(prose($0.label)): \(prose($0.text))" }
    return (details + (report.command.map { ["- Command: \(code($0))"] } ?? [])).joined(separator: "\n")
  }

  static func blocks(of retest: Retest, in old: Report) -> [String] {
    guard !retest.issues.isEmpty else { return ["The first report has no issues."] }
    let rows = retest.issues.map {
      "| \(prose($0.heading)) | \($0.old.severity.rawValue) | \($0.stateInWords) |"
    }
    let table = (["| Issue | Severity | State |", "|--------|--|--|"] + rows).joined(separator: "\n")
    return [table] + retest.issues.flatMap { blocks(of: $0, in: old) }
  }

  private static func blocks(of issue: Retest.Issue, in old: Report) -> [String] {
    let facts = [
      "**\(issue.stateInWords.withInitialCapital)**", issue.old.severity.rawValue,
      issue.old.app.map { code(old.label(ofApp: $0)) }, code(issue.old.path),
    ]
    var blocks = ["### \(prose(issue.heading))", facts.compactMap(\.self).joined(separator: " · ")]
    let proofs = issue.proofs(upTo: mostProofs)
    for fate in proofs {
      blocks += ["#### \(prose(fate.before.subject ?? fate.before.heading)): \(fate.state.words)", "Before:"]
      blocks += [fenced(fate.before), "After: \(prose(fate.remark))", fate.after.map(fenced) ?? ""]
    }
    if issue.fates.count > proofs.count {
      blocks.append(
        "This issue has \(counted(issue.fates.count - proofs.count, "more finding")); `--json` lists all.")
    }
    if issue.state.isStillThere, !issue.old.isAccepted { blocks.append("**Fix:** \(prose(issue.old.fix))") }
    return blocks
  }

  /// The finding's place and its redacted excerpt, behind a fence that nothing in them can close.
  private static func fenced(_ finding: Finding) -> String {
    MarkdownText.block([finding.place] + finding.excerpt).source
  }
}
