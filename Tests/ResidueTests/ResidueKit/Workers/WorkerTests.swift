import Foundation
import ResidueKit
import ResidueReporting
import Testing

@Suite struct WorkerTests {
  @Test func aCarverThatTrapsHangsOrThrowsCostsOneFile() throws {
    let scratch = try Scratch()
    for number in 0..<200 { try scratch.write("app/\(number % 2 == 0 ? "a" : "z")\(number).txt", "idle") }
    for name in ["trap.faulty", "hang.faulty", "throw.faulty", "sound.txt"] {
      try scratch.write("app/\(name)", "private words, fake-canary")
    }
    let process = Process()
    process.executableURL = URL(fileURLWithPath: CommandRunner.built("FaultyCarvers"))
    process.arguments = [
      "scan", scratch["app"], "--canary", "a=fake-canary", "--quiet", "--json", scratch["r.json"],
    ]
    process.environment = ["RESIDUE_SECONDS_PER_FILE": "3"]
    try process.run()
    process.waitUntilExit()

    let report = try JSONReport.read(scratch.read("r.json"))
    #expect(process.terminationStatus == 1)
    #expect(report.coverage.files == 204)
    #expect(report.findings.count == 4)
    #expect(
      report.coverage.gaps.map { "\($0.path): \($0.reason)" } == [
        "hang.faulty: past the limit on time per file; only its raw bytes were searched",
        "throw.faulty: the carver threw Quoting",
        "trap.faulty: reading it crashed a worker; only its raw bytes were searched",
      ])
  }
}
