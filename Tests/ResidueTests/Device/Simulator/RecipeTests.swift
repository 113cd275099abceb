import Foundation
import ResidueModel
import Testing

/// Runs the scripts of `docs/ci.md` as they are printed there, against the double of `xcrun`.
struct RecipeTests {
  private static let password = "FAKE-Heron-Desk-41"
  private static let nickname = "zafafabuvu"
  private var residue: CommandRunner
  private let blocks: [String]
  private let container: String

  init() throws {
    residue = try CommandRunner()
    try residue.installXcrun()
    residue.putExecutableOnPath()
    let apps = "device/data/Containers/Data/Application"
    let folders = try residue.names(in: apps)
    let own = try #require(folders.first { $0.hasPrefix("52") })
    container = "\(apps)/\(own)"
    blocks = try Manual.page("docs/ci.md")
      .components(separatedBy: "```sh\n").dropFirst().map { $0.components(separatedBy: "```")[0] }
    for script in ["ci/copy-step", "ci/check-run"] {
      chmod(try residue.scratch.write(script, text: block(holding: "#!/bin/sh\n# \(script)")), 0o755)
    }
    try residue.scratch.write("canaries.env", text: "password=\(Self.password)\nnickname=\(Self.nickname)\n")
  }

  private func block(holding text: String) throws -> String {
    try #require(blocks.first { $0.contains(text) })
  }

  private func shell(_ script: String) throws -> CommandRunner.Outcome {
    try residue.run(["sh", "-ec", script])
  }

  /// Plays a suite. After `leakingStep` the password is in a file, which the next step deletes.
  private func play(_ steps: [String], leakingStep: String? = nil) throws {
    try #require(shell("rm -rf copies").status == 0)
    for step in steps {
      try residue.scratch.write(
        container + "/Documents/name.txt", text: step == "Launch" ? "" : Self.nickname)
      if step == leakingStep { try residue.scratch.write(container + "/tmp/order.txt", text: Self.password) }
      try #require(residue.run(["ci/copy-step", "AAAA", step]).status == 0)
      unlink(residue.scratch[container + "/tmp/order.txt"])
    }
  }

  @Test func theRecipeFindsTheStepThatLeakedAndTheOneThatDied() throws {
    let steps = ["Launch", "SignIn", "Checkout / pays", "Chat"]
    let writeBaseline = try block(holding: "--fail-on never")
    let check = try block(holding: "ci/check-run --baseline")
    try play(steps)
    #expect(try shell(writeBaseline).status == 0)
    #expect(try shell(block(holding: "tar -c")).status == 0)
    #expect(try shell("rm -r copies canaries.env").status == 0)
    #expect(try shell(block(holding: "tar -x")).status == 0)

    try play(steps, leakingStep: "Checkout / pays")
    let leaking = try shell(check)
    #expect(leaking.status == 1)
    #expect(leaking.output.contains("seen in “Checkout___pays”"))

    try play(steps.dropLast())
    let cutShort = try shell(check)
    #expect(cutShort.status == 3)
    #expect(cutShort.output.contains("lacks the part “Chat”"))
    #expect(try residue.scratch.read("xcrun.log").find("terminate") == nil)
  }
}
