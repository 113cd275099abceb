import Foundation
import ResidueKit
import Testing

/// macOS always starts its workers afresh. `RESIDUE_WORKERS=spawn` makes Linux do the same.
@Suite struct SpawnedWorkerTests {
  private func spawning() throws -> CommandRunner {
    var residue = try CommandRunner()
    residue.environment["RESIDUE_WORKERS"] = "spawn"
    return residue
  }

  /// A scan that fell back on threads would not survive the trap.
  @Test(arguments: [nil, "-czf", "-cjf"])
  func aTrapOrAHangCostsOneFile(tarOption: String?) throws {
    var residue = try spawning()
    residue.environment["RESIDUE_SECONDS_PER_FILE"] = "3"
    for number in 0..<40 { try residue.scratch.write("app/folder\(number % 7)/\(number).txt", "idle") }
    for name in ["trap.faulty", "sound.txt"] + (tarOption == nil ? ["hang.faulty"] : []) {
      try residue.scratch.write("app/\(name)", "private words, fake-canary")
    }
    if let tarOption {
      try #require(residue.run(["tar", tarOption, "packed", "-C", "app", "."]).status == 0)
    }
    let source = tarOption == nil ? "app" : "packed"
    let report = try residue.run([
      CommandRunner.built("FaultyCarvers"), "scan", source, "--canary", "a=fake-canary", "--json", "-",
    ]).report()
    let hang = "hang.faulty: past the limit on time per file; only its raw bytes were searched"
    let trap = "trap.faulty: reading it crashed a worker; only its raw bytes were searched"
    #expect(
      report.coverage.gaps.map { "\($0.path): \($0.reason)" } == (tarOption == nil ? [hang, trap] : [trap]))
    #expect(report.findings.count == report.coverage.gaps.count + 1)
  }

  @Test(arguments: ["leaky-v1", "backup"])
  func theReportIsThatOfThreads(sample: String) throws {
    let residue = try spawning()
    let rule = #"{"id": "team.bank", "title": "Bank", "severity": "low", "pattern": "example\\.b[a-z]+"}"#
    try residue.scratch.write("team.json", text: #"{"rules": [\#(rule)]}"#)
    var scan = Scan(path: CommandRunner.sample(sample))
    let canaries = CommandRunner.sample("canaries.env")
    scan.canaries = try Canary.parse(file: Bytes(Data(contentsOf: URL(fileURLWithPath: canaries))))
    scan.configuration = try Configuration(contentsOfFile: residue.scratch["team.json"])
    scan.options.reveal = true
    scan.options.ocrLanguage = nil
    let expected = try scan.run()
    let report = try residue(
      "scan", scan.options.path, "--canaries", canaries, "--config", "team.json", "--reveal", "--no-ocr",
      "--json",
      "-"
    ).report()
    #expect(report.findings == expected.findings)
    #expect(report.coverage.gaps == expected.coverage.gaps)
    #expect(report.findings.contains { $0.rule == "team.bank" })
  }

  @Test func evidenceThatChangesBeforeTheWorkersStartIsStillScanned() throws {
    var residue = try spawning()
    try residue.scratch.write("app/b.txt", "fake-canary")
    try residue.scratch.write("app/c.txt", "idle")
    residue.environment["FILE_THAT_WORKERS_ADD"] = "app/a.txt"
    let outcome = try residue.run([
      CommandRunner.built("FaultyCarvers"), "scan", "app", "--canary", "a=fake-canary", "--json", "-",
    ])
    #expect(try residue.names(in: "app") == ["a.txt", "b.txt", "c.txt"])
    #expect(try outcome.report().findings.flatMap(\.occurrences).map(\.path) == ["b.txt"])
  }
}
