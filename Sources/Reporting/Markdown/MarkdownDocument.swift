import ResidueModel

/// A whole report as one Markdown file, which pandoc turns into a Word file. No list is cut short, and no found value is
/// shown, even if the report reveals them. A comparison with a baseline is a ``MarkdownReport`` instead.
package struct MarkdownDocument {
  private let report: Report
  private let issues: [ReportIssue]
  private let shared: SharedValues

  package static func render(_ report: Report) -> String {
    MarkdownText(joining: MarkdownDocument(report.withoutFalseAlarms).blocks, separator: "\n\n").source + "\n"
  }

  private init(_ report: Report) {
    self.report = report
    issues = report.openIssues
    shared = SharedValues(report)
  }

  /// The sections in their order. One without content is left out.
  private var blocks: [MarkdownText] {
    let sections: [(title: String, content: [MarkdownText])] = [
      ("Summary", summary),
      ("Issues", issues.enumerated().flatMap { describe($1, number: $0 + 1) }),
      ("To review", reviews),
      ("Accepted risks", accepted),
      ("Data inventory", inventory),
      ("MASTG checklist", checklist),
      ("Snapshots", snapshots),
      ("Not read", gaps),
      ("Scope", [.list(report.scope.map { "**\($0):** \($1)" })]),
    ]
    return cover + sections.filter { !$0.content.isEmpty }.flatMap { ["## \($0.title)"] + $0.content }
  }

  private var cover: [MarkdownText] {
    let lines: [MarkdownText] = (report.engagement ?? []).map { "**\($0.label):** \($0.text)" }
    let command: [MarkdownText] = report.command.map { ["**Command:** \(code: $0)"] } ?? []
    return [
      "# \(report.title ?? report.sourceNames)", "What the app left on disk · \(report.extentAndDate)",
      .list(lines + command),
    ]
  }

  private var summary: [MarkdownText] {
    let verdict = Verdict(report)
    let titles: [MarkdownText] = issues.map { "**\($0.severity.rawValue)** \($0.title)" }
    return [
      "**\(verdict.outcome.rawValue.uppercased()): \(verdict.headline).** \(verdict.detail)",
      .list(titles, isNumbered: true),
      .list(([report.canaryRemark] + report.caveats.forClient).map { "\($0)" }),
    ]
  }

  private func describe(_ issue: ReportIssue, number: Int) -> [MarkdownText] {
    let steps: [MarkdownText] =
      issue.reproduction.map { "\($0)" } + ["Or print the record with \(code: issue.command)."]
    let proofs: [MarkdownText] = issue.proofs.map { .block([$0.place] + $0.excerpt) }
    let references = MarkdownText(joining: issue.references.map(MarkdownText.reference), separator: ", ")
    let advice = issue.fixes.joined(separator: " ") == issue.fix ? [] : issue.fixes
    let parts: [[MarkdownText]] = [
      [
        "### \(number). \(issue.title)",
        "**Severity:** \(issue.severity.rawValue) · \(report.label(ofApp: issue.app)) · \(code: issue.path)",
        "**Impact:** \(issue.impact)", "**Who could read it:** \(issue.exposure)", "**Fix:** \(issue.fix)",
      ],
      issue.notes.map { "**Tester's note:** \($0)" },
      ["#### How to reproduce it", .list(steps, isNumbered: true)],
      proofs.isEmpty ? [] : ["#### Proof"] + proofs,
      ["#### Findings", .list(issue.findings.map { item($0, at: $0.place(within: issue)) })],
      advice.isEmpty ? [] : ["#### The fix in detail", .list(advice.map { "\($0)" })],
      issue.references.isEmpty ? [] : ["**References:** \(references)"],
    ]
    return parts.flatMap(\.self)
  }

  private func item(_ finding: Finding, at place: String) -> MarkdownText {
    let remarks =
      finding.remarks
      + [shared.remark(on: finding), finding.accepted?.summary, finding.noteRemark].compactMap(\.self)
    let parts: [MarkdownText] = [
      "**\(finding.severity.rawValue)** \(finding.heading)", place.isEmpty ? "" : "\(code: place)",
      "\(code: finding.fingerprint)",
    ]
    return MarkdownText(joining: parts + remarks.map { "\($0)" }, separator: " · ")
  }

  private var reviews: [MarkdownText] {
    let findings = Reviews(report).findings
    guard let first = findings.first else { return [] }
    let items: [MarkdownText] = findings.map {
      "\(Reviews.subject(of: $0)) · \(report.label(ofApp: $0.app)) · \(code: $0.place) · \(code: Reviews.command(for: $0))"
    }
    return [
      "\(Reviews.introduction)", .list(items), "\(Reviews.advice) \(code: Reviews.entry(for: first))",
    ]
  }

  private var accepted: [MarkdownText] {
    let items: [MarkdownText] = report.findings.filter { $0.accepted != nil }.map {
      "\(item($0, at: $0.place)) · \(report.label(ofApp: $0.app))"
    }
    return items.isEmpty ? [] : [.list(items)]
  }

  private var inventory: [MarkdownText] {
    InventoryEntry.all(in: report).groups(by: \.app).flatMap { entries -> [MarkdownText] in
      let items: [MarkdownText] = entries.groups(by: \.kind).joined().map { entry in
        let backup = entry.backup.wording.map { " · \($0)" } ?? ""
        return "\(entry.kind.withInitialCapital): \(grouped(entry.count)) in \(code: entry.path)\(backup)"
      }
      return ["### \(report.label(ofApp: entries[0].app))", .list(items)]
    }
  }

  /// A list suits a page better than a table would, since the evidence is long.
  private var checklist: [MarkdownText] {
    let items: [MarkdownText] = Checklist(report, issues: issues).rows.map {
      "**\($0[0]), \($0[1]): \($0[2]).** \($0[3])"
    }
    return ["\(Checklist.introduction)", .list(items)]
  }

  private var snapshots: [MarkdownText] {
    let pictures = report.artifacts.filter { $0.picture?.png != nil }
    guard !pictures.isEmpty else { return [] }
    let hits = Dictionary(
      grouping: report.findings.flatMap { finding in
        finding.occurrences.map(\.path).uniqued().map { (place: [finding.app, $0], finding: finding) }
      }, by: \.place)
    let figures = pictures.flatMap { snapshot -> [MarkdownText] in
      let findings = (hits[[snapshot.app, snapshot.path]] ?? []).map(\.finding)
      guard let picture = snapshot.picture, picture.showsContent || !findings.isEmpty else { return [] }
      let name: MarkdownText = "\(report.label(ofApp: snapshot.app)) · \(code: snapshot.path)"
      let caption = MarkdownText(
        joining: [name] + findings.map(\.heading).uniqued().map { "\($0)" }, separator: " · ")
      // `--reveal` puts pictures in the report without anyone having asked for them in this format.
      guard !report.options.reveal || findings.allSatisfy({ $0.ruleID == .unobscuredSnapshot }) else {
        return ["\(caption) · The picture is left out, since it shows a found value."]
      }
      return [caption, picture.png.flatMap { .picture($0, caption: "Snapshot") } ?? ""]
    }
    let warning: MarkdownText =
      "**Confidential.** These are pictures of the app's screens. Treat them like the evidence."
    return figures.isEmpty ? [] : [warning] + figures
  }

  private var gaps: [MarkdownText] {
    let items: [MarkdownText] = report.coverage.gaps.map { "\(code: $0.place): \($0.reason)" }
    return items.isEmpty ? [] : ["A leak may hide in any of these.", .list(items)]
  }
}
