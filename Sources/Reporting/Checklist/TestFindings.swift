import ResidueModel

/// Sorts a report's findings by the MASTG tests that they bear on. False alarms and findings at `info` bear on none.
struct TestFindings {
  struct Bearing {
    let finding: Finding
    /// Why it asks only for a review. Nil if it fails the test.
    let doubt: String?
  }

  /// Data protection class None.
  private static let unprotectedClass: Int = 4

  private let report: Report
  /// Worst first.
  private let findings: [Finding]
  /// The findings in iOS's own stores. The pasteboard, the keyboard and the log are not among those.
  private let systems: Set<[String?]>
  private let groups: Set<String?>

  init(of report: Report, openIssues: [ReportIssue]) {
    self.report = report
    findings = report.findings.filter { !$0.isFalseAlarm && $0.severity > .info }.sorted(
      byKey: FindingRank.init)
    let issues = openIssues + ReportIssue.all(of: findings.filter { $0.accepted != nil }, in: report)
    systems = Set(issues.filter(\.isTheSystems).flatMap(\.findings).map(\.key))
    groups = Set(report.apps.filter { $0.kind == "group" }.map(\.id))
  }

  func bearing(on subject: MASTGTest.Subject) -> [Bearing] {
    findings.filter { bears($0, on: subject) }.map {
      Bearing(finding: $0, doubt: doubt(about: $0, for: subject))
    }
  }

  private func bears(_ finding: Finding, on subject: MASTGTest.Subject) -> Bool {
    guard !systems.contains(finding.key) else { return false }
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
