import ResidueModel

/// A report or a diff as a pull request comment. It never holds a value, and its lists are capped to keep it short.
package enum MarkdownReport {
  private static let longestList: Int = 20
  private static let longestCode: Int = 200

  package static func render(_ report: Report) -> String {
    let verdict = Verdict(report)
    var blocks = [
      "## residue \(verdict.outcome.rawValue): \(verdict.headline)", code(report.sourceNames), verdict.detail,
    ]
    blocks += section(
      "Findings", report.findings.map { item(Change(finding: $0, status: .new, reason: nil)) })
    blocks += section("Could not read", report.coverage.gaps.map(item))
    blocks += folded("Notes", report.caveats.map(prose))
    return blocks.filter { !$0.isEmpty }.joined(separator: "\n\n") + "\n"
  }

  package static func render(_ diff: ReportDiff) -> String {
    let verdict = Verdict(diff)
    var blocks = [
      "## residue \(verdict.outcome.rawValue): \(verdict.headline)",
      "\(code(diff.old.sourceNames)) → \(code(diff.new.sourceNames)): \(diff.tally)", verdict.detail,
    ]
    for status in Change.Status.allCases where status != .unchanged {
      let title = status.rawValue.prefix(1).uppercased() + status.rawValue.dropFirst()
      blocks += section(title, diff.changes(that: status).map(item))
    }
    let fixes = diff.changes.filter(diff.fails).flatMap(\.finding.fix).uniqued()
    blocks += section("How to fix", fixes.map(prose), isCounted: false)
    blocks += section("Newly could not read", diff.newGaps.map(item))
    blocks += folded("Newly stored", diff.newlyStored.map(item))
    blocks += folded("Unchanged", diff.changes(that: .unchanged).map(item))
    blocks += folded("Could not read, as before", diff.knownGaps.map(item))
    blocks += folded("Notes", diff.notes.map(prose))
    return blocks.filter { !$0.isEmpty }.joined(separator: "\n\n") + "\n"
  }

  private static func item(_ change: Change) -> String {
    let finding = change.finding
    let notes = [change.reason, finding.accepted?.summary].compactMap { $0 }.map(prose)
    return
      ([
        "**\(finding.severity.rawValue)** \(prose(finding.heading))\(finding.app.map { " · \(code($0))" } ?? "")",
        code(finding.place),
      ] + notes).joined(separator: "  \n  ")
  }

  private static func item(_ gap: Gap) -> String { "\(code(gap.place)): \(prose(gap.reason))" }

  private static func item(_ stored: StoredItem) -> String {
    "\(prose(stored.kind)) \(stored.name.map { "\(code($0)) in " } ?? "")\(code(stored.path))"
  }

  private static func section(_ title: String, _ items: [String], isCounted: Bool = true) -> [String] {
    items.isEmpty ? [] : ["### \(title)\(isCounted ? " (\(grouped(items.count)))" : "")", list(items)]
  }

  private static func folded(_ title: String, _ items: [String]) -> [String] {
    items.isEmpty
      ? [] : ["<details><summary>\(title) (\(grouped(items.count)))</summary>", list(items), "</details>"]
  }

  private static func list(_ items: [String]) -> String {
    let rest = items.count - longestList
    let more = rest > 0 ? ["… and \(grouped(rest)) more; `--html` or `--json` lists all"] : []
    return (items.prefix(longestList) + more).map { "- \($0)" }.joined(separator: "\n")
  }

  /// A code span, in which nothing is markup, a link or a mention.
  private static func code(_ text: String) -> String {
    let visible = text.withVisibleControls.unicodeScalars
    let shown = String(visible.prefix(longestCode)) + (visible.count > longestCode ? "…" : "")
    let longestRun = shown.utf8.split { !$0.is("`") }.map(\.count).max() ?? 0
    let fence = String(repeating: "`", count: longestRun + 1)
    let space = longestRun > 0 || shown.isEmpty ? " " : ""
    return fence + space + shown + space + fence
  }

  private static func prose(_ text: String) -> String {
    text.withVisibleControls.unicodeScalars.reduce(into: "") { output, scalar in
      if "\\`*_[]<>&~|#@$!".unicodeScalars.contains(scalar) { output += "\\" }
      output.unicodeScalars.append(scalar)
    }
  }
}
