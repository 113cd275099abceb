extension Configuration {
  /// Judges a stored report as a scan would today. Without a configuration, acceptances only expire.
  ///
  /// A baseline keeps what it had accepted, so that a diff can tell when an acceptance has ended.
  package static func review(_ report: inout Report, by configuration: Configuration?, asBaseline: Bool) {
    let today = Timestamp.today
    for (index, finding) in report.findings.enumerated() {
      report.findings[index].severity = configuration?.severities[finding.rule] ?? finding.severity
      if report.findings[index].severity == .info { report.findings[index].review = nil }
      let isExpired = finding.accepted?.expires.map { $0 < today } == true
      if !asBaseline, isExpired { report.findings[index].accepted = nil }
    }
    guard let configuration else { return }
    report.findings.sort { $0.severity > $1.severity }
    report.printedNotes = report.printedNotes.map { $0.filter { $0.fromConfiguration != true } }
    configuration.label(&report)
    configuration.accept(in: &report, replacing: !asBaseline)
  }

  /// Adds what the tester says: the cover, the results of tests, the containers' names, and the marks' severities and
  /// notes. Ids and fingerprints stay as they are.
  func label(_ report: inout Report) {
    report.title = title ?? report.title
    if let engagement { report.engagement = engagement.isEmpty ? nil : engagement }
    if !testerResults.isEmpty {
      report.testerResults = testerResults.merging(report.testerResults ?? [:]) { own, _ in own }
    }
    nameApps(in: &report)
    mark(&report)
  }

  private func mark(_ report: inout Report) {
    guard !marks.isEmpty else { return }
    let index = FindingIndex(report.findings)
    var stale: [String] = []
    // A mark that names one finding has the last word over one that makes several.
    for mark in marks.filter({ $0.place != nil }) + marks.filter({ $0.place == nil }) {
      let positions = mark.positions(in: index)
      for position in positions { mark.apply(to: &report.findings[position]) }
      if positions.isEmpty {
        stale.append("The mark at \(mark.origin) is stale: nothing in this scan matches it.")
      }
    }
    report.findings.sort { $0.severity > $1.severity }
    // A logout is meant to remove what the marks are about.
    if !report.isOfLogout { Self.note(stale, forClient: "", in: &report) }
  }

  func nameApps(in report: inout Report) {
    var unused = Dictionary(appNames.map { ($0.lowercased(), $1) }, uniquingKeysWith: min)
    for index in report.apps.indices {
      guard let name = unused.removeValue(forKey: report.apps[index].id.lowercased()) else { continue }
      report.apps[index].$name = Printable(Printer.revealing.text(name))
    }
    guard !unused.isEmpty else { return }
    let names = unused.values.sorted().joined(separator: ", ")
    Self.note(["The configuration names containers that this scan lacks: \(names)."], in: &report)
  }

  private static func note(_ texts: [String], forClient: String? = nil, in report: inout Report) {
    let notes = Printer.revealing.notes(texts.map { Note($0, forClient: forClient, fromConfiguration: true) })
    report.printedNotes = Printable(joining: [report.printedNotes, notes])
  }

  /// Marks the accepted findings, and notes the entries that have expired or match nothing.
  /// With `replacing`, a finding that no entry matches loses the acceptance that it had.
  func accept(in report: inout Report, afterLogout: Bool = false, replacing: Bool = false) {
    guard replacing || !accepted.isEmpty else { return }
    // The index keeps the findings as they were stored, since an entry may match by what it had accepted then.
    let (index, today) = (FindingIndex(report.findings), Timestamp.today)
    for position in report.findings.indices where replacing { report.findings[position].accepted = nil }
    var notes: [String] = []
    for entry in accepted where entry.holdsAfterLogout || !afterLogout {
      let matches = entry.matches(in: index)
      if matches.isEmpty {
        guard entry.holdsAfterLogout == afterLogout else { continue }
        notes.append("The accepted finding at \(entry.origin) is stale: nothing in this scan matches it.")
      } else if let expires = entry.acceptance.expires, expires < today {
        notes.append("The accepted finding at \(entry.origin) expired on \(expires), so it counts again.")
      } else {
        for (index, acceptance) in matches { report.findings[index].accepted = acceptance }
      }
    }
    Self.note(notes, in: &report)
    var settled = Set(report.findings.filter { $0.accepted != nil }.map(\.fingerprint))
    // A shared file builds on a copied secret, which builds on a token.
    for rule in [RuleID.copiedSecret, .sharedFile] where !settled.isEmpty {
      let moot = report.findings.filter {
        $0.ruleID == rule && $0.accepted == nil && $0.buildsOn?.allSatisfy(settled.contains) == true
      }
      settled.formUnion(moot.map(\.fingerprint))
      report.findings.removeAll {
        $0.ruleID == rule && $0.accepted == nil && settled.contains($0.fingerprint)
      }
    }
  }
}
