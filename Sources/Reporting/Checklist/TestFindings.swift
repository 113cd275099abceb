import ResidueModel

/// Finds the findings that are relevant to each MASTG test. False alarms and findings at `info` are relevant
/// to none.
struct TestFindings {
  struct RelevantFinding {
    let severity: Severity
    let path: String
    /// The reason why the finding only calls for a review. Nil if the finding fails the test.
    let reasonForReview: String?
  }

  /// The number of the data protection class `NSFileProtectionNone`.
  private static let unprotectedClass: Int = 4

  private let report: Report
  /// The indices of the findings to consider, worst first. Findings in an issue that no app is responsible
  /// for (``ReportIssue/belongsToIOS``) are left out.
  private let positions: [Int]
  private let groups: Set<String?>

  init(of report: Report, openIssues: [ReportIssue]) {
    self.report = report
    let all = report.findings
    let rated = all.indices.filter { !all[$0].isFalseAlarm && all[$0].severity > .info }
    let accepted = rated.filter { all[$0].accepted != nil }.map { all[$0] }
    let issues = openIssues + ReportIssue.all(of: accepted, in: report)
    let keysOfIOS = Set(issues.filter(\.belongsToIOS).flatMap(\.findings).map(\.key))
    positions = rated.filter { keysOfIOS.isEmpty || !keysOfIOS.contains(all[$0].key) }.sorted(byKey: {
      FindingRank(all[$0])
    })
    groups = Set(report.apps.filter { $0.kind == "group" }.map(\.id))
  }

  /// Returns the relevant findings for each of `subjects`. A `Finding` is a large struct, so the outer loop
  /// is over findings, which copies each only once.
  func relevantFindings(for subjects: [MASTGTest.Subject]) -> [[RelevantFinding]] {
    var relevant = [[RelevantFinding]](repeating: [], count: subjects.count)
    for position in positions {
      let finding = report.findings[position]
      for index in subjects.indices where isRelevant(finding, to: subjects[index]) {
        relevant[index].append(
          RelevantFinding(
            severity: finding.severity, path: finding.path,
            reasonForReview: doubt(about: finding, for: subjects[index])
          ))
      }
    }
    return relevant
  }

  private func isRelevant(_ finding: Finding, to subject: MASTGTest.Subject) -> Bool {
    switch subject {
    case .appData: return isInAppData(finding)
    case .appGroups: return isInAppData(finding) && groups.contains(finding.app)
    case .protectionClasses: return isInAppData(finding) && finding.protectionClass == Self.unprotectedClass
    case .sharedDocuments: return finding.ruleID == .sharedFile
    case .backups: return finding.backup == .certain || finding.backup == .likely
    case .keys: return finding.references.contains("MASTG-TEST-0214")
    case .store(let kind): return finding.isStored(in: kind)
    }
  }

  /// Returns whether a finding is in the app's own files, including its log files. Snapshots have their own
  /// test, and the Keychain is encrypted, so neither counts.
  private func isInAppData(_ finding: Finding) -> Bool {
    finding.references.contains("MASTG-TEST-0302") && !finding.isStored(in: .keychain)
      || finding.isStored(in: .log) && finding.app != nil && finding.outsideContainer != true
  }

  private func doubt(about finding: Finding, for subject: MASTGTest.Subject) -> String? {
    if finding.accepted != nil { return "An accepted finding is still on disk." }
    if finding.severity < .medium, !report.options.fails(finding) {
      return "The tester must decide whether a finding of low severity is sensitive."
    }
    if case .backups = subject, finding.backup != .certain {
      return "The file probably reaches backups; only a backup can prove it."
    }
    return nil
  }
}
