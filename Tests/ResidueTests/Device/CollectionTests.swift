import Foundation
import ResidueModel
import Testing

@testable import ResidueDevice

@Suite struct DeviceCollectionTests {
  private typealias Phone = DeviceDouble.Phone

  private static let scanOptions: [String] = [
    "--canaries", CommandRunner.sample("canaries.env"), "--no-ocr", "--json", "-",
  ]

  private func pull(_ double: DeviceDouble, _ options: [String] = []) throws -> CommandRunner.Outcome {
    try double.residue.run(
      [CommandRunner.executable, "device", "pull", "--app", "com.example.bank", "--out", "out"] + options)
  }

  private func scan(_ path: String, with double: DeviceDouble) throws -> CommandRunner.Outcome {
    try double.residue.run([CommandRunner.executable, "scan", path] + Self.scanOptions)
  }

  /// Everything below `folder`, with its time and a file's content.
  private func contents(of folder: String) throws -> [String: [AnyHashable]] {
    try FileManager.default.subpathsOfDirectory(atPath: folder).reduce(into: [:]) { contents, name in
      let time = try FileManager.default.attributesOfItem(atPath: "\(folder)/\(name)")[.modificationDate]
      contents[name] = [time as? Date, try? Data(contentsOf: URL(fileURLWithPath: "\(folder)/\(name)"))]
    }
  }

  private func smallContainer() throws -> Scratch {
    let container = try Scratch()
    try container.write("Documents/a.txt", "first")
    try container.write("Documents/big.bin", Bytes((0..<200_000).map { UInt8($0 % 251) }))
    try container.write("Documents/empty ü", "")
    try container.write("Library/Private/b.txt", "second")
    try container.write("tmp/c.txt", "third")
    return container
  }

  @Test func pullsTheLeakySampleByteForByteWithItsFindings() throws {
    let double = try DeviceDouble(Phone())
    let sample = CommandRunner.sample("leaky-v1")
    let pulled = try pull(double, ["--scan"] + Self.scanOptions)
    #expect(try contents(of: double.residue.scratch["out/AppData"]) == contents(of: sample))
    let report = try pulled.report()
    let direct = try scan(sample, with: double).report()
    #expect(pulled.status == 1)
    #expect(direct.findings.count > 5)
    #expect(report.findings == direct.findings)
    #expect(report.coverage.gaps == direct.coverage.gaps)
    #expect(report.sources.map(\.kind) == ["xcappdata"])
    #expect(try double.changes() == [])
    #expect(try double.residue.permissions(of: "out") == 0o700)
    #expect(try pull(double).isRefusal(saying: "in use"))
  }

