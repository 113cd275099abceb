import ResidueModel

/// The Findings section of the HTML page. The findings are embedded as data, and `report.js` draws them a
/// page at a time so that a long report stays fast.
struct FindingList {
  struct Entry {
    let finding: Finding
    /// The finding's change in a diff. Nil in the report of a single scan.
    let change: FindingChange?
    /// The URL fragment that links to the finding.
    let anchor: String
  }

  let entries: [Entry]
  /// The issues made of unaccepted findings. In a diff, only new and grown findings are included.
  let issues: [ReportIssue]
  /// The indices of the ``issues`` that have a finding in ``entries``. Only issues of iOS itself can be
  /// missing, because only their findings are limited in number.
  let listedIssues: Set<Int>
  /// The summary of each app. Empty in a diff and in a report of one app.
  let apps: [AppSummary]
  let shared: SharedValues
  let report: Report
  private let appNames: [String?: String]
  /// The URL fragment of each finding, keyed by ``Finding/key``.
  private let anchors: [[String?]: String]
  /// The number of each finding's issue, starting at 1, keyed by ``Finding/key``.
  private let issueNumbers: [[String?]: Int]

  /// Lists a report's findings by app, starting with the worst app. Findings outside any app come last.
  init(_ report: Report) {
    let issues = report.openIssues
    let apps = AppSummary.all(in: report, issues: issues)
    func ordered(_ findings: [Finding], limit: Int) -> [Finding] {
      let groups = findings.sorted(byKey: FindingRank.init).prefix(limit).groups(by: \.app)
      return (groups.filter { $0[0].app != nil } + groups.filter { $0[0].app == nil }).flatMap(\.self)
    }
    let findings =
      apps.isEmpty
      ? ordered(report.findings, limit: .max)
      : apps.flatMap { ordered($0.report.findings, limit: $0.mostRows) }
    self.init(findings.map { ($0, nil) }, issues: issues, apps: apps, of: report)
  }

  init(_ diff: ReportDiff) {
    let changes = diff.changes.filter { !$0.finding.isFalseAlarm }
    let open = changes.filter { $0.finding.accepted == nil && $0.status.isWorse }.map(\.finding)
    self.init(
      changes.map { ($0.finding, $0) }, issues: ReportIssue.all(of: open, in: diff.new), apps: [],
      of: diff.new)
  }

  private init(
    _ findings: [(Finding, FindingChange?)], issues: [ReportIssue], apps: [AppSummary], of report: Report
  ) {
    self.report = report
    self.issues = issues
    self.apps = apps
    var uses: [String: Int] = [:]
    entries = findings.map { finding, change in
      let name = String(decoding: finding.fingerprint.utf8.filter(\.isAlphanumeric), as: UTF8.self)
      let use = uses[name, default: 0] + 1
      uses[name] = use
      return Entry(finding: finding, change: change, anchor: use > 1 ? "f-\(name)-\(use)" : "f-\(name)")
    }
    issueNumbers = issues.enumerated().reduce(into: [:]) { numbers, entry in
      for finding in entry.element.findings { numbers[finding.key] = entry.offset + 1 }
    }
    let anchors = Dictionary(entries.map { ($0.finding.key, $0.anchor) }) { first, _ in first }
    self.anchors = anchors
    listedIssues = Set(issues.indices.filter { issues[$0].findings.contains { anchors[$0.key] != nil } })
    shared = SharedValues(report)
    appNames = report.apps.reduce(into: [:]) { $0[$1.id] = $1.label }
  }

  func anchor(of finding: Finding) -> String { anchors[finding.key] ?? "findings" }

