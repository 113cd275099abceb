import ResidueModel

/// The Markdown for a retest. A retest goes to the client, so unlike a pull request comment it lists every
/// issue.
extension MarkdownReport {
  private static let mostProofs: Int = 3

  static func blocks(of retest: Retest, in old: Report) -> [String] {
    guard !retest.issues.isEmpty else { return ["The first report has no issues."] }
    let rows = retest.issues.map {
      "| \(prose($0.heading)) | \($0.old.severity.rawValue) | \($0.stateInWords) |"
    }
    let table = (["| Issue | Severity | State |", "|--------|--|--|"] + rows).joined(separator: "\n")
    return [table] + retest.issues.flatMap { describe($0, in: old) }
  }

  private static func describe(_ issue: Retest.Issue, in old: Report) -> [String] {
    let facts = [
      "**\(issue.stateInWords.withInitialCapital)**", issue.old.severity.rawValue,
      issue.old.app.map { code(old.label(ofApp: $0)) }, code(issue.old.path),
    ]
    var blocks = ["### \(prose(issue.heading))", facts.compactMap(\.self).joined(separator: " · ")]
    let proofs = issue.proofs(upTo: mostProofs)
    for result in proofs {
      blocks += [
        "#### \(prose(result.before.subject ?? result.before.heading)): \(result.state.words)", "Before:",
      ]
      blocks += [fenced(result.before), "After: \(prose(result.remark))", result.after.map(fenced) ?? ""]
    }
    if issue.findings.count > proofs.count {
      blocks.append(
        "This issue has \(counted(issue.findings.count - proofs.count, "more finding")); `--json` lists all.")
    }
    if issue.state.isStillThere, !issue.old.isAccepted { blocks.append("**Fix:** \(prose(issue.old.fix))") }
    return blocks
  }

  /// Returns a fenced code block with the finding's location and its redacted excerpt.
  private static func fenced(_ finding: Finding) -> String {
    MarkdownText.block([finding.fullLocation] + finding.excerpt).source
  }
}
