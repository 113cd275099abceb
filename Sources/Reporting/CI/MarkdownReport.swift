import ResidueModel

/// A diff as a pull request comment. It never holds a value, and its lists are capped to keep it short.
package enum MarkdownReport {
  private static let longestList: Int = 20
  private static let mostPlaces: Int = 5
  /// GitHub takes 65,536 characters in a comment, and a diff has ten lists, of which two have fixes.
  private static let longestText: (ofIssues: Int, ofOthers: Int) = (14_000, 3500)
  private static let longestCode: Int = 200

  package static func render(_ diff: ReportDiff) -> String {
    let verdict = Verdict(diff)
    var blocks = [
      "## residue \(verdict.outcome.rawValue): \(verdict.headline)",
      "\(code(diff.old.sourceNames)) → \(code(diff.new.sourceNames)): \(diff.retest?.tally ?? diff.tally)",
      verdict.detail,
    ]
    if let retest = diff.retest { blocks += [cover(of: diff.new)] + self.blocks(of: retest, in: diff.old) }
    let reasons = diff.reasons
    func items(_ status: Change.Status) -> [String] {
      diff.issues(that: [status]).map { issue in
        item(issue, in: diff.new, withFix: status.isWorse) { reasons[$0.key] }
      }
    }
    for status in Change.Status.allCases where diff.retest == nil ? status != .unchanged : status.isWorse {
      blocks += section(status.rawValue.withInitialCapital, items(status), hasFixes: status.isWorse)
    }
    blocks += section(Reviews(diff))
    blocks += section("Newly could not read", diff.newGaps.map(item))
    blocks += folded("Newly stored", diff.newlyStored.map(item))
    blocks += folded("Unchanged", diff.retest == nil ? items(.unchanged) : [])
    blocks += folded("Could not read, as before", diff.knownGaps.map(item))
    blocks += folded("Notes", (diff.retest == nil ? diff.notes : diff.detailedNotes.forClient).map(prose))
    return blocks.filter { !$0.isEmpty }.joined(separator: "\n\n") + "\n"
  }

  private static func item(_ issue: ReportIssue, in report: Report, withFix: Bool, note: (Finding) -> String?)
    -> String
  {
    let app = issue.app.map { "\(code(report.label(ofApp: $0))) · " } ?? ""
    let head = ["**\(issue.severity.rawValue)** \(prose(issue.title))", app + code(issue.path)]
    let proof = issue.proofs.prefix(1).flatMap(\.excerpt).map { code(String($0.drop { $0 == " " })) }
    let fix =
      !withFix
      ? []
      : ["**Impact:** \(prose(issue.impact))"] + (proof.isEmpty ? [] : ["**Proof:**"] + proof)
        + [
          "**Fix:** \(prose(issue.fix))",
          "**References:** \(prose(issue.references.joined(separator: ", ")))",
        ]
    let places = issue.findings.prefix(mostPlaces).map { item($0, within: issue, note: note($0)) }
    return (head + fix).joined(separator: "  \n  ")
      + (places + more(issue.findings.count - mostPlaces)).map { "\n  - \($0)" }.joined()
  }

  private static func item(_ finding: Finding, within issue: ReportIssue? = nil, note: String?) -> String {
    let place = issue.map(finding.place(within:)) ?? finding.place
    let notes = finding.remarks + [note, finding.accepted?.summary].compactMap { $0 }
    let parts = [prose(finding.heading), place.isEmpty ? "" : code(place), code(finding.fingerprint)]
    return (parts + notes.map(prose)).filter { !$0.isEmpty }.joined(separator: " · ")
  }

  private static func item(_ gap: Gap) -> String { "\(code(gap.place)): \(prose(gap.reason))" }

  private static func item(_ stored: StoredItem) -> String {
    "\(prose(stored.kind)) \(stored.name.map { "\(code($0)) in " } ?? "")\(code(stored.path))"
  }

  private static func section(_ title: String, _ items: [String], hasFixes: Bool = false) -> [String] {
    items.isEmpty ? [] : ["### \(title) (\(grouped(items.count)))", list(items, hasFixes: hasFixes)]
  }

  private static func section(_ reviews: Reviews) -> [String] {
    guard let first = reviews.findings.first else { return [] }
    let items = reviews.findings.map {
      let app = $0.app.map { "\(code($0)) · " } ?? ""
      return "\(prose(Reviews.subject(of: $0))) · \(app)\(code($0.place)) · \(code(Reviews.command(for: $0)))"
    }
    return section("To review", items) + ["\(Reviews.advice) \(code(Reviews.entry(for: first)))"]
  }

  private static func folded(_ title: String, _ items: [String]) -> [String] {
    items.isEmpty
      ? [] : ["<details><summary>\(title) (\(grouped(items.count)))</summary>", list(items), "</details>"]
  }

  private static func list(_ items: [String], hasFixes: Bool = false) -> String {
    var room = hasFixes ? longestText.ofIssues : longestText.ofOthers
    let shown = items.prefix(longestList).prefix { item in
      defer { room -= item.count }
      return room > 0
    }
    return (shown + more(items.count - shown.count)).map { "- \($0)" }.joined(separator: "\n")
  }

  private static func more(_ count: Int) -> [String] {
    count > 0 ? ["… and \(grouped(count)) more; `--html` or `--json` lists all"] : []
  }

  /// A code span, in which nothing is markup, a link or a mention. A long one is cut.
  static func code(_ text: String) -> String {
    let visible = text.withVisibleControls.unicodeScalars
    let shown = String(visible.prefix(longestCode)) + (visible.count > longestCode ? "…" : "")
    return ("\(code: shown)" as MarkdownText).source
  }

  static func prose(_ text: String) -> String { ("\(text)" as MarkdownText).source }
}
