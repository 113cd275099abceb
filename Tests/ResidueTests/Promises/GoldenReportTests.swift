import Foundation
import ResidueKit
import Testing

/// Pins what a scan reports. After a change that is meant, run these with `RESIDUE_UPDATE_GOLDEN=1` and read
/// the diff. A fingerprint that is gone from it breaks users' baselines.
@Suite struct GoldenReportTests {
  @Test(arguments: ["leaky-v1", "leaky-v2", "backup", "clean", "simulator"])
  func samples(name: String) throws {
    var scan = Scan(path: CommandRunner.sample(name))
    scan.canaries = try Canary.parse(
      file: Bytes(Data(contentsOf: URL(fileURLWithPath: CommandRunner.sample("canaries.env")))))
    try expect(scan.run(), matches: name)
  }

  @Test func generatedEvidence() throws {
    let report = try scan(GeneratedEvidence.files()) {
      $0.canaries = GeneratedEvidence.canaries
      $0.options.reveal = true
    }
    try expect(report, matches: "generated")
    // Lines are only ever added to this list. A finding that is renamed must still know its former fingerprint.
    let list = "\(Repository.root)/Tests/Fixtures/golden/generated-fingerprints.txt"
    let known = Set(report.findings.flatMap { [$0.fingerprint] + ($0.formerNames ?? []).map(\.fingerprint) })
    #expect(
      try String(contentsOfFile: list, encoding: .utf8).split(separator: "\n").filter {
        !known.contains(String($0))
      } == [])
  }

  private func expect(_ report: Report, matches name: String) throws {
    let file = URL(fileURLWithPath: "\(Repository.root)/Tests/Fixtures/golden/\(name).txt")
    let lines = outline(of: report)
    if ProcessInfo.processInfo.environment["RESIDUE_UPDATE_GOLDEN"] != nil {
      try Data(lines.map { $0 + "\n" }.joined().utf8).write(to: file)
    }
    let golden = try String(contentsOf: file, encoding: .utf8).split(separator: "\n").map(String.init)
    #expect(Array(lines.difference(from: golden)) == [])
  }

  private func outline(of report: Report) -> [String] {
    func line(_ parts: String?...) -> String {
      parts.compactMap(\.self).joined(separator: " | ").withVisibleControls
    }
    let findings = report.findings.flatMap { finding in
      let counts = "\(finding.distinctValues) of \(finding.occurrenceCount)"
      return [line(finding.fingerprint, finding.severity.rawValue, finding.rule, finding.title, counts)]
        + finding.occurrences.map {
          let trail = $0.trail.joined(separator: ", ")
          return line("  " + $0.path, $0.location, $0.state.rawValue, trail, $0.detail, $0.value)
        }
    }
    return findings + report.artifacts.map { line($0.path, $0.carver, $0.status.rawValue, "\($0.records)") }
      + report.coverage.gaps.map { line("gap", $0.path, $0.reason) } + report.notes
  }
}
