import ResidueModel
import Testing

@Suite struct LogoutTests {
  private static let token = "FAKEk7Qx2mPz9LwR4vTn8bYc3HdJ6sGe"
  private let residue: CommandRunner

  init() throws { residue = try CommandRunner() }

  private func source(_ name: String, _ json: String) throws -> String {
    try residue.scratch.write("\(name)/Library/state.json", text: json)
    try residue.scratch.write("\(name)/Documents/a.txt", text: "a")
    return name
  }

  @Test(arguments: [
    ("{}", 0), (#"{"access_token": "FAKEguestV5nB2xQ8rTz4KmW7pLc3Yd"}"#, 0),
    (#"{"access_token": "\#(token)"}"#, 1),
    (#"{"last": "\#(Bytes(utf8: token).hex)"}"#, 1), (#"{"pin": "739154"}"#, 1),
  ])
  func whatSurvivesFails(after: String, status: Int) throws {
    let before = try source("in", #"{"access_token": "\#(Self.token)", "pin": "739154"}"#)
    let outcome = try residue("logout", before, source("out", after), "--json", "-")
    #expect(outcome.status == Int32(status))
    #expect(!outcome.output.contains(Self.token))
  }

  @Test func aTestThatNeverSignedInProvesNothing() throws {
    let own = #"{"api_token": "\#(Self.token)"}"#
    #expect(
      try residue("logout", source("a", own), source("b", own), "--fresh", source("c", own), "--allow-gaps")
        .status == 3)
  }

  @Test func onlyWhatIsAcceptedAfterLogoutIs() throws {
    let same = try source("a", #"{"access_token": "\#(Self.token)"}"#)
    for (flag, status) in [(false, Int32(1)), (true, 0)] {
      try residue.scratch.write(
        "residue.json", text: #"{"accepted": [{"rule": "token.*", "reason": "a", "afterLogout": \#(flag)}]}"#)
      #expect(try residue("logout", same, same, "--json", "logout.json").status == status)
      #expect(try residue("merge", "logout.json").status == status)
    }
  }

  @Test func aRowThatTheLogoutDeletedNeedsErasingAndNotDeleting() throws {
    let create =
      "PRAGMA secure_delete = OFF; CREATE TABLE t (access_token); INSERT INTO t VALUES ('\(Self.token)'), ('');"
    for (name, sql) in [("in", create), ("out", create + "DELETE FROM t WHERE rowid = 1;")] {
      for (path, bytes) in try SQLiteWriter(sql).files(at: "\(name)/Documents/a.sqlite") {
        try residue.scratch.write(path, bytes)
      }
    }
    #expect(try residue("logout", "in", "in").output.contains("Fix: Delete this data at sign-out"))
    #expect(try residue("logout", "in", "out").output.contains("Fix: Set PRAGMA secure_delete"))
  }

  @Test func aMinorSurvivorAlsoFailsAMerge() throws {
    let same = try source("a", #"{"email": "jane.fakeley@fakemail.at"}"#)
    #expect(try residue("logout", same, same, "--json", "logout.json").status == 1)
    #expect(try residue("merge", "logout.json").status == 1)
    #expect(try residue("merge", "logout.json", "--fail-on", "medium").status == 0)
  }

  @Test func onlyALogoutsOwnBaselineExcusesASurvivor() throws {
    let same = try source("a", #"{"access_token": "\#(Self.token)"}"#)
    try residue("scan", same, "--json", "scan.json")
    try residue("scan", same, "--values-from", same, "--json", "capture.json")
    try residue("logout", same, same, "--json", "logout.json", "--omit-clean")
    #expect(try residue("logout", same, same, "--baseline", "logout.json").status == 0)
    #expect(try residue("merge", "logout.json", "--baseline", "logout.json").status == 0)
    #expect(try residue("diff", "logout.json", "logout.json").status == 0)
    for arguments in [
      ["logout", same, same, "--baseline", "scan.json"],
      ["logout", same, same, "--baseline", "capture.json"],
      ["logout", same, same, "--baseline", "logout.json", "--baseline", "scan.json"],
      ["scan", same, "--baseline", "logout.json"], ["diff", "scan.json", "logout.json"],
      ["diff", "logout.json", same],
      ["merge", "logout.json", "--baseline", "scan.json"], ["merge", "logout.json", "scan.json"],
    ] {
      #expect(
        try residue.run([CommandRunner.executable] + arguments).isRefusal(saying: "same command"),
        "\(arguments)")
    }
  }

  @Test func aCapturesValueIsFoundUnderAnyName() throws {
    let capture =
      #"{"log": {"entries": [{"request": {"headers": [{"name": "Authorization", "value": "Bearer \#(Self.token)"}]}}]}}"#
    let leaky = try source("a", #"{"user": "\#(Self.token)"}"#)
    let clean = try source("b", "{}")
    try residue.scratch.write("a.har", text: capture)
    let report = try residue("scan", leaky, "--values-from", "a.har", "--json", "-").report()
    #expect(report.findings.map { $0.occurrences[0].detail } == ["the same value as in a.har"])
    #expect(report.findings[0].occurrences[0].knownValue == true)
    #expect(!report.isOfLogout)
    try residue.scratch.write("a.har", text: String(capture.dropLast()))
    #expect(try residue("scan", clean, "--values-from", "a.har").status == 3)
    try residue.scratch.write("a.har", text: "<html>")
    #expect(try residue("scan", clean, "--values-from", "a.har").isRefusal(saying: "not a HAR file"))
  }

  @Test func aCaptureShowsWhichCanariesWereTyped() throws {
    try residue.scratch.write("old.json", text: #"{"access_token": "\#(Self.token)"}"#)
    try residue.scratch.write("new.json", text: #"{"user": "fake.person@example.org"}"#)
    let app = try source("app", "{}")
    func scan(_ captures: String...) throws -> CommandRunner.Outcome {
      try residue.run(
        [CommandRunner.executable, "scan", app, "--json", "-"] + captures.flatMap { ["--values-from", $0] }
          + ["--canary", "email=fake.person@example.org", "--canary", "password=Fake-Horse-7"])
    }
    #expect(try scan().report().canariesNotInCapture == nil)
    let stale = try scan("old.json")
    #expect(stale.status == 3)
    #expect(try stale.report().canariesNotInCapture == ["email", "password"])
    let both = try scan("old.json", "new.json")
    #expect(both.status == 0)
    #expect(try both.report().canariesNotInCapture == ["password"])
    #expect(try both.report().notes.contains { $0.contains("old.json contains none") })
    let ofApp = try scan(source("other", #"{"access_token": "\#(Self.token)"}"#))
    #expect(ofApp.status == 0)
    #expect(try ofApp.report().canariesNotInCapture == nil)
    #expect(try residue("scan", app, "--values-from", "old.json").status == 0)
  }

  @Test func aSecondSourceThatCannotShowASurvivorProvesNothing() throws {
    let before = try source("in", "{}")
    try residue.scratch.write("in/Library/Caches/a.json", text: #"{"access_token": "\#(Self.token)"}"#)
    try residue("scan", before, "--json", "scan.json")
    #expect(try residue("logout", before, "scan.json").output.contains("not a report"))
    #expect(try residue("logout", before, source("out", "{}")).status == 3)
    try residue.scratch.write("out/Library/Caches/a.json", text: "{}")
    #expect(try residue("logout", before, "out").status == 0)
  }
}
