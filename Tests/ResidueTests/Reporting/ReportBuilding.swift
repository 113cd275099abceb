import ResidueModel

/// Reports of a made-up app, as a scan would write them.
enum Bank {
  static let id = "com.example.bank"
  static let preferences = "Library/Preferences/com.example.bank.plist"
  static let cache = "Library/Caches/com.example.bank/Cache.db"
  /// Markup for every output at once, with characters that XML forbids.
  static let hostile =
    "</script><img src=x onerror=alert(1)>]]>&\"'`` [a](b) @team\u{1B}[2J\u{0}\u{202E}\u{FFFF}\n# x"

  static func finding(
    _ rule: String = "token", severity: Severity = .medium, app: String? = id, carver: String = "preferences",
    path: String = preferences, location: String = "accessToken", state: DataState = .live,
    _ edit: (inout Finding) -> Void = { _ in }
  ) -> Finding {
    var finding = Finding(rule: rule, severity: severity, app: app)
    finding.canary = rule == "canary" ? "password" : nil
    finding.title = "\(rule) in \(carver)"
    finding.carver = carver
    finding.placeFingerprint = LocationTemplate.of("\(rule) \(path) \(location)", app: app)
    finding.fingerprint = "\(app ?? "") \(finding.placeFingerprint)"
    finding.distinctValues = state == .live ? 1 : 0
    finding.why = "Whoever copies the file can use it."
    finding.fix = ["Keep it in the Keychain."]
    finding.references = ["MASVS-STORAGE-1", "MASTG-TEST-0302", "CWE-312"]
    finding.occurrenceCount = 1
    finding.occurrences = [
      Occurrence(
        path: path, state: state, place: Location(location.split(separator: " › ").map { .key(String($0)) }),
        trail: ["plist"])
    ]
    edit(&finding)
    return finding
  }

  /// Each finding's file is listed as read.
  static func report(_ findings: [Finding] = [], app: String = id, _ edit: (inout Report) -> Void = { _ in })
    -> Report
  {
    var report = Report()
    report.$sources = printable([SourceDescription(kind: .container, name: "Bank", packaging: "folder")])
    report.options.canaries = ["password"]
    report.options.rules = [
      "token", "email", "canary", "realm.unencrypted", "realm.key-exposed", "file.unprotected",
    ]
    report.options.carvers = ["preferences", "url-cache", "snapshot", "realm", "keyboard", "sqlite"]
    report.apps = [App(id: app, kind: "app")]
    report.apps[0].hasCaches = true
    report.findings = findings
    report.artifacts = [
      ArtifactSummary(carver: "preferences", app: app, path: "Library/Preferences/\(app).plist")
    ]
    for finding in findings
    where !report.artifacts.contains(where: { $0.path == finding.occurrences[0].path }) {
      report.artifacts.append(
        ArtifactSummary(carver: finding.carver, app: finding.app, path: finding.occurrences[0].path))
    }
    edit(&report)
    return report
  }

  /// ``hostile`` in every field that evidence or a configuration can reach, and one revealed value.
  static func hostileReport(value: String) -> Report {
    let leak = finding(app: hostile, path: hostile, location: hostile) {
      $0.title = hostile
      $0.canary = hostile
      $0.why = hostile
      $0.fix = [hostile]
      $0.references = [hostile]
      $0.occurrences[0].$detail = printable(hostile)
      $0.occurrences[0].value = value
    }
    return report(
      [leak, finding { $0.accepted = Acceptance(reason: hostile, expires: hostile) }], app: hostile
    ) {
      $0.options.reveal = true
      $0.source.name = hostile
      $0.$notes = printable([hostile])
      $0.coverage.gaps = [Gap(app: hostile, path: hostile, reason: hostile)]
      $0.artifacts[0].$inventory = printable([InventoryItem(kind: .key, name: hostile)])
    }
  }
}
