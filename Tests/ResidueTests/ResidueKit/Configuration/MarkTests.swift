import Foundation
import ResidueModel
import ResidueReporting
import Testing

@testable import ResidueKit

@Suite struct MarkTests {
  private static let codes: [String] = (0..<12).map { "qzfake-\($0)x" }
  private static let column: String =
    #"{"path": "Documents/a.sqlite", "location": "t1 › * › c2", "rule": "personal.health", "note": "Clinic codes"}"#

  private static func database(_ sql: String = "") throws -> [String: Bytes] {
    let rows = (codes + codes.prefix(2)).map { "(7, '\($0)')" }.joined(separator: ", ")
    return try SQLiteWriter("CREATE TABLE t1 (c1, c2); INSERT INTO t1 VALUES \(rows); \(sql)")
      .files(at: "Documents/a.sqlite")
  }

  private func report(_ files: [String: Bytes], marks: String...) throws -> Report {
    try scan(files) {
      $0.configuration = try Configuration(json: #"{"marks": [\#(marks.joined(separator: ","))]}"#)
    }
  }

  private func mark(_ path: String, _ location: String, _ rule: String = "personal.health") -> String {
    #"{"path": "\#(path)", "location": "\#(location)", "rule": "\#(rule)", "note": "Mine"}"#
  }

  private func counts(_ report: Report) -> [Int] {
    report.findings.filter { $0.note != nil }.map(\.distinctValues)
  }

  @Test func aColumnBecomesOneFindingAndAllItsValuesAreMasked() throws {
    var files = try Self.database()
    files["Documents/\(Self.codes[11]).json"] = #"{"password": "Fake-Horse-Battery-7"}"#
    let report = try report(files, marks: Self.column)
    let finding = try #require(report.findings.first { $0.ruleID == .health })
    #expect(finding.distinctValues == 12)
    #expect(finding.occurrenceCount == 14)
    #expect(finding.note == "Clinic codes")
    #expect(finding.guess == nil)
    #expect(report.notes.isEmpty)
    #expect(report.findings.count == 2)
    #expect(!JSONReport.render(report).contains("qzfake"))
  }

  @Test(arguments: Rule.builtIn.map(\.id))
  func anyRuleWillDo(rule: String) throws {
    let report = try report(["Documents/a.json": #"{"k": "zq"}"#], marks: mark("Documents/a.json", "k", rule))
    #expect(report.findings.map(\.rule) == [rule])
    #expect(counts(report) == [1])
  }

  @Test(arguments: [
    ("items[*] › code", 3), ("code", 3), ("items", 3), ("tags", 2), ("on", 1), ("real", 1), ("inner", 1),
    ("inner › deep", 1), ("items[*] > code", 3), ("pairs[*] › value", 2),
  ])
  func anyValueInADocumentWillDo(location: String, count: Int) throws {
    let json: Bytes = """
      {"items": [{"code": 1}, {"code": "b"}, {"code": [2.5]}], "tags": ["x", "y", "x"], "on": false, "real": 0.5,
       "inner": "{\\"deep\\": 4}", "pairs": [{"name": "colour", "value": "red"}, {"name": "size", "value": "big"}]}
      """
    let report = try report(["Documents/a.json": json], marks: mark("Documents/a.json", location))
    #expect(counts(report).reduce(0, +) == count)
    #expect(report.notes.isEmpty)
  }

  @Test func datesDataRowNumbersAndTablesWithoutThemAreTaken() throws {
    let plist = try binaryPlist(
      ["born": Date(timeIntervalSince1970: -1e8), "blob": Data([0, 1, 2])] as [String: Any])
    var files = try Self.database(
      """
      CREATE TABLE t2 (id INTEGER PRIMARY KEY, a); INSERT INTO t2 VALUES (1, 0), (2, 0);
      CREATE TABLE t3 (k PRIMARY KEY, v) WITHOUT ROWID; INSERT INTO t3 VALUES (1, 'p'), (2, 'q'), (3, 'r');
      """)
    files["Library/a.plist"] = plist
    files["Library/a.csv"] = "aa,bb\n1,p\n2,q\n3,r\n4,s\n"
    let report = try report(
      files, marks: mark("Library/a.plist", "born"), mark("Library/a.plist", "blob"),
      mark("Library/a.csv", "bb"),
      mark("*.sqlite", "t2 › * › id"), mark("*.sqlite", "t3 › * › v"))
    #expect(counts(report).sorted() == [1, 1, 2, 3, 4])
    #expect(report.notes.isEmpty)
  }

  @Test func whatARuleHasFoundAlreadyCountsOnce() throws {
    let rows = (0..<9).map { #"{"email": "fake\#($0)@mail.example.org"}"# }.joined(separator: ",")
    let path = "Documents/a.json"
    let report = try report(
      [path: Bytes(utf8: "[\(rows)]")], marks: mark(path, "email", "contact.email"),
      mark(path, "[*] › email", "contact.email"))
    #expect(report.findings.map(\.distinctValues) == [9])
    #expect(report.notes.isEmpty)
  }

  @Test func aMarkFollowsAPathThatIsMaskedOrHasNewIDs() throws {
    let json: Bytes = #"{"k": "qzfakeperson"}"#
    let masked = try report(
      ["Documents/qzfakeperson.json": json], marks: mark("Documents/qzfakeperson.json", "k"))
    #expect(counts(masked) == [1])
    #expect(!JSONReport.render(masked).contains("qzfakeperson"))
    #expect(try counts(report(["tmp/20260102/a.json": json], marks: mark("tmp/20250708/a.json", "k"))) == [1])
  }

  @Test func aMarkThatMatchesNothingIsStale() throws {
    let otherApp = #"{"app": "com.example.other", "# + Self.column.dropFirst()
    let report = try report(
      Self.database(), marks: mark("Documents/a.sqlite", "c9"), otherApp,
      #"{"fingerprint": "0123456789", "note": "Gone"}"#)
    #expect(report.findings.isEmpty)
    #expect(report.notes.count { $0.contains("is stale") } == 3)
  }

  @Test func aStoredReportTakesTheTestersWordsAndAMergeKeepsThem() throws {
    var report = Bank.report([
      Bank.finding(),
      Bank.finding("email", severity: .low) {
        $0.fingerprint = "0123456789"
        $0.guess = true
        $0.review = true
      },
    ])
    let settings = """
      {"engagement": {"Tester": "A", "Client": "B"}, "tests": {"MASTG-TEST-0299": {"result": "passed"}},
       "marks": [{"app": "com.example.bank", "fingerprint": "01234567", "severity": "high", "note": "Real"}]}
      """
    let plain = report
    Configuration.reapply(&report, by: try Configuration(json: settings), asBaseline: false)
    #expect(report.findings.map(\.severity) == [.high, .medium])
    #expect(!report.findings[0].needsReview)
    let merged = ReportMerge.merge([plain, report, report])
    #expect(merged.engagement?.map(\.label) == ["Tester", "Client"])
    #expect(merged.findings[0].note == "Real")
    #expect(merged.testerResults?["MASTG-TEST-0299"]?.result == .passed)
  }

  @Test func showAndDiffFindAMarkedColumnAgain() throws {
    let residue = try CommandRunner()
    let container = try Scratch(container: Self.database())
    try residue.scratch.write("residue.json", text: #"{"marks": [\#(Self.column)]}"#)
    try residue("scan", container.path, "--json", "old.json")
    let fingerprint = try #require(
      JSONReport.read(residue.scratch.read("old.json")).findings.first?.fingerprint)
    #expect(try residue("show", container.path, fingerprint, "--reveal").output.contains(Self.codes[0]))
    let masked = try residue("show", container.path, fingerprint)
    #expect(masked.status == 0)
    #expect(!masked.output.contains("qzfake"))
    let summary =
      try residue("diff", "old.json", container.path, "--json", "-").json()["summary"] as? [String: Int]
    #expect(summary?.filter { $0.value > 0 } == ["unchanged": 1])
  }

  @Test(arguments: [
    #""marks": [{"fingerprint": "01234567"}]"#,
    #""marks": [{"path": "a", "location": "b", "rule": "personal.*"}]"#,
    #""marks": [{"path": "a", "rule": "personal.health"}]"#, #""engagement": {"Client": 1}"#,
    #""tests": {"0299": {"result": "passed"}}"#, #""tests": {"MASTG-TEST-0299": {"result": "fine"}}"#,
  ])
  func mistakesAreRefused(setting: String) {
    #expect(throws: UsageError.self) { try Configuration(json: "{\(setting)}") }
  }
}
