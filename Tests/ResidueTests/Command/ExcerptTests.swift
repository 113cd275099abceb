import Foundation
import ResidueModel
import Testing

/// What an excerpt shows of a value by default, with `--partial` and with `--reveal`.
@Suite struct ExcerptTests {
  private static let password = "Qz-Fake-Horse-7!"
  private let residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    try residue.scratch.write(
      "app/Documents/a.json",
      text:
        #"{"status": "Fakegold", "jane": {}, "form": {"nick": "fakejo", "password": "\#(Self.password)"}}"#)
  }

  private func lines(_ arguments: String...) throws -> [String] {
    let report = try residue.run([CommandRunner.executable] + arguments + ["--json", "-"]).report()
    return try #require(report.findings.first?.occurrences[0].shownExcerpt)
  }

  @Test func eachLevelShowsNoMoreThanItSays() throws {
    let masked = ["  form › nick: ‹redacted›", "  status: ‹redacted›"]
    #expect(try lines("scan", "app") == ["→ form › password: ‹redacted›"] + masked)
    #expect(try lines("scan", "app", "--partial") == ["→ form › password: ‹16 characters: Qz…7!›"] + masked)
    #expect(
      try lines("scan", "app", "--reveal") == [
        "→ form › password: \(Self.password)", "  form › nick: fakejo", "  status: Fakegold",
      ])
    #expect(try residue("scan", "app", "--reveal").output.contains("status: Fakegold"))
  }

  @Test func aShortValueShowsOnlyItsLength() throws {
    try residue.scratch.write("short/Documents/a.json", text: #"{"password": "Fake-Hors-7"}"#)
    #expect(try lines("scan", "short", "--partial") == ["→ password: ‹11 characters›"])
  }

  @Test func aCanaryGoesByItsLabel() throws {
    let text = try residue(
      "scan", "app", "--canary=secret=\(Self.password)", "--canary=who=fakejo", "--json", "-"
    ).output
    #expect(text.contains("→ form › password: ‹canary “secret”›"))
    #expect(text.contains("  form › nick: ‹canary “who”›"))
    #expect(!text.contains(Self.password))
    #expect(!text.contains("fakejo"))
  }

  @Test(arguments: ["--sarif", "--junit", "--markdown"])
  func otherFormatsNeverShowAWholeValue(format: String) throws {
    try residue("scan", "app", "--reveal", "--json", "revealed.json")
    for command in [
      ["scan", "app"], ["merge", "revealed.json"], ["diff", "revealed.json", "app", "--retest"],
    ] {
      let text = try residue.run([CommandRunner.executable] + command + ["--reveal", format, "-"]).output
      #expect(text.contains("a.json"))
      #expect(!text.contains(Self.password))
      #expect(!text.contains("Fakegold"))
    }
  }

  @Test func aStoredReportPassesOnOnlyWhatIsAskedForAgain() throws {
    try residue("scan", "app", "--reveal", "--partial", "--json", "both.json")
    #expect(try lines("merge", "both.json") == lines("scan", "app"))
    #expect(try lines("merge", "both.json", "--partial") == lines("scan", "app", "--partial"))
    #expect(try lines("merge", "both.json", "--reveal") == lines("scan", "app", "--reveal"))
    #expect(try !residue("merge", "both.json", "--reveal", "--json", "-").output.contains("Qz…"))
    for format in ["--json", "--html"] {
      let text = try residue("diff", "both.json", "both.json", "--retest", format, "-").output
      #expect(text.contains("‹redacted›"))
      #expect(!text.contains("Qz"))
      #expect(!text.contains("Fakegold"))
    }
  }

  @Test func routineHeadersAreLeftOut() throws {
    let report = try residue("scan", CommandRunner.sample("leaky-v1"), "--no-ocr", "--json", "-").report()
    let finding = try #require(report.findings.first { $0.rule == "token.jwt" })
    let headers = finding.occurrences[0].excerpt?.filter { $0.contains("headers") }
    #expect(headers == ["→ request headers › Authorization: ‹redacted›"])
  }

  @Test func aLogLineNamesItsValueAndIsRevealedWhole() throws {
    let line = "17:19:55 Login.swift:88 signing in with password=\(Self.password) again"
    try residue.scratch.write("log/Documents/a.log", text: "17:19:54 started\n\(line)\n17:19:56 done\n")
    #expect(try lines("scan", "log") == ["→ 17:19:55 Login.swift:88 … password: ‹redacted›"])
    #expect(try lines("scan", "log", "--reveal") == ["→ \(line)"])
  }

  @Test func showTakesPartial() throws {
    let fingerprint = try #require(residue("scan", "app", "--json", "-").report().findings.first).fingerprint
    let text = try residue("show", "app", fingerprint, "--partial").output
    #expect(text.contains("password: ‹16 characters: Qz…7!›"))
    #expect(text.contains("nick: ‹redacted›"))
  }

  @Test func theReportNamesItsCommandWithoutSecretsOrFolders() throws {
    try residue.scratch.write("private/\(Self.password).env", text: "other=Fake-Other-9\n")
    let report = try residue(
      "scan", residue.scratch["app"], "--jobs", "1", "--fail-on", "high", "--canary", "pin=\(Self.password)",
      "--canaries", "private/\(Self.password).env", "--quiet", "--json", "-"
    ).report()
    #expect(
      report.command == "residue scan app --canaries '‹redacted›.env' --canary pin=VALUE --fail-on high")
  }

  @Test func searchFindsPartOfAValueAndAScanDoesNot() throws {
    try residue.scratch.write(
      "parts/Documents/a.json",
      text: #"{"a": "xxvelocirapxx", "b": 7482913, "c": "6F9619FF-8B86-D011-B42D-00C04FC964FF"}"#)
    let statuses = try ["locir", "8291", "9619F", "zzqq"].map { try residue("search", "parts", $0).status }
    #expect(statuses == [1, 1, 1, 0])
    #expect(try residue("scan", "parts", "--canary", "a=locir", "--canary", "b=8291").status == 0)
  }
}
