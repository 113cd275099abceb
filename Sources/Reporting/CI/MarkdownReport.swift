import ResidueModel

/// Renders a diff as a pull request comment, or a retest as a document for the client. The text never
/// contains a found value, and a comment's lists are shortened to fit GitHub's size limit.
package enum MarkdownReport {
  private static let longestList: Int = 20
  private static let mostFindings: Int = 5
  /// The characters allowed for each list. GitHub limits a comment to 65,536 characters, and a diff has up to
  /// thirteen lists, two of which include fixes and get the larger allowance.
  private static let longestText: (ofIssues: Int, ofOthers: Int) = (12_000, 2500)
  private static let longestCode: Int = 200

  package static func render(_ diff: ReportDiff) -> String {
    let verdict = Verdict(diff)
    let sides = "\(code(diff.old.sourceNames)) → \(code(diff.new.sourceNames))"
    var blocks: [String]
    if let retest = diff.retest {
      blocks = [
        "## residue \(verdict.outcome.rawValue): \(verdict.headline)", "\(sides): \(retest.tally)",
        prose(verdict.detail),
      ]
      blocks += [MarkdownText.cover(of: diff.new).source] + self.blocks(of: retest, in: diff.old)
    } else {
      blocks = ["## residue \(verdict.outcome.rawValue): \(whatChanged(in: diff))"]
      blocks += [
        prose([verdict.headline + ".", verdict.detail].filter { !$0.isEmpty }.joined(separator: " ")), sides,
      ]
    }
    let worse = diff.changes.filter(\.status.isWorse)
    let blocking = worse.filter(diff.blocks)
    blocks += changeSection("New", blocking.filter { $0.status == .new }, of: diff, withFixes: true)
    blocks += changeSection("Grew", blocking.filter { $0.status == .grew }, of: diff, withFixes: true)
    blocks += acceptance(of: blocking.filter { !$0.finding.needsReview }, in: diff)
    blocks += changeSection(
      "New or grown, but not failing the run", worse.filter { !diff.blocks($0) }, of: diff)
    for status in [FindingChange.Status.unverified, .fixed, .moved] where diff.retest == nil {
      blocks += changeSection(status.rawValue.withInitialCapital, diff.changes(withStatus: status), of: diff)
    }
    blocks.append(diff.nextStep.map(prose) ?? "")
    blocks += reviewSection(Reviews(diff))
    blocks += section("Could not read, new in this run", diff.newGaps.map(item))
    blocks += folded("Newly stored", diff.newlyStored.map(item))
    let unchanged = diff.retest == nil ? diff.changes(withStatus: .unchanged) : []
    blocks += folded(
      "Unchanged, and known from the baseline", items(for: unchanged, of: diff), count: unchanged.count)
    blocks += folded("Could not read, as before", diff.knownGaps.map(item))
    blocks += folded("Notes", (diff.retest == nil ? diff.notes : diff.detailedNotes.forClient).map(prose))
    return blocks.filter { !$0.isEmpty }.joined(separator: "\n\n") + "\n"
  }

  /// Returns the heading's summary, such as `2 new findings, 1 fixed`. Like all numbers in the comment, these
  /// count findings and not issues.
  private static func whatChanged(in diff: ReportDiff) -> String {
    let counts = FindingChange.Status.allCases.filter { $0 != .unchanged }.map {
      ($0, diff.changes(withStatus: $0).count)
    }
    let phrases = counts.filter { $1 > 0 }.enumerated().map { position, entry in
      let (status, count) = entry
      guard position == 0 else { return "\(grouped(count)) \(status.rawValue)" }
      return status == .grew || status == .moved
        ? "\(counted(count, "finding")) \(status.rawValue)" : counted(count, "\(status.rawValue) finding")
    }
    return phrases.isEmpty ? "no finding has changed" : phrases.joined(separator: ", ")
  }

  private static func changeSection(
    _ title: String, _ changes: [FindingChange], of diff: ReportDiff, withFixes: Bool = false
  ) -> [String] {
    guard !changes.isEmpty else { return [] }
    let items = items(for: changes, of: diff, withFixes: withFixes)
    return ["### \(title) (\(grouped(changes.count)))", list(items, hasFixes: withFixes)]
  }

  /// Returns one list item for each issue, with the issue's findings nested below it.
  private static func items(for changes: [FindingChange], of diff: ReportDiff, withFixes: Bool = false) -> [(
    text: String, count: Int
  )] {
    let notes = Dictionary(
      changes.map { ($0.finding.key, [$0.reason, diff.reasonForPassing(for: $0)].compactMap(\.self)) }
    ) { $0 + $1 }
    return ReportIssue.all(of: changes.map(\.finding), in: diff.new).map { issue in
      (
        issueItem(issue, in: diff.new, withFix: withFixes) { notes[$0.key]?.joined(separator: " ") },
        issue.findings.count
      )
    }
  }

  private static func acceptance(of changes: [FindingChange], in diff: ReportDiff) -> [String] {
    let all = changes.prefix(longestList).flatMap(\.finding.acceptedEntries).uniqued()
    let entries = fitting(all, in: longestText.ofOthers)
    guard !entries.isEmpty else { return [] }
    return [
      "<details><summary>If the team accepts this risk</summary>",
      "Add these entries to `accepted` in `residue.json`, and write the reason in each."
        + (changes.contains { $0.finding.occurrences.first?.statement != nil }
          ? " An entry for a log also covers later statements with the same value." : ""),
      MarkdownText.block(entries.dropLast().map { $0 + "," } + entries.suffix(1)).source, "</details>",
    ]
  }

  private static func issueItem(
    _ issue: ReportIssue, in report: Report, withFix: Bool, note: (Finding) -> String?
  )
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
    let findings = issue.findings.prefix(mostFindings).map { findingItem($0, within: issue, note: note($0)) }
    return (head + fix).joined(separator: "  \n  ")
      + (findings + more(issue.findings.count - mostFindings)).map { "\n  - \($0)" }.joined()
  }

  private static func findingItem(_ finding: Finding, within issue: ReportIssue, note: String?) -> String {
    let location = finding.relativeLocation(within: issue)
    let notes = finding.remarks + [note, finding.accepted?.summary].compactMap { $0 }
    let parts = [prose(finding.heading), location.isEmpty ? "" : code(location), code(finding.fingerprint)]
    return (parts + notes.map(prose)).filter { !$0.isEmpty }.joined(separator: " · ")
  }

  private static func item(_ gap: Gap) -> String { "\(code(gap.fullPath)): \(prose(gap.reason))" }

  private static func item(_ stored: StoredItem) -> String {
    "\(prose(stored.kind)) \(stored.name.map { "\(code($0)) in " } ?? "")\(code(stored.path))"
  }

  private static func section(_ title: String, _ items: [String]) -> [String] {
    items.isEmpty ? [] : ["### \(title) (\(grouped(items.count)))", list(items.map { ($0, 1) })]
  }

  private static func reviewSection(_ reviews: Reviews) -> [String] {
    guard let first = reviews.findings.first else { return [] }
    let items = reviews.findings.map {
      let app = $0.app.map { "\(code($0)) · " } ?? ""
      return
        "\(prose(Reviews.subject(of: $0))) · \(app)\(code($0.fullLocation)) · \(code(Reviews.command(for: $0)))"
    }
    return section("To review", items) + ["\(Reviews.advice) \(code(Reviews.entry(for: first)))"]
  }

  private static func folded(_ title: String, _ items: [String]) -> [String] {
    folded(title, items.map { ($0, 1) }, count: items.count)
  }

  private static func folded(_ title: String, _ items: [(text: String, count: Int)], count: Int) -> [String] {
    items.isEmpty
      ? [] : ["<details><summary>\(title) (\(grouped(count)))</summary>", list(items), "</details>"]
  }

  /// Returns a bulleted list of the items that fit, and counts the rest. An item's `count` is the number of
  /// findings that it covers.
  private static func list(_ items: [(text: String, count: Int)], hasFixes: Bool = false) -> String {
    let shown = fitting(items.map(\.text), in: hasFixes ? longestText.ofIssues : longestText.ofOthers)
    let rest = items.dropFirst(shown.count).map(\.count).saturatingSum
    return (shown + more(rest)).map { "- \($0)" }.joined(separator: "\n")
  }

  private static func fitting(_ items: [String], in characters: Int) -> [String] {
    var room = characters
    return Array(
      items.prefix(longestList).prefix { item in
        defer { room -= item.count }
        return room > 0
      })
  }

  private static func more(_ count: Int) -> [String] {
    count > 0 ? ["… and \(grouped(count)) more; `--html` or `--json` lists all"] : []
  }

  /// Returns text as a code span, in which GitHub interprets no markup, links or mentions. Long text is
  /// truncated.
  static func code(_ text: String) -> String {
    let visible = text.withVisibleControls.unicodeScalars
    let shown = String(visible.prefix(longestCode)) + (visible.count > longestCode ? "…" : "")
    return ("\(code: shown)" as MarkdownText).source
  }

  static func prose(_ text: String) -> String { ("\(text)" as MarkdownText).source }
}
