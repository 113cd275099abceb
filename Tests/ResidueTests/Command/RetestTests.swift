import Foundation
import ResidueModel
import Testing

/// `diff --retest`, on a first report with one issue in `Documents` and one in `tmp`.
@Suite struct RetestTests {
  private static let password = #""password": "Fake-Horse-77""#
  private static let token = #""access_token": "q8Xw3LmZ0pR7vT2yB5nK""#
  private let residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    try write("old", documents: [Self.password, Self.token], tmp: [Self.token])
    try residue("scan", "old", "--json", "first.json")
  }

  private func write(_ name: String, documents: [String], tmp: [String]) throws {
    try residue.scratch.write("\(name)/Documents/a.json", text: "{\(documents.joined(separator: ", "))}")
    try residue.scratch.write("\(name)/tmp/b.json", text: "{\(tmp.joined(separator: ", "))}")
    try residue.scratch.write("\(name)/Library/Caches/c.txt", text: "hello")
  }

  /// The exit status, and then each issue's number and state.
  private func retest(_ options: String...) throws -> [String] {
    let run = try residue.run(
      [CommandRunner.executable, "diff", "first.json", "new", "--retest", "--json", "-"] + options)
    let issues = try #require(run.json()["issues"] as? [[String: Any]])
    return ["exit \(run.status)"]
      + issues.map { "\($0["number"] as? Int ?? 0) \($0["retest"] as? String ?? "")" }
  }

  /// Accepts both findings of the issue in `Documents`.
  private func accept(asFalseAlarm: Bool) throws {
    let entries = ["password.plain", "token.access"].map {
      #"{"rule": "\#($0)", "path": "Documents/a.json", "falseAlarm": \#(asFalseAlarm), "reason": "Agreed"}"#
    }
    try residue.scratch.write("c.json", text: #"{"accepted": [\#(entries.joined(separator: ", "))]}"#)
  }

  @Test func nothingFixedFailsInEveryFormat() throws {
    try write("new", documents: [Self.password, Self.token], tmp: [Self.token])
    #expect(try retest() == ["exit 1", "1 open", "2 open"])
    #expect(try residue("diff", "first.json", "new").status == 0)
    for format in [[], ["--html", "-"], ["--markdown", "-"]] {
      let text = try residue.run(
        [CommandRunner.executable, "diff", "first.json", "new", "--retest"] + format
      ).output
      #expect(text.contains("2 issues are still open"))
      #expect(text.contains("→ password: ‹redacted›"))
    }
    #expect(try residue("diff", "first.json", "new", "--retest", "--junit", "-").output.contains("<failure"))
    #expect(try retest("--fail-on", "never").first == "exit 0")
  }

  @Test func tellsFixedFromPartlyFixed() throws {
    try write("new", documents: [Self.token], tmp: [])
    #expect(try retest() == ["exit 1", "1 partly-fixed", "2 fixed"])
    try write("new", documents: [], tmp: [])
    #expect(try retest() == ["exit 0", "1 fixed", "2 fixed"])
  }

  @Test(arguments: [
    (#""uq": "482913""#, "unverified"), (#""state": {"p": 482913}"#, "unverified"),
    (#""name": "Fake-Horse-77""#, "fixed"),
    (
      #""migrated": true, "theme": "system", "synced": "2026-05-08T10:00:00Z", "version": "4.2.1", "launches": 17"#,
      "fixed"
    ),
  ])
  func aPINThatMayHaveANewNameIsNotFixed(newKeys: String, state: String) throws {
    for (name, keys) in [("first", #""userPIN": "482913""#), ("new", newKeys)] {
      try residue.scratch.write(
        "\(name)/Library/Preferences/a.plist", text: #"{"region": "europe-west", \#(keys)}"#)
      try residue.scratch.write("\(name)/Documents/a.txt", text: "hello")
    }
    try residue("scan", "first", "--json", "first.json")
    #expect(try retest() == [state == "fixed" ? "exit 0" : "exit 3", "1 \(state)"])
    #expect(try residue("diff", "first.json", "new").status == (state == "fixed" ? 0 : 3))
  }

  @Test func aFileNameInTheVerdictStaysTextInMarkdown() throws {
    try write("new", documents: [], tmp: [])
    var random = SeededRandom(37)
    try residue.scratch.write("new/Documents/[a](b) @team", random.bytes(9000))
    let text = try residue("diff", "first.json", "new", "--retest", "--markdown", "-").output
    #expect(text.contains("team"))
    #expect(!text.contains("[a](b)"))
  }

  @Test func aRenamedKeyIsNoFix() throws {
    try write("new", documents: [], tmp: [#""session": {\#(Self.token)}"#])
    #expect(try retest() == ["exit 1", "1 fixed", "2 open"])
  }

  @Test func aNewLeakFailsThoughEveryIssueIsFixed() throws {
    try write("new", documents: [], tmp: [])
    try residue.scratch.write("new/Library/d.json", text: #"{"passphrase": "Fake-Horse-77"}"#)
    #expect(try retest() == ["exit 1", "1 fixed", "2 fixed"])
  }

  @Test func aLeakThatMovedToAnotherFileIsStillOpen() throws {
    try write("new", documents: [], tmp: [])
    try residue.scratch.write("new/Library/d.json", text: "{\(Self.password)}")
    #expect(try retest() == ["exit 1", "1 partly-fixed", "2 fixed"])
  }

  @Test func whatWasNotSearchedForNeverPasses() throws {
    try write("old", documents: [#""a": "Fake-Canary-5""#], tmp: [])
    try residue("scan", "old", "--canary", "note=Fake-Canary-5", "--json", "first.json")
    try write("new", documents: [], tmp: [])
    #expect(try retest() == ["exit 3", "1 unverified"])
    let allowed = try residue("diff", "first.json", "new", "--retest", "--allow-gaps")
    #expect(allowed.status == 0)
    #expect(allowed.output.contains("INCOMPLETE"))
    #expect(!allowed.output.contains("PASSED"))
  }

  @Test func anAcceptedRiskStaysListedAndAFalseAlarmDoesNot() throws {
    try write("new", documents: [Self.password, Self.token], tmp: [])
    try accept(asFalseAlarm: false)
    #expect(try retest("--config", "c.json") == ["exit 0", "1 open", "2 fixed"])
    try accept(asFalseAlarm: true)
    #expect(try retest("--config", "c.json") == ["exit 0", "2 fixed"])
  }

  @Test func aRenamedMarkedKeyIsNotCalledFixed() throws {
    let mark = #"{"path": "Documents/a.json", "location": "Fake Clinic", "rule": "personal.health"}"#
    try residue.scratch.write("c.json", text: #"{"marks": [\#(mark)]}"#)
    try write("old", documents: [#""Fake Clinic": "zq-17""#], tmp: [])
    try residue("scan", "old", "--config", "c.json", "--json", "first.json")
    #expect(try residue.scratch.read("first.json").find("Fake Clinic") == nil)
    try write("new", documents: [#""c9": "zq-17""#], tmp: [])
    #expect(try retest("--config", "c.json") == ["exit 3", "1 unverified"])
  }

  @Test func aRenamedMarkedColumnIsNotCalledFixed() throws {
    for (name, column) in [("base", "c2"), ("new", "c9")] {
      let database = try SQLiteWriter("CREATE TABLE t1(\(column)); INSERT INTO t1 VALUES('zq-17')")
      for (path, bytes) in database.files(at: "\(name)/Documents/a.sqlite") {
        try residue.scratch.write(path, bytes)
      }
      try residue.scratch.write("\(name)/Library/Caches/c.txt", text: "hello")
    }
    let mark = #"{"path": "Documents/a.sqlite", "location": "c2", "rule": "personal.health"}"#
    try residue.scratch.write("c.json", text: #"{"marks": [\#(mark)]}"#)
    try residue("scan", "base", "--config", "c.json", "--json", "first.json")
    #expect(try retest("--config", "c.json") == ["exit 3", "1 unverified"])
  }

  @Test func anOpenReviewDoesNotPass() throws {
    for name in ["old", "new"] { try write(name, documents: [#""lat": 48.85837, "lon": 2.29448"#], tmp: []) }
    #expect(try residue("scan", "old", "--json", "first.json").status == 3)
    #expect(try retest() == ["exit 3", "1 open"])
  }
}
