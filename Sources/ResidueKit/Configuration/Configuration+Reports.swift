extension Configuration {
  /// Applies the current configuration to a stored report, as a scan would today. Without a configuration, it
  /// only removes expired acceptances and those of single occurrences.
  ///
  /// With `asBaseline`, no acceptance is removed, so that a diff can tell when one has ended.
  package static func reapply(_ report: inout Report, by configuration: Configuration?, asBaseline: Bool) {
    let today = Timestamp.today
    for (index, finding) in report.findings.enumerated() {
      report.findings[index].severity = configuration?.severities[finding.rule] ?? finding.severity
      if report.findings[index].severity == .info { report.findings[index].review = nil }
      let isExpired = finding.accepted?.expires.map { $0 < today } == true
      if !asBaseline, isExpired { report.findings[index].accepted = nil }
      // An occurrence does not record when its acceptance expires, so clear it and let the configuration
      // accept it again.
      for position in finding.occurrences.indices
      where !asBaseline && finding.occurrences[position].accepted != nil {
        report.findings[index].occurrences[position].accepted = nil
      }
    }
    guard let configuration else { return }
    report.findings.sort { $0.severity > $1.severity }
    report.printedNotes = report.printedNotes.map { $0.filter { $0.fromConfiguration != true } }
    configuration.annotate(&report)
    configuration.accept(in: &report, replacing: !asBaseline)
  }

  /// Adds the tester's input to the report: the cover, MASTG test results, container names, and the
  /// severities and notes of marks. Ids and fingerprints do not change.
  func annotate(_ report: inout Report) {
    report.title = title ?? report.title
    if let engagement { report.engagement = engagement.isEmpty ? nil : engagement }
    if !testerResults.isEmpty {
      report.testerResults = testerResults.merging(report.testerResults ?? [:]) { own, _ in own }
    }
    nameApps(in: &report)
    applyMarks(to: &report)
  }

  private func applyMarks(to report: inout Report) {
    guard !marks.isEmpty else { return }
    let index = FindingIndex(report.findings)
    var stale: [String] = []
    // Apply the marks that create findings first, so that a mark on a single finding overrides them.
    for mark in marks.filter({ $0.markedLocation != nil }) + marks.filter({ $0.markedLocation == nil }) {
      let positions = mark.positions(in: index)
      for position in positions { mark.apply(to: &report.findings[position]) }
      if positions.isEmpty {
        stale.append(
          "The mark at \(mark.origin) is stale: nothing in this scan matches it. That is expected if the finding was fixed."
        )
      }
    }
    report.findings.sort { $0.severity > $1.severity }
    // A logout is meant to delete the marked data, so an unmatched mark is not stale there.
    if !report.isOfLogout { Self.addNotes(stale, forClient: "", in: &report) }
  }

  /// Gives the report's containers their display names from `appNames`, and adds a note about any entry whose
  /// container is not in the report.
  func nameApps(in report: inout Report) {
    var unused = Dictionary(appNames.map { ($0.lowercased(), $1) }, uniquingKeysWith: min)
    for index in report.apps.indices {
      guard let name = unused.removeValue(forKey: report.apps[index].id.lowercased()) else { continue }
      report.apps[index].$name = Printable(Printer.revealing.text(name))
    }
    guard !unused.isEmpty else { return }
    let names = unused.values.sorted().joined(separator: ", ")
    Self.addNotes(["The configuration names containers that are not in this scan: \(names)."], in: &report)
  }

  /// Appends notes about the configuration to the report. `forClient` replaces their text in the client's
  /// report, and an empty string omits them there.
  static func addNotes(_ texts: [String], forClient: String? = nil, in report: inout Report) {
    let notes = Printer.revealing.notes(texts.map { Note($0, forClient: forClient, fromConfiguration: true) })
    report.printedNotes = Printable(joining: [report.printedNotes, notes])
  }
}
