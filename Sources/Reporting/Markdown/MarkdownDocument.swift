import ResidueModel

/// Renders a whole report as one Markdown file, which pandoc can convert to Word. Found values are never
/// shown, even with `--reveal`. Lists are shortened only in a report of more than ``AppSummary/fewApps``
/// apps. For a diff, see ``MarkdownReport``.
package struct MarkdownDocument {
  /// In a report of many apps, the number of issues that are described in full and of items in each list.
  private static let limitsForManyApps: (issues: Int, items: Int) = (10, 100)

  private let report: Report
  private let issues: [ReportIssue]
  private let shared: SharedValues
  private let apps: [AppSummary]
  private let hasManyApps: Bool

  package static func render(_ report: Report) -> String {
    MarkdownText(joining: MarkdownDocument(report.withoutFalseAlarms).blocks, separator: "\n\n").source + "\n"
  }

  private init(_ report: Report) {
    self.report = report
    issues = report.openIssues
    shared = SharedValues(report)
    apps = AppSummary.all(in: report, issues: issues)
    hasManyApps = apps.count(where: \.isApp) > AppSummary.fewApps
  }

  /// The document's headings, paragraphs and lists in order. Empty sections are left out.
  private var blocks: [MarkdownText] {
    let sections: [(title: String, content: [MarkdownText])] = [
      ("Summary", summary),
      ("Issues", descriptions),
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
    [
      "# \(report.title ?? report.sourceNames)", "What the app left on disk · \(report.extentAndDate)",
      .cover(of: report),
    ]
  }

  /// Returns a list of `items`. In a report of many apps, the list is shortened and ends with a count of the
  /// omitted items.
  private func list(_ items: [MarkdownText], of noun: String, isNumbered: Bool = false) -> MarkdownText {
    let limit = hasManyApps ? Self.limitsForManyApps.items : .max
    let rest = restInJSON(of: items.count, noun, after: limit)
    return MarkdownText(
      joining: [.list(Array(items.prefix(limit)), isNumbered: isNumbered), "\(rest)"], separator: "\n\n")
  }

  private var summary: [MarkdownText] {
    let verdict = Verdict(report)
    // The list of apps is never shortened. Other lists refer the reader to the JSON report for the rest, but
    // that has no verdict for each app.
    let rows: [MarkdownText] = apps.map { "**\($0.verdict.outcome.rawValue)** \($0.name): \($0.tally)" }
    let titles: [MarkdownText] = issues.map {
      "**\($0.severity.rawValue)** \($0.title)\(apps.isEmpty ? "" : " · " + report.label(ofApp: $0.app))"
    }
    return [
      "**\(verdict.outcome.rawValue.uppercased()): \(verdict.headline).** \(verdict.detail)", .list(rows),
      list(titles, of: "issue", isNumbered: true),
      .list(([report.canaryRemark] + report.caveats.forClient).map { "\($0)" }),
    ]
  }

  private var descriptions: [MarkdownText] {
    let described = issues.prefix(hasManyApps ? Self.limitsForManyApps.issues : .max)
    let rest = restInJSON(of: issues.count, "issue", after: described.count)
    return described.enumerated().flatMap { describe($1, number: $0 + 1) }
      + (rest.isEmpty ? [] : ["\(rest) A scan with `--app` describes every issue of that app."])
  }

  private func describe(_ issue: ReportIssue, number: Int) -> [MarkdownText] {
    let steps: [MarkdownText] =
      issue.reproduction.map { "\($0)" } + ["Or print the record with \(code: issue.command)."]
    let proofs: [MarkdownText] = issue.proofs.map { .block([$0.fullLocation] + $0.excerpt) }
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
      [
        "#### Findings",
        list(issue.findings.map { item($0, at: $0.relativeLocation(within: issue)) }, of: "finding"),
      ],
      advice.isEmpty ? [] : ["#### The fix in detail", .list(advice.map { "\($0)" })],
      issue.references.isEmpty ? [] : ["**References:** \(references)"],
    ]
    return parts.flatMap(\.self)
  }

  private func item(_ finding: Finding, at location: String) -> MarkdownText {
    let remarks =
      finding.remarks
      + [shared.remark(on: finding), finding.accepted?.summary, finding.noteRemark].compactMap(\.self)
    let parts: [MarkdownText] = [
      "**\(finding.severity.rawValue)** \(finding.heading)", location.isEmpty ? "" : "\(code: location)",
      "\(code: finding.fingerprint)",
    ]
    return MarkdownText(joining: parts + remarks.map { "\($0)" }, separator: " · ")
  }

  private var reviews: [MarkdownText] {
    let findings = Reviews(report).findings
    guard let first = findings.first else { return [] }
    let items: [MarkdownText] = findings.map {
      "\(Reviews.subject(of: $0)) · \(report.label(ofApp: $0.app)) · \(code: $0.fullLocation) · \(code: Reviews.command(for: $0))"
    }
    return [
      "\(Reviews.introduction)", list(items, of: "finding"),
      "\(Reviews.advice) \(code: Reviews.entry(for: first))",
    ]
  }

  private var accepted: [MarkdownText] {
    let items: [MarkdownText] = report.findings.filter { $0.accepted != nil }.map {
      "\(item($0, at: $0.fullLocation)) · \(report.label(ofApp: $0.app))"
    }
    return items.isEmpty ? [] : [list(items, of: "finding")]
  }

  private var inventory: [MarkdownText] {
    let containers = InventoryEntry.all(in: report).groups(by: \.app)
    guard !hasManyApps || containers.isEmpty else {
      let items: [MarkdownText] = containers.map {
        "\(report.label(ofApp: $0[0].app)): \($0.map(\.kind).uniqued().joined(separator: ", "))"
      }
      return ["The JSON report has the stores and counts behind each line.", list(items, of: "container")]
    }
    return containers.flatMap { entries -> [MarkdownText] in
      let items: [MarkdownText] = entries.groups(by: \.kind).joined().map { entry in
        let backup = entry.backup.wording.map { " · \($0)" } ?? ""
        return "\(entry.kind.withInitialCapital): \(grouped(entry.count)) in \(code: entry.path)\(backup)"
      }
      return ["### \(report.label(ofApp: entries[0].app))", .list(items)]
    }
  }

  /// The MASTG checklist, written as a list because its evidence is too long for a table on a printed page.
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
        finding.occurrences.map(\.path).uniqued().map { (file: [finding.app, $0], finding: finding) }
      }, by: \.file)
    let figures = pictures.flatMap { snapshot -> [MarkdownText] in
      let findings = (hits[[snapshot.app, snapshot.path]] ?? []).map(\.finding)
      guard let picture = snapshot.picture, picture.showsContent || !findings.isEmpty else { return [] }
      let name: MarkdownText = "\(report.label(ofApp: snapshot.app)) · \(code: snapshot.path)"
      let caption = MarkdownText(
        joining: [name] + findings.map(\.heading).uniqued().map { "\($0)" }, separator: " · ")
      // `--reveal` embeds snapshots in the report, but Markdown never shows a found value, so such a picture
      // is left out.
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
    let items: [MarkdownText] = AppSummary.gaps(of: report, by: apps).map {
      "\(code: $0.fullPath): \($0.reason)"
    }
    return items.isEmpty
      ? []
      : ["These could not be read in full, so any of them may contain a leak.", list(items, of: "location")]
  }
}
