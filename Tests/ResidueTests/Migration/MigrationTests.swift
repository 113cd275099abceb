import Foundation
import ResidueKit
import ResidueReporting
import Testing

@testable import ResidueMigration

/// What users stored with each release keeps working. The reports are those that its binary wrote.
@Suite struct MigrationTests {
  private static let folder = "\(Repository.root)/Tests/Fixtures/releases"
  static let releases = Migration.all.map(\.release.name)

  private func stored(_ release: String) throws -> Report {
    try Report(contentsOfFile: "\(Self.folder)/\(release).json")
  }

  private func evidence(of release: String) -> String {
    "\(Self.folder)/phone\(release == "1.2" ? "-1.2" : "")"
  }

  private func today(at path: String, configuration: String? = nil) throws -> Report {
    var scan = Scan(path: path)
    scan.canaries = [try Canary(label: "typed", value: "Fake-Horse-7")]
    scan.configuration = try configuration.map(Configuration.init(json:))
    return try scan.run()
  }

  private func reread(_ report: Report) throws -> Report {
    try JSONReport.read(Bytes(utf8: report.text(as: .json)))
  }

  @Test(arguments: releases) func eachEntryKnowsTheRulesThatItsReleaseLacked(release: String) throws {
    let report = try stored(release)
    let missing = Set(Rule.builtIn.map(\.id)).subtracting(report.options.rules)
    #expect(try Set(#require(Migration.of(report)).missingRules.map(\.text)) == missing)
  }

  @Test(arguments: releases) func theSameEvidenceIsUnchanged(release: String) throws {
    let old = try stored(release)
    let new = try today(at: evidence(of: release))
    #expect(Set(old.findings.map(\.fingerprint)).subtracting(new.findings.map(\.fingerprint)).count >= 2)
    for baseline in [old, try reread(ReportMerge.merge([old, old]))] {
      for report in [new, try reread(new)] {
        let moved = report.compared(with: baseline).changes.filter {
          $0.status != "unchanged" && old.options.rules.contains($0.finding.rule)
        }
        #expect(moved.map { "\($0.status) \($0.finding.rule) \($0.finding.occurrences[0].path)" } == [])
      }
    }
  }

  @Test(arguments: releases) func acceptedFingerprintsStillMatchAndAreNotPrinted(release: String) throws {
    let old = try stored(release)
    let entries = old.findings.map { #"{"fingerprint": "\#($0.fingerprint)", "reason": "Known"}"# }
    let settings = #"{"accepted": [\#(entries.joined(separator: ","))]}"#
    let report = try today(at: evidence(of: release), configuration: settings)
    #expect(
      report.findings.filter { $0.accepted == nil && old.options.rules.contains($0.rule) }.map(
        \.occurrences[0].path) == [])
    #expect(!report.notes.contains { $0.contains("stale") })
    let former = Set(old.findings.map(\.fingerprint)).subtracting(report.findings.map(\.fingerprint))
    #expect(!former.contains(where: report.text(as: .json).contains))

    var again = try reread(report)
    Configuration.reapply(&again, by: try Configuration(json: settings), asBaseline: false)
    #expect(again.findings.count { $0.accepted != nil } == report.findings.count { $0.accepted != nil })
  }

  private func today(adding name: String, _ content: String, to release: String) throws -> Report {
    let scratch = try Scratch()
    try FileManager.default.copyItem(atPath: evidence(of: release), toPath: scratch["phone"])
    try scratch.write(
      "phone/data/Containers/Data/Application/52AA5308-0D72-4810-98EE-DCB31AFB1B8F/Documents/\(name)",
      text: content)
    return try withExtendedLifetime(scratch) { try today(at: scratch["phone"]) }
  }

  @Test(arguments: releases) func aNewLeakFails(release: String) throws {
    let changes = try today(adding: "new.json", #"{"password": "Fake-Mule-12"}"#, to: release).compared(
      with: stored(release)
    ).changes
    #expect(changes.filter(\.fails).map(\.finding.occurrences[0].path) == ["Documents/new.json"])
  }

  @Test func aRuleThatTheBaselineLackedLeavesTheDiffIncomplete() throws {
    let report = try today(
      adding: "a.txt", "edge apart spend milk believe pencil boil city earn craft fan mercy", to: "1.0")
    let comparison = report.compared(with: try stored("1.0"))
    #expect(comparison.verdict.exitCode == 3)
    #expect(comparison.verdict.description.contains("write the baseline again"))
    #expect(comparison.text(as: .junit).contains("Refresh the baseline"))
  }

