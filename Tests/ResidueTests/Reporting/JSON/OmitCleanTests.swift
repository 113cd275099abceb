import Foundation
import ResidueKit
import ResidueReporting
import Testing

struct OmitCleanTests {
  private func container(secret: String?) throws -> Report {
    var files = try Dictionary(
      uniqueKeysWithValues: ["alpha", "beta", "gamma", "delta"].map {
        ("Library/Preferences/\($0).plist", try binaryPlist(["colour": $0]))
      })
    files["Library/Preferences/own.plist"] = try binaryPlist(["password": secret ?? ""])
    return try scan(files)
  }

  @Test func itServesAsABaseline() throws {
    let leaky = try container(secret: "Fake-Horse-7")
    let clean = try container(secret: nil)
    let brief = try JSONReport.read(Bytes(utf8: JSONReport.render(leaky.withoutCleanArtifacts)))
    #expect(brief.omittedArtifacts == 3)
    #expect(brief.artifacts.count == leaky.artifacts.count - 3)
    let same = ReportDiff(old: brief, new: leaky)
    #expect(same.changes.map(\.status) == [.unchanged])
    #expect(same.newlyStored.isEmpty)
    #expect(ReportDiff(old: brief, new: clean).changes.map(\.status) == [.fixed])
    #expect(ReportDiff(old: brief, new: clean.withoutCleanArtifacts).changes.map(\.status) == [.fixed])
    #expect(ReportDiff(old: clean.withoutCleanArtifacts, new: leaky).changes.map(\.status) == [.new])
  }

  @Test func aDamagedFileStaysAndFixesNothing() throws {
    let damaged = try scan([
      "Library/Preferences/alpha.plist": binaryPlist(["a": 1]),
      "Library/Preferences/own.plist": "bplist00\u{1}",
    ]).withoutCleanArtifacts
    #expect(damaged.artifacts.contains { $0.status != .read })
    #expect(
      try ReportDiff(old: container(secret: "Fake-Horse-7"), new: damaged).changes.map(\.status) == [
        .unverified
      ])
  }

  @Test func theOptionChangesOnlyTheArtifacts() throws {
    let runner = try CommandRunner()
    for name in ["alpha", "beta", "gamma"] {
      try runner.scratch.write("app/\(name).plist", binaryPlist(["a": 1]))
    }
    let command = [CommandRunner.executable, "scan", runner.scratch["app"], "--json", "-"]
    let full = try runner.run(command).report()
    let brief = try runner.run(command + ["--omit-clean"]).report()
    #expect(brief.findings == full.findings)
    #expect(brief.coverage == full.coverage)
    #expect((full.artifacts.count, brief.artifacts.count, brief.omittedArtifacts) == (3, 1, 2))
  }
}
