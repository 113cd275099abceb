import Foundation
import ResidueKit
import Testing

@Suite struct IssueTests {
  private static let token = "q8Xw3LmZ0pR7vT2yB5nK"
  private static let login = Bytes(utf8: #"{"password": "Fake-Horse-7", "access_token": "\#(token)"}"#)

  private func list(_ name: String, of report: Report) throws -> [[String: Any]] {
    let json = try JSONSerialization.jsonObject(with: Data(report.text(as: .json).utf8)) as? [String: Any]
    return try #require(json?[name] as? [[String: Any]])
  }

  @Test func eachStoreIsOneIssueWithAPlainTitle() throws {
    let report = try scan([
      "Library/Caches/queue/first/a.json": Self.login, "Library/Caches/queue/second/b.json": Self.login,
      "Documents/c.json": #"{"email": "jane.fake@example.org"}"#,
    ])
    let issues = try list("issues", of: report)
    #expect(
      issues.map { $0["title"] as? String } == [
        "2 files in queue keep a password and a token", "The file c.json keeps an e-mail address",
      ])
    #expect(issues.map { $0["severity"] as? String } == ["high", "low"])
    #expect(
      issues.flatMap { $0["findings"] as? [String] ?? [] }.sorted()
        == report.findings.map(\.fingerprint).sorted())
    for format in [ReportFormat.text, .html, .markdown] {
      let text = report.text(as: format)
      #expect(text.contains("2 files in queue keep a password and a token"))
      #expect(text.contains("found in 1 other"))
      #expect(text.contains(report.findings[0].fingerprint))
      #expect(!text.contains(Self.token))
    }
  }

  @Test func anIssueFitsAScreenHoweverManyFindingsItHas() throws {
    let members = (1...60).map {
      #""\#(String(repeating: "z", count: $0))": {"password": "Fake-Horse-\#($0)"}"#
    }
    let report = try scan(["Documents/a.json": Bytes(utf8: "{\(members.joined(separator: ","))}")]) {
      $0.options.reveal = true
    }
    #expect(report.findings.count > 30)
    #expect(report.text(as: .text).split(separator: "\n", omittingEmptySubsequences: false).count < 25)
  }

  @Test func theInventoryHasApplesTypesAndWhatReachesABackup() throws {
    let fix: Bytes = #"{"lastLocation": {"lat": 48.85837, "lng": 2.29448}}"#
    let entries = try list("inventory", of: scan(["Documents/a.json": fix, "tmp/b.json": fix]))
    #expect(entries.allSatisfy { $0["category"] as? String == "NSPrivacyCollectedDataTypePreciseLocation" })
    #expect(entries.map { $0["backup"] as? String } == ["likely", "excluded"])
  }

  @Test func theConfigurationGivesATitleNamesAndFalseAlarms() throws {
    let settings = try Configuration(
      json: """
        {"title": "Audit of <Bank>", "appNames": {"com.example.bank": "The Bank", "other": "Gone"},
         "accepted": [{"rule": "password.plain", "reason": "A demo value", "falseAlarm": true}]}
        """)
    let report = try scan(["Documents/a.json": Self.login]) { $0.configuration = settings }
    let page = report.text(as: .html)
    #expect(page.contains("<h1>Audit of &lt;Bank&gt;</h1>"))
    #expect(page.contains("The Bank (com.example.bank)"))
    #expect(page.contains("The file a.json keeps a token<"))
    for text in [page, report.text(as: .markdown)] {
      #expect(!["Password in a file", "A demo value", "accepted finding"].contains(where: text.contains))
    }
    #expect(report.notes.contains { $0.hasSuffix("not in this scan: Gone.") })
  }
}