  @Test func aStoredReportIsPrintedAsAScanWouldPrintIt() throws {
    let file = try String(contentsOfFile: "\(Self.folder)/1.2.json", encoding: .utf8)
    let statement = try #require(file.firstMatch(of: /"statement" : "(\w+)"/)).1
    let old = try stored("1.2")
    let printed = old.text(as: .json) + (try scan([:])).compared(with: old).text(as: .json)
    for value in ["Fakeley", "Fakewick", "Fakerton", "129855", "NWBK", String(statement)] {
      #expect(file.contains(value), "\(value)")
      #expect(!printed.contains(value), "\(value)")
    }
  }

  @Test(arguments: [
    ("../Library/Logs/app.log", "2026-05-08 17:00:05.123 upload id=7 n=9 password=\"moonlight\"\n"),
    ("../Library/Logs/app.log", "2026-05-08 17:00:02.123 sending adverts to Fake-Horse-7\n"),
    (
      "events.json",
      #"[{"event": "Paid Up", "note": "Fake-Horse-7"}, {"event": "Signed In", "note": "Fake-Horse-7"}, {"event": "Rated Us", "note": "Fake-Horse-7"}]"#
    ),
  ])
  func aNewStatementOrLabelFailsAgainstTheLastRelease(name: String, content: String) throws {
    let changes = try today(adding: name, content, to: "1.2").compared(with: stored("1.2")).changes
    #expect(changes.filter(\.fails).map(\.status) == ["grew"])
  }

  private func report(of version: String) -> Report { Bank.report { $0.tool.version = version } }

  @Test func versionsAreComparedAsNumbers() {
    #expect(Release(1, 10) > Release(1, 2))
    #expect(Release("1.10.0") == Release(1, 10))
    #expect(Release("next") == nil)
    #expect(Migration.of(report(of: "1.10.0")) == nil)
    #expect(Migration.of(report(of: "1.1.10"))?.release == Release(1, 1))
    for (versions, oldest) in [
      (["1.10.0", "1.2.3"], "1.2.0"), (["1.100.0", "1.20.1"], "1.20.0"),
      (["9.0.0", Tool().version], Tool().version),
      (["next", "0.1.0"], Tool().version),
    ] {
      #expect(ReportMerge.merge(versions.map(report(of:))).tool.version == oldest)
    }
  }

  @Test func aReportOfALaterReleaseIsComparedWithANote() throws {
    let later = try reread(report(of: "1.99.2"))
    let ours = report(of: Tool().version)
    for diff in [ReportDiff(old: later, new: ours), ReportDiff(old: ours, new: later)] {
      #expect(Verdict(diff).exitCode == 0)
      #expect(diff.notes.contains { $0.contains("residue 1.99") })
    }
    #expect(!ReportDiff(old: ours, new: ours).notes.contains { $0.contains("update residue") })
  }

  @Test func theSentencesOfAnEarlierReleaseBecomeFields() throws {
    let old = Bank.report([
      Bank.finding { $0.occurrences[0].$detail = printable("the same value as in signed-in") }
    ]) {
      $0.tool.version = "1.2.0"
      $0.options.valuesFrom = ["signed-in"]
      $0.$notes = printable([
        "Only canaries and the values of signed-in are reported.",
        "App groups left out: group.other. Add any that the app uses with --app.",
        "Keychain items that only the device can open: 2. Their class was checked. Give --keychain.",
        "The accepted finding at residue.json, line 2 is stale: nothing in this scan matches it.",
      ])
    }
    let report = try reread(old)
    #expect(report.notes == old.notes)
    #expect(report.isOfLogout)
    #expect(report.findings[0].occurrences[0].knownValue == true)
    #expect(
      report.detailedNotes.map(\.forClient) == [
        nil, "", "Keychain items that only the device can open: 2. Their class was checked.", nil,
      ])
    #expect(report.detailedNotes.map(\.fromConfiguration) == [nil, nil, nil, true])

    var current = old
    current.tool = Tool()
    #expect(try reread(current) == current)
  }

  @Test func aColumnThatTheOldWeightsPickedIsNeitherNewNorFixed() throws {
    func message(in column: String) -> Finding {
      Bank.finding(
        "personal.message", severity: .medium, carver: "sqlite", path: "Documents/a.sqlite", location: column)
    }
    let now = Bank.report([message(in: "mail › body")])
    var old = Bank.report([message(in: "mail › subject")])
    #expect(now.compared(with: old).changes.map(\.status).contains("new"))
    old.tool.version = "1.2.0"
    #expect(now.compared(with: old).changes.map(\.status) == ["unchanged"])
    #expect(
      Bank.report([message(in: "chat › body")]).compared(with: old).changes.map(\.status).contains("new"))
  }

  @Test func aReportOfThisReleaseGetsNoLeniency() throws {
    let old = try scan(["Documents/a.json": #"x "password": "Fake-Horse-7", "a"#])
    let new = try scan(["Documents/a.json": #"{"user": {"password": "Fake-Horse-7", "a"#])
    #expect(Migration.of(old) == nil)
    #expect(!new.compared(with: old).changes.map(\.status).contains("unchanged"))
  }
}
