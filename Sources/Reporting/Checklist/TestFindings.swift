import ResidueModel

/// Sorts a report's findings by the MASTG tests that they bear on. False alarms and findings at `info` bear on none.
struct TestFindings {
  struct Bearing {
    let severity: Severity
    let path: String
    /// Why it asks only for a review. Nil if it fails the test.
    let doubt: String?
  }

  /// Data protection class None.
  private static let unprotectedClass: Int = 4

  private let report: Report
  /// The positions of the report's findings, worst first. Those in iOS's own stores are left out, but the pasteboard,
  /// the keyboard and the log are not among those.
  private let positions: [Int]
  private let groups: Set<String?>

  init(of report: Report, openIssues: [ReportIssue]) {
    self.report = report
    let all = report.findings
    let rated = all.indices.filter { !all[$0].isFalseAlarm && all[$0].severity > .info }
    let accepted = rated.filter { all[$0].accepted != nil }.map { all[$0] }
    let issues = openIssues + ReportIssue.all(of: accepted, in: report)
    let systems = Set(issues.filter(\.isTheSystems).flatMap(\.findings).map(\.key))
    positions = rated.filter { systems.isEmpty || !systems.contains(all[$0].key) }.sorted(byKey: {
      FindingRank(all[$0])
    })
    groups = Set(report.apps.filter { $0.kind == "group" }.map(\.id))
  }

  /// For each of `subjects`, the findings that bear on it. A finding is large, so each is taken in hand only once.
  func bearings(on subjects: [MASTGTest.Subject]) -> [[Bearing]] {
    var bearings = [[Bearing]](repeating: [], count: subjects.count)
    for position in positions {
      let finding = report.findings[position]
      for index in subjects.indices where bears(finding, on: subjects[index]) {
        bearings[index].append(
          Bearing(
            severity: finding.severity, path: finding.path, doubt: doubt(about: finding, for: subjects[index])
          ))
      }
    }
    return bearings
  }

  private func bears(_ finding: Finding, on subject: MASTGTest.Subject) -> Bool {
    switch subject {
    case .appData: return isInAppData(finding)
    case .appGroups: return isInAppData(finding) && groups.contains(finding.app)
    case .protectionClasses: return isInAppData(finding) && finding.protectionClass == Self.unprotectedClass
    case .sharedDocuments: return finding.ruleID == .sharedFile
    case .backups: return finding.backup == .certain || finding.backup == .likely
    case .keys: return finding.references.contains("MASTG-TEST-0214")
    case .store(let kind): return finding.lies(in: kind)
    }
  }

  /// An app's own log is one of its files too. A snapshot has a test of its own, and the Keychain is encrypted.
  private func isInAppData(_ finding: Finding) -> Bool {
    finding.references.contains("MASTG-TEST-0302") && !finding.lies(in: .keychain)
      || finding.lies(in: .log) && finding.app != nil && finding.outsideContainer != true
  }

  private func doubt(about finding: Finding, for subject: MASTGTest.Subject) -> String? {
    if finding.accepted != nil { return "An accepted finding is still on disk." }
    if finding.severity < .medium, !report.options.fails(finding) {
      return "Whether a low finding is sensitive is the tester's decision."
    }
    if case .backups = subject, finding.backup != .certain {
      return "The file probably reaches backups; only a backup can prove it."
    }
    return nil
  }
}