  @Test func takesDocumentsWhereThatIsAllAndTheScanSaysSo() throws {
    let container = try smallContainer()
    let double = try DeviceDouble(Phone(apps: [.init(signing: "sharing", container: container.path)]))
    #expect(try pull(double).status == 0)
    #expect(try double.residue.names(in: "out/AppData") == ["Documents"])
    #expect(
      try contents(of: double.residue.scratch["out/AppData/Documents"])
        == contents(of: container["Documents"]))
    let coverage = try scan("out", with: double).report().coverage
    #expect(coverage.notInSource.contains("url-cache"))
    #expect(coverage.foldersNotInSource.contains("Library"))
  }

  @Test func whatTheDeviceRefusesScansAsGaps() throws {
    let container = try smallContainer()
    let metadata = ".com.apple.mobile_container_manager.metadata.plist"
    try container.write(metadata, "")
    let double = try DeviceDouble(
      Phone(
        apps: [.init(container: container.path)], refused: ["Documents/a.txt", "Library/Private", metadata]))
    #expect(try pull(double).status == 3)
    #expect(try double.residue.scratch.read("out/AppData/tmp/c.txt") == container.read("tmp/c.txt"))
    let scanned = try scan("out", with: double)
    #expect(scanned.status == 3)
    #expect(try scanned.report().coverage.gaps.map(\.path) == ["Documents/a.txt", "Library/Private/"])
  }

  @Test func aPulledCableLeavesACopyThatProvesNothingFixed() throws {
    let container = try smallContainer()
    let double = try DeviceDouble(Phone(apps: [.init(container: container.path)], unplugAt: "big.bin"))
    let pulled = try pull(double)
    #expect(pulled.status == 3)
    #expect(pulled.errors.contains("incomplete"))
    #expect(try double.residue.scratch.read("out/AppData/Documents/a.txt") == "first")
    let scanned = try scan("out", with: double)
    #expect(scanned.status == 3)
    #expect(try scanned.report().coverage.gaps.contains { $0.path == "Documents/big.bin" })
    let whole = try DeviceDouble(Phone(apps: [.init(container: container.path)]))
    try #require(pull(whole).status == 0)
    let diff = try double.residue(
      "diff", whole.residue.scratch["out"], "out", "--canary=a=third", "--json", "-")
    #expect(
      try (diff.json()["changes"] as? [[String: Any]])?.map { $0["status"] as? String } == ["unverified"])
  }

  @Test func namesAndLinksCannotLeadOutside() throws {
    let device = try Scratch()
    try device.write("a/b/escaped", "outside")
    try device.write("a/b/app/Documents/a.txt", "inside")
    try FileManager.default.createSymbolicLink(
      atPath: device["a/b/app/Documents/link"], withDestinationPath: "../..")
    let names = ["../../escaped", "link/escaped", "/escaped", ""]
    let double = try DeviceDouble(Phone(apps: [.init(container: device["a/b/app"])], extraNames: names))
    #expect(try pull(double).status == 3)
    let written = try FileManager.default.subpathsOfDirectory(atPath: double.residue.scratch.path)
    #expect(written.contains("out/AppData/Documents/a.txt"))
    #expect(!written.contains { $0.contains("escaped") })
    #expect(try scan("out", with: double).status == 3)
  }

  @Test func backsUpWithIdevicebackup2AndScans() throws {
    let double = try DeviceDouble(Phone())
    let backedUp = try double.residue.run(
      [CommandRunner.executable, "device", "backup", "--out", "out", "--scan"] + Self.scanOptions)
    let direct = try scan(CommandRunner.sample("backup"), with: double).report()
    #expect(backedUp.status == 1, "\(backedUp.errors)")
    #expect(try backedUp.report().findings == direct.findings, "\(backedUp.errors)")
    #expect(try backedUp.report().coverage.gaps == direct.coverage.gaps)
    #expect(
      try double.residue.onTerminal(["device", "backup", "--out", "again"]).screen.contains("]  backing up"))
  }

  @Test func aBackupThatIsCutShortNeverScansClean() throws {
    let double = try DeviceDouble(Phone(unplugAt: "Info.plist"))
    let outcome = try double.residue("device", "backup", "--out", "out", "--quiet")
    #expect(outcome.isRefusal(saying: "incomplete"), "\(outcome)")
    #expect(try [2, 3].contains(double.residue("scan", "out", "--fail-on", "never").status))
  }

  @Test func findsACanaryInTheOlderLogServiceAndSaysWhatItLacks() throws {
    let log = [
      "May  4 17:19:02 Test-iPhone Banker[9] <Notice>: another app",
      #"May  4 17:19:03 Test-iPhone Bank(Foundation)[412] <Notice>: signed in with FAKE-K\M-C\M-$se-77"#,
      "May  4 17:19:04 Test-iPhone SpringBoard[33] <Notice>: launched Bank[412] <x>",
      "May  4 17:19:05 Test-iPhone Bank[412] <Debug>: never relayed",
    ]
    let double = try DeviceDouble(Phone(log: log, osTrace: "refused"))
    let capture = ["device", "log", "--app", "com.example.bank", "--seconds", "1", "--out", "bank.log"]
    let outcome = try double.residue.run(
      [CommandRunner.executable] + capture + ["--scan", "--canary", "word=FAKE-Käse-77", "--json", "-"])
    #expect(outcome.status == 1)
    #expect(try outcome.report().findings.map(\.canary) == ["word"])
    let kept = try double.residue.scratch.read("bank.log")
    #expect(
      kept == """
        residue: debug and info messages were not captured
        May  4 17:19:03 Test-iPhone Bank(Foundation)[412] <Notice>: signed in with FAKE-Käse-77

        """)
    #expect(outcome.errors.contains("did not offer debug and info messages"))
    #expect(try double.residue.permissions(of: "bank.log") == 0o600)
    #expect(try double.changes() == [])
    #expect(try double.residue.run([CommandRunner.executable] + capture).isRefusal(saying: "exists"))
  }

  @Test(arguments: ["offered", "changed"])
  func findsACanaryInADebugMessage(osTrace: String) throws {
    let log = [
      "May  4 17:19:02 iPhone Banker[9] <Debug>: another app",
      "May  4 17:19:02 iPhone Bank(Foundation)[412] <Debug>: signed in with FAKE-Käse-77",
      "May  4 17:19:02 iPhone Bank[412] <Info>: done",
    ]
    let double = try DeviceDouble(Phone(log: log, osTrace: osTrace))
    let outcome = try double.residue(
      "device", "log", "--app", "com.example.bank", "--seconds", "1", "--out", "capture", "--scan",
      "--canary",
      "word=FAKE-Käse-77", "--json", "-")
    #expect(outcome.status == 1)
    #expect(try outcome.report().findings.map(\.canary) == ["word"])
    let kept = try double.residue.scratch.read("capture").string
    #expect(!kept.contains("another app"))
    #expect(try double.changes() == [])
    guard osTrace == "offered" else { return }
    #expect(try outcome.report().artifacts.map(\.carver) == ["log"])
    #expect(
      kept == """
        2026-05-04 17:19:02Z Bank(Foundation)[412] <Debug>: signed in with FAKE-Käse-77
        2026-05-04 17:19:02Z Bank[412] <Info>: done

        """)
  }

  @Test func aTracePacketOfAnyBytesIsSafeToRead() {
    var random = SeededRandom(12)
    for length in 0..<400 {
      let packet = Bytes(random.bytes(length).map { $0 < 200 ? 0 : $0 })
      #expect(TraceEntry.line(for: packet, ifFrom: "Bank") == nil)
    }
  }

  @Test func readsTheProgressOfEitherIdevicebackup2() {
    let lines = ["[===   ]  42% Finished", "\u{1B}[2K\u{1B}[1GBackup     [###...]  42%", "[===>  ]  17.0%"]
    #expect(lines.map(DeviceBackup.overallProgress) == [0.42, 0.42, nil])
  }

  @Test(arguments: [("com.example.bank", Int32(3)), ("com.example.shop", 2)], ["offered", "refused"])
  func aCaptureThatIsCutShortOrEmptyDoesNotPass(expected: (app: String, status: Int32), osTrace: String)
    throws
  {
    let (app, status) = expected
    let double = try DeviceDouble(
      Phone(log: ["May  4 17:19:02 iPhone Bank[412] <Notice>: hello"], osTrace: osTrace, unplugAt: "log"))
    #expect(
      try double.residue("device", "log", "--app", app, "--seconds", "60", "--out", "l", "--scan").status
        == status)
  }

  @Test func logMessagesAreUnescapedAndMatchedByProcess() {
    #expect(LogFilter.unescaped(#"it\M-b\M^@\M^Ys \134n \^I\M-C\240 \x \M-"#) == "it’s \\n \tà \\x \\M-")
    var filter = LogFilter(process: "My Bank", deviceName: "Test iPhone")
    let accepted = [
      "Oct 14 09:00:00 Test iPhone My Bank[1] <Error>: a", "continued",
      "Oct 14 09:00:00 phone Not My Bank[2] <Error>: b",
      "continued", "Oct 14 09:00:00 phone My Bank(UIKit)[1] <Error>: c",
    ].map { filter.accepts(Bytes(utf8: $0)) }
    #expect(accepted == [true, true, false, false, true])
  }
}
