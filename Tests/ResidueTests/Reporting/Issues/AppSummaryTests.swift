import ResidueKit
import Testing

@testable import ResidueReporting

/// A report of several apps. Tests/Browser has what a reader does with its page.
struct AppSummaryTests {
  private static let safari: String = "com.apple.mobilesafari"

  /// A device with the bank, its group, Safari and the `others`.
  private func phone(_ findings: [Finding], others: [String] = ["org.notes"], gaps: [Gap] = []) -> Report {
    Bank.report(findings) {
      $0.$sources = printable([SourceDescription(kind: .image, name: "Phone", packaging: "folder")])
      $0.apps +=
        [App(id: "group.bank", kind: "group")] + (others + [Self.safari]).map { App(id: $0, kind: "app") }
      $0.apps[1].$owner = printable(Bank.id)
      $0.coverage.gaps = gaps
    }
  }

  private func rows(_ report: Report) -> [String] {
    AppSummary.all(in: report, issues: report.openIssues).map {
      "\($0.name): \($0.verdict.outcome.rawValue), \($0.tally)"
    }
  }

  @Test func eachAppHasItsOwnVerdictAndTheWorstLeads() {
    let findings = [
      Bank.finding(severity: .high, app: "group.bank"), Bank.finding(severity: .low),
      Bank.finding(app: "a.chat"),
      Bank.finding(severity: .low, app: "b.maps") { $0.review = true },
      Bank.finding(app: "org.notes") { $0.accepted = Acceptance(reason: "Known", expires: nil) },
      Bank.finding(severity: .critical, app: Self.safari), Bank.finding(app: nil),
      Bank.finding(app: nil, carver: "keyboard", path: "words.dat"),
    ]
    let gaps = [
      Gap(app: "c.mail", path: "a.db", reason: "damaged"), Gap(app: nil, path: "b.db", reason: "damaged"),
    ]
    #expect(
      rows(phone(findings, others: ["a.chat", "b.maps", "c.mail", "org.notes"], gaps: gaps)) == [
        "com.example.bank: failed, 1 high · 1 low", "a.chat: failed, 1 medium",
        "c.mail: incomplete, no issues · 1 not read", "b.maps: needs review, 1 low · 1 to review",
        "org.notes: passed, no issues", "Outside any app: failed, 1 medium",
        "iOS and Apple's apps: failed, 1 critical · 1 medium · 1 not read",
      ])
  }

  @Test func noAppPassesInEvidenceThatIsCutOff() {
    let rows = rows(phone([], gaps: [Gap(app: nil, path: ".", reason: "cut off")]))
    #expect(rows.count == 3)
    #expect(rows.allSatisfy { $0.contains(": incomplete") })
  }

  @Test func aCanaryInApplesContainerIsNotFoldedAway() {
    #expect(
      rows(phone([Bank.finding("canary", app: Self.safari)])).first == "\(Self.safari): failed, 1 medium")
  }

  @Test func oneAppWithItsGroupHasNoRows() {
    #expect(rows(phone([Bank.finding(), Bank.finding(app: Self.safari)], others: [])).isEmpty)
  }

  @Test func thePageCutsOnlyTheFindingsOfIOSAndSaysSo() {
    let findings = [(Self.safari, Severity.high), (Bank.id, .low)].flatMap { app, severity in
      (1...1005).map { Bank.finding(severity: severity, app: app, location: "key\($0)") }
    }
    let report = phone(findings)
    let listed = FindingList(report).entries.map(\.finding.app)
    #expect(listed == Array(repeating: Bank.id, count: 1005) + Array(repeating: Self.safari, count: 1000))
    #expect(report.text(as: .html).contains("The JSON report has 5 more findings."))
  }

  @Test(arguments: [ReportFormat.text, .markdown])
  func aSurveyIsShortAndLeadsWithTheApps(format: ReportFormat) throws {
    let apps = (1...150).map { "org.app\($0)" }
    let findings = apps.flatMap {
      [Bank.finding(app: $0), Bank.finding(severity: .high, app: "com.apple.\($0)")]
    }
    let text = phone(findings, others: apps).text(as: format)
    let app = try #require(text.firstRange(of: "org.app1"))
    let system = try #require(text.firstRange(of: "iOS"))
    #expect(app.lowerBound < system.lowerBound)
    #expect(text.count { $0 == "\n" } < 900)
    #expect(
      text.contains(format == .text ? "140 more; --json lists all" : "The JSON report has 290 more issues."))
  }
}
