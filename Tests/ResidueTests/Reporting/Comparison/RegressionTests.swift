import ResidueKit
import ResidueReporting
import Testing

struct RegressionTests {
  private func statuses(_ old: Report, _ new: Report) -> [FindingChange.Status] {
    ReportDiff(old: old, new: new).changes.map(\.status)
  }

  /// The same finding in the app's own file, in an SDK's queue, and in a queue whose file has another name.
  private static let paths: [(old: String, new: String)] = [
    ("Documents/a.json", "Documents/a.json"), (queue + "0-segment-events", queue + "0-segment-events"),
    (queue + "0-segment-events", queue + "1-segment-events.temp"),
  ]
  private static let queue = "Documents/segment/key/"

  private func report(_ path: String, severity: Severity = .medium, backup: BackupReach = .likely) -> Report {
    Bank.report([
      Bank.finding(severity: severity, carver: "file", path: path) {
        $0.backup = backup
        if path.hasPrefix(Self.queue) { $0.occurrences[0].$event = printable("Signed In › token") }
      }
    ])
  }

  @Test(arguments: paths) func aRiseInSeverityIsGrowth(old: String, new: String) {
    #expect(statuses(report(old), report(new)) == [.unchanged])
    #expect(statuses(report(old, severity: .low), report(new)) == [.grew])
    #expect(statuses(report(old, severity: .high), report(new)) == [.unchanged])
  }

  @Test(arguments: paths) func aLostExclusionIsGrowthBetweenLikeSources(old: String, new: String) {
    let excluded = report(old, backup: .excluded)
    #expect(statuses(excluded, report(new)) == [.grew])
    #expect(statuses(report(old), report(new, backup: .excluded)) == [.unchanged])
    var zipped = report(new)
    var image = report(new)
    zipped.source.packaging = "zip"
    image.source.kind = "image"
    #expect(statuses(excluded, zipped) == [.unchanged])
    #expect(statuses(excluded, image) == [.unchanged])
  }

  @Test func oneShardThatLostTheExclusionIsEnough() {
    let excluded = report("Documents/a.json", backup: .excluded)
    let included = report("Documents/a.json")
    #expect(
      statuses(ReportMerge.merge([excluded, excluded]), ReportMerge.merge([excluded, included])) == [.grew])
  }

  @Test func aTeamsNewRatingIsNoGrowth() throws {
    let files: [String: Bytes] = [
      "Documents/a.json": #"{"email": "jane.fake@mailbox.org", "badge": "K-4471"}"#
    ]
    func configuration(_ severity: String) throws -> Configuration {
      try Configuration(
        json: """
          {"severity": {"contact.email": "\(severity)"},
           "rules": [{"id": "team.badge", "names": ["badge"], "severity": "\(severity)"}]}
          """)
    }
    var old = try scan(files) { $0.configuration = try configuration("low") }
    let new = try scan(files) { $0.configuration = try configuration("high") }
    Configuration.reapply(&old, by: try configuration("high"), asBaseline: true)
    #expect(statuses(old, new) == [.unchanged, .unchanged])
  }
}
