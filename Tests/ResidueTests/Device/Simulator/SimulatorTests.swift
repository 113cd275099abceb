import Foundation
import ResidueModel
import Testing

extension CommandRunner {
  /// Puts the double of `xcrun` first on the path, with a copy of the sample simulator behind it.
  mutating func installXcrun() throws {
    try FileManager.default.copyItem(atPath: Self.sample("simulator"), toPath: scratch["device"])
    environment["PATH"] = "\(Repository.root)/Tests/Fixtures:\(environment["PATH"] ?? "")"
    environment["SIMULATOR"] = scratch["device"]
  }
}

@Suite struct SimulatorTests {
  private let pull = ["simulator", "pull", "--app", "com.example.bank", "--out", "pulled"]
  private var residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    try residue.installXcrun()
  }

  private func add(container folder: String, id: String, kind: Int) throws {
    let top = "device/data/Containers/\(folder)/"
    try residue.scratch.write(
      top + ".com.apple.mobile_container_manager.metadata.plist",
      binaryPlist(["MCMMetadataIdentifier": id, "MCMMetadataContentClass": kind]))
    try residue.scratch.write(top + "Library/a.txt", "Wobbly Pangolin")
  }

  @Test func aPullHasAllThatTheSimulatorKeepsAboutTheApp() throws {
    try add(container: "Shared/AppGroup/G", id: "group.shared", kind: 7)
    try add(container: "Data/PluginKitPlugin/P", id: "com.example.bank.widget", kind: 4)
    try add(container: "Data/PluginKitPlugin/Q", id: "com.example.other.widget", kind: 4)
    for (name, udid) in [("ours", "AAAA"), ("theirs", "BBBB")] {
      try residue.scratch.write(
        "Library/Logs/DiagnosticReports/\(name).ips",
        text: "{\"bundleID\":\"com.example.bank\"}\n\(udid) Wobbly Pangolin")
    }
    let options = ["--canaries", CommandRunner.sample("canaries.env"), "--json", "-"]
    let outcome = try residue.run([CommandRunner.executable] + pull + ["--scan"] + options)
    let report = try outcome.report()
    #expect(outcome.status == 1)
    #expect(report.coverage.gaps.isEmpty)
    #expect(report.sources[0].iosVersion == "18.2")
    let answers = report.findings.filter { $0.canary == "security-answer" }
    #expect(
      answers.compactMap(\.app).sorted() == ["com.example.bank", "com.example.bank.widget", "group.shared"])
    let inPlace = try residue.run(
      [CommandRunner.executable, "scan", "device", "--app", "com.example.bank"] + options
    ).report()
    #expect(Set(inPlace.findings.map(\.fingerprint)).isSubset(of: report.findings.map(\.fingerprint)))
    #expect(inPlace.findings.count > 8)
    #expect(
      !FileManager.default.fileExists(
        atPath: residue.scratch["pulled/data/Containers/Data/PluginKitPlugin/Q"]))
    #expect(
      try residue.scratch.read("xcrun.log").find("terminate AAAA com.example.bank\nsimctl spawn") != nil)
    #expect(try residue.names().contains("flushed"))
  }

  @Test(arguments: [
    (["WITHOUT_XCODE": "1"], "Xcode"), (["PATH": "/nowhere"], "Xcode"),

    (["SECOND": "Booted"], "--udid: AAAA (iPhone 16), BBBB (iPad)"),
  ])
  mutating func whatStandsInTheWayIsNamed(environment: [String: String], message: String) throws {
    residue.environment.merge(environment) { $1 }
    #expect(try residue.run([CommandRunner.executable] + pull).isRefusal(saying: message))
    #expect(!FileManager.default.fileExists(atPath: residue.scratch["pulled"]))
  }

  @Test mutating func aDeviceThatIsShutDownIsReadFromItsFolder() throws {
    residue.environment["FIRST"] = "Shutdown"
    try residue.scratch.write("elsewhere/system.log", text: "Wobbly Pangolin\n")
    try? FileManager.default.removeItem(atPath: residue.scratch["device/data/Library/Logs"])
    try FileManager.default.createSymbolicLink(
      atPath: residue.scratch["device/data/Library/Logs"], withDestinationPath: residue.scratch["elsewhere"])
    let report = try residue.run(
      [CommandRunner.executable] + pull + ["--scan", "--canary", "a=Wobbly Pangolin", "--json", "-"]
    ).report()
    #expect(report.coverage.gaps.isEmpty)
    #expect(report.apps.first?.files == 4)
    #expect(report.findings.contains { $0.occurrences[0].path.hasSuffix("system.log") })
  }

  @Test mutating func preferencesThatWereNotFlushedAreAGap() throws {
    residue.environment["STUCK"] = "1"
    let report = try residue.run([CommandRunner.executable] + pull + ["--scan", "--json", "-"]).report()
    #expect(report.coverage.gaps.contains { $0.reason.contains("cfprefsd") })
  }

  @Test func anAppThatIsKeptRunningIsNotEndedButItsPreferencesAreFlushed() throws {
    #expect(try residue.run([CommandRunner.executable] + pull + ["--keep-running"]).status == 0)
    #expect(try residue.scratch.read("xcrun.log").find("terminate") == nil)
    #expect(try residue.names().contains("flushed"))
  }

  @Test func whatARunningAppDeletesIsNoGapAndWhatItRenamesIsCopied() throws {
    let apps = "data/Containers/Data/Application"
    let container = try #require(residue.names(in: "device/" + apps).first { $0.hasPrefix("52") })
    let work = "\(apps)/\(container)/tmp/work"
    // The app acts once the copy of the first file appears. The files after that one give it the time.
    for number in 0..<3000 { try residue.scratch.write("device/\(work)/a\(number)", "filler") }
    for name in ["z-deleted", "z-folder/file", "z-upload.tmp"] {
      try residue.scratch.write("device/\(work)/\(name)", "Wobbly Pangolin")
    }
    let process = residue.process([CommandRunner.executable] + pull + ["--keep-running", "--quiet"])
    try process.run()
    let files = FileManager.default
    while process.isRunning, !files.fileExists(atPath: residue.scratch["pulled/\(work)/a0"]) {}
    kill(process.processIdentifier, SIGSTOP)
    let wasInTime = !files.fileExists(atPath: residue.scratch["pulled/\(work)/a999"])
    let source = residue.scratch["device/\(work)"]
    let results = [
      unlink(source + "/z-deleted"), unlink(source + "/z-folder/file"), rmdir(source + "/z-folder"),
      rename(source + "/z-upload.tmp", source + "/z-upload.json"),
    ]
    kill(process.processIdentifier, SIGCONT)
    process.waitUntilExit()
    #expect(results == [0, 0, 0, 0])
    #expect(process.terminationStatus == 0)
    if wasInTime {
      #expect(try residue.names(in: "pulled/" + work).filter { $0.hasPrefix("z") } == ["z-upload.json"])
    }
  }

  @Test mutating func theActionPullsScansAndFailsTheJob() throws {
    try FileManager.default.copyItem(
      atPath: CommandRunner.sample("canaries.env"), toPath: residue.scratch["typed values"])
    let folder = URL(fileURLWithPath: CommandRunner.executable).deletingLastPathComponent().path
    residue.environment.merge([
      "APP": "com.example.bank", "EVIDENCE": "", "OPTIONS": "--canaries 'typed values'", "REPORTS": "out",
      "CONTROL": "transfer-memo",
      "RUNNER_TEMP": residue.scratch.path, "GITHUB_STEP_SUMMARY": "summary",
      "PATH": "\(folder):\(residue.environment["PATH"] ?? "")",
    ]) { $1 }
    #expect(try residue.run([Repository.root + "/scripts/action", "scan"]).status == 1)
    #expect(try residue.scratch.read("summary").find("recovery-code") != nil)
    #expect(try !residue.scratch.read("out/residue.sarif").isEmpty)
    #expect(try residue.scratch.read("out/residue.xml").find("The control “transfer-memo” is stored") != nil)
  }

  @Test mutating func anAppOrADeviceIsChosenByName() throws {
    #expect(
      try residue("simulator", "pull", "--app", "com.example.none", "--out", "a").isRefusal(
        saying: "not installed on iPhone 16"))
    residue.environment["SECOND"] = "Booted"
    #expect(try residue.run([CommandRunner.executable] + pull + ["--udid", "aaaa"]).status == 0)
    #expect(try residue("simulator", "list").output.contains("BBBB  iPad       iOS 18.2  Booted"))
  }
}