  var section: PageSection {
    guard !entries.isEmpty else {
      return PageSection(
        id: "findings", title: "Findings", body: "<p>Nothing was found in what was read.</p>")
    }
    // A link elsewhere on the page, such as a cell of the coverage table, works by selecting a filter option.
    // So the options must also cover the findings of iOS that the list omits.
    let findings = apps.isEmpty ? entries.map(\.finding) : apps.flatMap(\.report.findings)
    let rest = restInJSON(of: findings.count, "finding", after: entries.count)
    let statuses = entries.compactMap(\.change?.status.rawValue).uniqued()
    let filters: [Markup?] = [
      statuses.isEmpty ? nil : select("status", "Change", statuses.map { ($0, $0) }),
      select(
        "severity", "Severity", Set(findings.map(\.severity)).sorted(by: >).map { ($0.rawValue, $0.rawValue) }
      ),
      issues.isEmpty
        ? nil
        : select(
          "issue", "Issue", listedIssues.sorted().map { ("\($0 + 1)", "\($0 + 1). \(issues[$0].title)") }),
      select("app", "App", findings.map(\.app).uniqued().map { (appLabel($0), appLabel($0)) }),
      select(
        "carver", "Artifact",
        findings.map(\.carver).uniqued().sorted().map { ($0, report.storeKind($0).title) }),
      select("state", "State", [("live", "live"), ("remnant", "deleted")]),
    ]
    let body: Markup = """
      <noscript><p class="warning">The list of findings needs JavaScript. Open this file in a browser.</p></noscript>
      <form id="filters" role="search">
      <label class="search">Search<input type="search" name="search" placeholder="Title, path, key or rule"></label>
      \(each: filters.compactMap { $0 })</form>
      <div class="toolbar"><span id="count" role="status"></span>
      <button id="all" type="button" hidden>List the findings</button>
      <button id="clear" type="button">Clear filters</button><button id="expand" type="button">Expand all</button></div>
      <p class="muted">\(rest.isEmpty ? "" : "Of iOS's own findings, this page lists the worst \(grouped(AppSummary.mostRowsOfIOS)). \(rest)")</p>
      <div id="list"></div><button id="more" type="button" hidden>Show more</button>
      """
    return PageSection(id: "findings", title: "Findings", body: body)
  }

  var data: Markup { PackedJSON.markup(of: .array(entries.map(json))) }

  private func select(_ name: String, _ label: String, _ options: [(value: String, label: String)]) -> Markup
  {
    """
    <label>\(label)<select name="\(name)"><option value="">All</option>
    \(each: options.map { "<option value=\"\($0.value)\">\($0.label)</option>" })</select></label>
    """
  }

  private func json(_ entry: Entry) -> JSONValue {
    let finding = entry.finding
    func remarks(on occurrence: Occurrence) -> [String] {
      occurrence.remarks.map {
        finding.traits.contains(.isColumn) && $0 == occurrence.detail ? "recognised by: \($0)" : $0
      }
    }
    let occurrences: [JSONValue] = finding.occurrences.map {
      [
        "path": .optional($0.path), "steps": .strings($0.structuredLocation.words),
        "state": .optional($0.state.rawValue),
        "trail": .strings($0.trail), "remarks": .strings(remarks(on: $0)), "value": .optional($0.value),
      ]
    }
    let notes = [entry.change?.reason, finding.accepted?.summary, finding.noteRemark].compactMap { $0 }
    return [
      "anchor": .string(entry.anchor), "title": .optional(finding.heading), "rule": .optional(finding.rule),
      "severity": .string(finding.severity.rawValue), "status": .optional(entry.change?.status.rawValue),
      "app": .optional(appLabel(finding.app)), "appName": .optional(appNames[finding.app]),
      "carver": .optional(finding.carver), "fingerprint": .optional(finding.fingerprint),
      "accepted": finding.accepted == nil ? .null : .bool(true), "notes": .strings(notes),
      "review": finding.needsReview && entry.change?.status.isWorse != false ? .bool(true) : .null,
      "facts": .strings(facts(about: finding)), "count": .number(finding.occurrenceCount),
      "occurrences": .array(occurrences), "advice": advice(for: finding),
      "issue": .optional(issueNumbers[finding.key].map(String.init)),
      "sameAs": .strings((finding.sharedValues ?? []).map { "value#\($0)." }),
      "spread": .optional(shared.remark(on: finding)?.withInitialCapital),
      "widest": shared.mostSharedValue(of: finding).map(JSONValue.number) ?? .null,
      "excerpt": .strings(finding.shownExcerpt),
      // The "Copy as Markdown" button uses this redacted excerpt when the page itself reveals values.
      "ticketExcerpt": report.options.reveal ? .strings(finding.excerpt) : .null,
    ]
  }

  private func facts(about finding: Finding) -> [String] {
    [
      report.storeKind(finding.carver).title,
      finding.distinctValues > 1 ? "\(grouped(finding.distinctValues)) different values" : nil,
      finding.partsRemark?.withInitialCapital, finding.backup.wording,
      protectionName(finding.protectionClass).map { "Data protection: \($0)" },
    ].compactMap { $0 }
  }

  private func advice(for finding: Finding) -> JSONValue {
    let isTheSystems = issueNumbers[finding.key].map { issues[$0 - 1].belongsToIOS } ?? false
    return [
      "why": .string(finding.why), "fix": .strings(isTheSystems ? [ReportIssue.adviceForIOS] : finding.fix),
      "references": .array(
        finding.references.map { ["id": .string($0), "url": .optional(referenceURL($0))] }),
    ]
  }
}
