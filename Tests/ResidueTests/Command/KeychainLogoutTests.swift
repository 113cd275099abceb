import Foundation
import ResidueModel
import Testing

/// What `logout` makes of the Keychain, in a Simulator's folder and in exports.
@Suite struct KeychainLogoutTests {
  private static let session = "FAKEsession0123456789"
  private let residue: CommandRunner

  init() throws { residue = try CommandRunner() }

  /// A Simulator with the app and a Keychain that Python and openssl write. `items` maps each of the
  /// app's services to its secret. An item of the system's own is always there too.
  private func simulator(_ name: String, items: [String: String], note: String = "none") throws -> String {
    let container = "\(name)/data/Containers/Data/Application/00000000-1111-2222-3333-444444444444"
    try residue.scratch.write(
      "\(container)/.com.apple.mobile_container_manager.metadata.plist",
      binaryPlist(["MCMMetadataIdentifier": "com.example.bank"]))
    try residue.scratch.write("\(container)/Documents/note.txt", text: note)
    let script = """
      import json, pathlib, sys
      from sample_generator.install import Install
      from sample_generator.keychain import simulator_database
      common = {"agrp": "FAKETEAMID.com.example.bank", "acct": "fake-account", "pdmn": "aku"}
      items = [{**common, "svce": k, "v_Data": v.encode()} for k, v in json.loads(sys.argv[2]).items()]
      items.append({**common, "agrp": "apple", "svce": "system", "v_Data": b"FAKEsystem0123456789"})
      for path, content in simulator_database(sys.argv[1], items, Install(version=1, is_leaky=False)).items():
          pathlib.Path(path).parent.mkdir(parents=True, exist_ok=True)
          pathlib.Path(path).write_bytes(content)
      """
    let written = try residue.run([
      "PYTHONPATH=\(Repository.root)/scripts", "python3", "-B", "-c", script,
      "\(name)/data/Library/Keychains/keychain-2-debug.db",
      String(decoding: JSONEncoder().encode(items), as: UTF8.self),
    ])
    try #require(written.status == 0, "\(written.errors)")
    return name
  }

  @Test(arguments: [
    (["session": session], 1), (["renamed": session], 1), (["seen": "1"], 1),
    (["session": "FAKEguest9876543210"], 0), ([:], 0),
  ])
  func anItemThatStaysFails(left: [String: String], status: Int) throws {
    let signedIn = try simulator("in", items: ["session": Self.session, "seen": "1"])
    let outcome = try residue(
      "logout", signedIn, simulator("out", items: left), "--app", "com.example.bank", "--json", "-")
    #expect(outcome.status == Int32(status))
    #expect(!outcome.output.contains(Self.session))
    #expect(try outcome.report().findings.map(\.ruleID) == (status == 1 ? [.survivingItem] : []))
  }

  @Test func aSecretThatMovedIntoAFileFails() throws {
    let signedIn = try simulator("in", items: ["session": Self.session])
    let signedOut = try simulator("out", items: [:], note: Self.session)
    let report = try residue("logout", signedIn, signedOut, "--app", "com.example.bank", "--json", "-")
      .report()
    #expect(report.findings.map(\.occurrences[0].path) == ["Documents/note.txt"])
  }

  @Test func aFreshInstallCancelsItsOwnItem() throws {
    let own = ["installation": "FAKEinstall0123456789"]
    let signedIn = try simulator("in", items: own.merging(["session": Self.session]) { $1 })
    let signedOut = try simulator("out", items: own)
    #expect(try residue("logout", signedIn, signedOut).status == 1)
    #expect(try residue("logout", signedIn, signedOut, "--fresh", simulator("fresh", items: own)).status == 0)
  }

  @Test func exportsAreGivenInTheOrderOfTheSources() throws {
    let item =
      [
        "agrp": "FAKETEAMID.com.example.bank", "svce": "session", "pdmn": "aku",
        "v_Data": Data(Self.session.utf8),
      ] as [String: Any]
    try residue.scratch.write("full.plist", binaryPlist(["genp": [item]]))
    try residue.scratch.write("empty.json", "[]")
    try residue.scratch.write("app/Documents/note.txt", "none")
    for (after, status) in [("full.plist", Int32(1)), ("empty.json", 0)] {
      #expect(
        try residue("logout", "app", "app", "--keychain", "full.plist", "--keychain", after).status == status)
    }
    #expect(try residue("logout", "app", "app", "--keychain", "full.plist").isRefusal(saying: "twice"))
    try residue.scratch.write(
      "in/Documents/a.json", text: #"{"access_token": "FAKEk7Qx2mPz9LwR4vTn8bYc3HdJ6sGe"}"#)
    for (fresh, status) in [("full.plist", Int32(0)), ("empty.json", 1)] {
      let outcome = try residue(
        "logout", "in", "app", "--fresh", "app", "--keychain", "full.plist", "--keychain", "full.plist",
        "--keychain", fresh)
      #expect(outcome.status == status)
    }
  }
}
