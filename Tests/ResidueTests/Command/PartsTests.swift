import Foundation
import ResidueModel
import Testing

struct PartsTests {
  private static let password = "FAKE-Otter-Lamp-73"
  private static let nickname = "zafafabuvu"
  private let residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    try residue.scratch.write("typed.env", text: "password=\(Self.password)\nnickname=\(Self.nickname)\n")
    try residue.scratch.write("residue.json", text: #"{"canaryFile": "typed.env", "controls": ["nickname"]}"#)
  }

  /// Scans an app whose one file holds `text`, and writes the report to `NAME.json`.
  @discardableResult
  private func scan(_ name: String, holding text: String, _ options: String...) throws
    -> CommandRunner.Outcome
  {
    let app = try Scratch(container: ["Documents/state.txt": Bytes(utf8: text)])
    defer { withExtendedLifetime(app) {} }
    return try residue.run(
      [CommandRunner.executable, "scan", app.path, "--part", name, "--json", name + ".json"] + options)
  }

  @Test(arguments: ["", "--html", "--sarif", "--junit", "--markdown"])
  func everyFormatNamesThePartsInTheOrderGiven(format: String) throws {
    for name in ["Chat", "SignIn"] { try scan(name, holding: "\(Self.nickname) \(Self.password)") }
    let outcome = try residue.run(
      [CommandRunner.executable, "merge", "SignIn.json", "Chat.json"] + (format.isEmpty ? [] : [format, "-"]))
    #expect(outcome.status == 1)
    #expect(outcome.output.contains("seen first in “SignIn” and then in “Chat”"))
  }

  @Test func aPartsNameHoldsNoValue() throws {
    let token = "Zk3vQ9xLm2Rt7WbN4cYh8JpD5sGa"
    let app = try Scratch(container: ["Documents/a.json": Bytes(utf8: #"{"access_token": "\#(token)"}"#)])
    defer { withExtendedLifetime(app) {} }
    let outcome = try residue("scan", app.path, "--part", "Login \(Self.password) \(token)", "--json", "-")
    #expect(try outcome.report().sources[0].part == "Login ‹redacted› ‹redacted›")
    #expect(!outcome.output.contains(Self.password))
    #expect(!outcome.output.contains(token))
  }

  @Test func eachPartHoldsTheControlsThatItsScanNamed() throws {
    #expect(try scan("Launch", holding: "nothing yet", "--no-control").status == 0)
    #expect(try scan("Early", holding: Self.nickname, "--no-control").status == 0)
    try scan("SignIn", holding: Self.nickname)
    try scan("Chat", holding: "it crashed")
    let passing = try residue("merge", "Launch.json", "Early.json", "SignIn.json", "--json", "first.json")
    #expect(passing.status == 0)
    #expect(!passing.output.contains("nickname"))
    try residue("merge", "Chat.json", "SignIn.json", "--json", "second.json")
    let failing = try residue("merge", "first.json", "second.json", "--allow-gaps", "--junit", "r.xml")
    #expect(failing.status == 3)
    #expect(failing.output.contains("“nickname” in the part “Chat”,"))
    #expect(try residue.scratch.read("r.xml").find("not found in the part “Chat”") != nil)
  }

  @Test func aControlThatNoPartWasScannedForIsRefused() throws {
    try residue.scratch.write("plain.json", text: #"{"canaryFile": "typed.env"}"#)
    try scan("Chat", holding: "it crashed", "--config", "plain.json")
    #expect(
      try residue("merge", "Chat.json").isRefusal(
        saying: "no part was scanned for the configuration's control canary “nickname”"))
    try residue.scratch.write("value.json", text: #"{"controls": ["\#(Self.nickname)"]}"#)
    let outcome = try residue("merge", "Chat.json", "--config", "value.json")
    #expect(outcome.isRefusal(saying: "control canary number 1"))
    #expect(!outcome.errors.contains(Self.nickname))
  }
}
