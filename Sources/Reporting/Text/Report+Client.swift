import ResidueModel

// Texts shared by the two formats that a client reads: the HTML page and the Markdown file.

extension Report {
  /// The report without the findings that the tester dismissed as false alarms. Removing them does not change
  /// the outcome.
  var withoutFalseAlarms: Report {
    var report = self
    report.findings.removeAll(where: \.isFalseAlarm)
    return report
  }

  /// The report's ``extent``, followed by the date of its latest scan.
  var extentAndDate: String {
    let day = sources.map(\.scannedAt).max()?.prefix(10) ?? ""
    return day.isEmpty ? extent : "\(extent) · \(day)"
  }

  /// A sentence that says how many canaries were found, or warns that none were searched for.
  var canaryRemark: String {
    let count = options.canaries.count
    return count == 0
      ? "No known test values were searched for, so a secret with an unusual name and format could be missed."
      : "Known values that were typed into the app for this test (canaries): \(grouped(count - canariesNotFound.count)) of \(grouped(count)) found on disk."
  }

  /// The rows of the Scope section, which says what was read and with which options.
  var scope: [(label: String, text: String)] {
    let mostVersions = 25
    let read = sources.map { source in
      let parts = [
        source.part.map { "Part “\($0)”" }, source.name, source.kind, source.device,
        source.iosVersion.map { "iOS \($0)" }, source.scannedAt,
      ]
      return ("Evidence", parts.compactMap { $0 }.filter { !$0.isEmpty }.joined(separator: " · "))
    }
    let versions = apps.compactMap { app in app.version.map { "\(app.name ?? app.id) \($0)" } }
    let facts = [
      ("Read", "\(counted(coverage.files, "file")), \(byteSize(coverage.bytes))"),
      ("Versions", versions.count > mostVersions ? "" : versions.joined(separator: ", ")),
      ("Apps", options.apps.isEmpty ? "all in the evidence" : options.apps.joined(separator: ", ")),
      ("Canaries", options.canaries.isEmpty ? "none" : options.canaries.joined(separator: ", ")),
      (
        "Checks",
        "\(counted(options.rules.count, "rule")), \(counted(options.carvers.count, "kind")) of artifact, OCR \(options.ocr ? "on" : "off")"
      ),
      ("Fails at", options.failOn.map { "\($0.rawValue) or above" } ?? "never"),
      ("Tool", "\(tool.name) \(tool.version)"),
    ]
    return read + facts.filter { !$1.isEmpty }
  }
}

extension [Note] {
  /// The texts of the notes, without the sentences that are meant only for the tester.
  var forClient: [String] { map { $0.forClient ?? $0.text }.filter { !$0.isEmpty } }
}

extension BackupReach {
  /// The label that reports show, or nil if the reach is unknown. Only a real backup proves that a file is
  /// backed up, so `likely` is worded as a probability.
  var wording: String? {
    [.certain: "Found in a backup", .likely: "Probably in backups", .excluded: "Left out of backups"][self]
  }
}
