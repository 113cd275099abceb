import Foundation
import ResidueModel
import Testing

@Suite struct CommandAuditTests {
  private static let secret: String = "FAKE-Heron-Kettle-41"
  private static let canary: String = "--canary=word=\(secret)"

  private var residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    try makeApp("leaky", note: "remember \(Self.secret) today")
    try makeApp("clean", note: "nothing to remember")
  }

  private func makeApp(_ name: String, id: String = "com.example.bank", note: String) throws {
    try residue.scratch.write(
      "\(name)/AppDataInfo.plist",
      text: "<plist><dict><key>CFBundleIdentifier</key><string>\(id)</string></dict></plist>")
    try residue.scratch.write("\(name)/AppData/Documents/note.txt", text: note)
  }

  @Test func exitsByWhatItFound() throws {
    #expect(try residue("scan", "clean", Self.canary).status == 0)
    #expect(try residue("scan", "leaky", Self.canary).status == 1)
    #expect(try residue("scan", "leaky", Self.canary, "--fail-on", "never").status == 0)
    #expect(try residue("scan", "nowhere").isRefusal(saying: "nowhere"))
    try residue.scratch.write("clean/AppData/Library/Preferences/cut.plist", "bplist00cut")
    #expect(try residue("scan", "clean").status == 3)
    let allowed = try residue("scan", "clean", "--allow-gaps", "--quiet")
    #expect(allowed.status == 0)
    #expect(allowed.output + allowed.errors == "")
  }

  @Test func standardOutputHoldsOnlyTheReport() throws {
    let outcome = try residue(
      "scan", "leaky", Self.canary, "--json", "-", "--html", "r.html", "--junit=/dev/null")
    #expect(try outcome.report().findings.map(\.canary) == ["word"])
    #expect(outcome.errors == "")
    #expect(!outcome.output.contains(Self.secret))
    #expect(try residue.names() == ["clean", "leaky", "r.html"])
  }

  @Test mutating func takesCanariesFromTheEnvironment() throws {
    residue.environment["RESIDUE_CANARY_MY_WORD"] = Self.secret
    #expect(try residue("scan", "leaky", "--json", "-").report().findings.map(\.canary) == ["my_word"])
    residue.environment["RESIDUE_CANARY_MY_WORD"] = Self.secret + "\r\n"
    #expect(try residue("scan", "leaky").status == 1)
    // An unset CI secret expands to nothing, which must not pass for clean.
    residue.environment["RESIDUE_CANARY_MY_WORD"] = ""
    #expect(try residue("scan", "leaky").isRefusal(saying: "RESIDUE_CANARY_MY_WORD"))
  }

  @Test func readsTheConfigurationButNotFromTheEvidence() throws {
    try residue.scratch.write("residue.json", #"{"failOn": "never"}"#)
    #expect(try residue("scan", "leaky", Self.canary).status == 0)
    #expect(try residue("scan", "leaky", Self.canary, "--fail-on", "high").status == 1)
    #expect(try residue("scan", ".", Self.canary).status == 1)
    #expect(try residue("scan", "leaky", "--config", "missing.json").isRefusal(saying: "missing.json"))
  }

  @Test(arguments: [
    ("leaky/r.json", "inside the evidence"), ("to-folder/r.json", "inside the evidence"),
    ("to-new-file", "inside the evidence"), ("to-folder/../r.json", "inside the evidence"),
    ("nowhere/r.json", "cannot write"), ("clean", "cannot write"), ("./canaries", "overwrite an input"),
    ("r.html", "overwrite the --json report"),
  ])
  func refusesAnOutputPath(path: String, message: String) throws {
    try residue.scratch.write("canaries", text: "word=\(Self.secret)")
    for (link, target) in [("to-folder", "leaky/AppData"), ("to-new-file", "leaky/new.json")] {
      try FileManager.default.createSymbolicLink(atPath: residue.scratch[link], withDestinationPath: target)
    }
    let outcome = try residue("scan", "leaky", "--canaries", "canaries", "--json", path, "--html", "r.html")
    #expect(outcome.isRefusal(saying: message), "\(outcome)")
    #expect(try residue.names(in: "leaky") == ["AppData", "AppDataInfo.plist"])
    #expect(try !residue.names().contains("r.html"))
  }

  @Test func aFailedWriteKeepsTheOldReport() throws {
    try residue.scratch.write("r.html", "old")
    let limited = ["sh", "-c", "ulimit -f 4; exec \"$0\" \"$@\"", CommandRunner.executable]
    #expect(
      try residue.run(limited + ["scan", "leaky", "--html", "r.html"]).isRefusal(
        saying: "cannot write r.html"))
    #expect(try residue.scratch.read("r.html") == "old")
    #expect(try residue.names() == ["clean", "leaky", "r.html"])
  }

  @Test func revealedValuesStayPrivateAndAreNotPassedOn() throws {
    try residue("scan", "leaky", Self.canary, "--reveal", "--json", "shown.json")
    #expect(try residue.scratch.read("shown.json").string.contains(Self.secret))
    #expect(try residue.permissions(of: "shown.json") == 0o600)
    let merged = try residue("merge", "shown.json", "--json", "-")
    #expect(merged.status == 1)
    #expect(try merged.report().artifacts.allSatisfy { $0.sha256 == nil })
    for outcome in [merged, try residue("diff", "clean", "shown.json", "--html", "-")] {
      #expect(outcome.output.contains("note.txt"))
      #expect(!outcome.output.contains(Self.secret))
    }
    #expect(try residue("merge", "shown.json", "--json", "-", "--reveal").output.contains(Self.secret))
  }

  @Test func comparesReportsAndSourcesAlike() throws {
    try residue("scan", "clean", Self.canary, "--json", "old")
    try residue("scan", "leaky", Self.canary, "--json", "new", "--fail-on", "never")
    for (old, new) in [("old", "new"), ("old", "leaky"), ("clean", "leaky")] {
      let outcome = try residue("diff", old, new, Self.canary, "--json", "-")
      let changes = try outcome.json()["changes"] as? [[String: Any]]
      #expect(outcome.status == 1)
      #expect(changes?.map { $0["status"] as? String } == ["new"])
    }
    #expect(try residue("diff", "old", "new", "--fail-on", "critical").status == 0)
    #expect(try residue("diff", "old", "new", "--markdown", "-").output.contains("note.txt"))
    let gated = try residue("scan", "leaky", Self.canary, "--baseline", "new", "--json", "-")
    #expect(gated.status == 0)
    #expect(try gated.report().findings.count == 1)
  }

  @Test func mapsOneBundleIdToAnother() throws {
    try makeApp("debug", id: "com.example.debug", note: Self.secret)
    let options = [Self.canary, "--map-app=com.example.debug=com.example.bank", "--app=com.example.bank"]
    #expect(try residue.run([CommandRunner.executable, "diff", "debug", "leaky"] + options).status == 0)
    #expect(try residue("diff", "debug", "leaky", Self.canary).status == 1)
    #expect(
      try residue("diff", "debug", "leaky", Self.canary, "--map-app=com.example.debug=com.example.bank")
        .status == 0)
  }

  @Test func aDamagedReportIsNotScannedAsEvidence() throws {
    try residue("scan", "leaky", "--json", "whole", "--html", "page", "--junit", "tests")
    try residue.scratch.write("cut", try residue.scratch.read("whole").slice(upTo: 40))
    try residue.scratch.write("foreign", #"{"results": []}"#)
    try residue.scratch.write("empty.json", "")
    try residue.scratch.write("download/report.json", residue.scratch.read("whole"))
    #expect(try residue("diff", "whole", "download").isRefusal(saying: "holds a report"))
    for name in ["cut", "foreign", "empty.json", "page", "tests"] {
      #expect(try residue("diff", "whole", name).isRefusal(saying: "\(name): "), "\(name)")
    }
  }

  @Test func extractsAndListsApps() throws {
    #expect(try residue("apps", "leaky").output.contains("com.example.bank"))
    #expect(try residue("extract", "leaky", "--out", "leaky/out").isRefusal(saying: "inside the evidence"))
    let outcome = try residue("extract", CommandRunner.sample("leaky-v1"), "--out", "out")
    #expect(outcome.status == 0)
    #expect(outcome.output.contains("secrets"))
    #expect(try residue.names(in: "out").contains("records.jsonl"))
    #expect(try residue("extract", "leaky", "--out", "out").status == 2)
  }

  @Test mutating func aTerminalGetsProgressAndColourUnlessAskedOtherwise() throws {
    let colour = try Regex("\u{1B}\\[[0-9;]+m")
    let screen = try residue.onTerminal(["scan", "leaky", Self.canary]).screen
    #expect(screen.contains("\r\u{1B}[K["))
    #expect(screen.contains(colour))
    residue.environment["NO_COLOR"] = "1"
    #expect(try !residue.onTerminal(["scan", "leaky", Self.canary]).screen.contains(colour))
    let piped = try residue("scan", "leaky", Self.canary)
    #expect(!piped.output.contains("\u{1B}"))
    #expect(piped.errors == "")
  }

  @Test func findsACanaryInTheNameOfAnEmptyFolderOrALink() throws {
    let documents = residue.scratch["clean/AppData/Documents"]
    try FileManager.default.createDirectory(
      atPath: "\(documents)/\(Self.secret)/inbox", withIntermediateDirectories: true)
    try FileManager.default.createSymbolicLink(
      atPath: "\(documents)/\(Self.secret).db", withDestinationPath: "none")
    let outcome = try residue("scan", "clean", Self.canary, "--json", "-")
    #expect(
      try outcome.report().findings.map { $0.occurrences[0].location }.sorted() == [
        "file name", "folder name",
      ])
    #expect(!outcome.output.contains(Self.secret))
  }

  @Test func judgesStoredReportsByTodaysConfiguration() throws {
    try residue("scan", "clean", Self.canary, "--json", "old")
    try residue("scan", "leaky", Self.canary, "--json", "new")
    try residue.scratch.write("accepts", #"{"accepted": [{"rule": "canary", "reason": "Test data"}]}"#)
    try residue.scratch.write("lowers", #"{"severity": {"canary": "low"}}"#)
    for file in ["accepts", "lowers"] {
      #expect(try residue("diff", "old", "new", "--config", file).status == 0)
    }
    #expect(try residue("merge", "old", "new", "--config", "accepts", "--json", "-").report().notes.isEmpty)

    try residue("scan", "leaky", Self.canary, "--config", "accepts", "--json", "accepted")
    #expect(try residue("merge", "accepted").status == 0)
    try residue.scratch.write("withdrawn", "{}")
    #expect(
      try residue("scan", "leaky", Self.canary, "--baseline", "accepted", "--config", "withdrawn").status == 1
    )
    #expect(try residue("merge", "accepted", "--config", "withdrawn").status == 1)
    let stored = try residue.scratch.read("accepted").string
    try residue.scratch.write(
      "expired", text: stored.replacing(#""Test data""#, with: #""Test data", "expires": "2020-01-01""#))
    #expect(try residue("merge", "expired").status == 1)
  }

  @Test func aTeamsRulesTakeNumbers() throws {
    try residue.scratch.write(
      "clean/AppData/Documents/a.json", #"{"grade": 7, "due": 12.5, "n": 123456789, "m": 5}"#)
    try residue.scratch.write(
      "residue.json",
      #"{"rules": [{"id": "a", "names": ["grade", "due"]}, {"id": "b", "pattern": "^\\d{9}$"}]}"#)
    let findings = try residue("scan", "clean", "--json", "-").report().findings
    #expect(findings.map { $0.occurrences[0].location }.sorted() == ["due", "grade", "n"])
  }
}
