import ResidueKit
import ResidueReporting
import Testing

/// LevelDB 1.23 wrote the caches of Firestore and the Realtime Database in `app`, and release 1.2 wrote the report.
@Suite struct FormerDocumentsTests {
  private static let folder = "\(Repository.root)/Tests/Fixtures/firebase"

  private static func wasUnseen(_ finding: Finding) -> Bool {
    finding.rule.hasPrefix("personal.")
      || finding.rule == "password.plain" && finding.occurrences[0].path.contains("/writes/")
  }

  private func today(configuration: String? = nil) throws -> Report {
    var scan = Scan(path: "\(Self.folder)/app")
    scan.canaries = [
      try Canary(label: "a", value: "Kanarivo-771x"), try Canary(label: "id", value: "Idkanari-882y"),
    ]
    scan.configuration = try configuration.map(Configuration.init(json:))
    return try scan.run()
  }

  @Test func onlyWhatTheReleaseCouldNotSeeIsNew() throws {
    let changes = try today().compared(with: Report(contentsOfFile: "\(Self.folder)/1.2.json")).changes
    let changed = changes.filter { $0.status != "unchanged" }
    #expect(!changed.isEmpty)
    #expect(changed.allSatisfy { $0.status == "new" && Self.wasUnseen($0.finding) })
  }

  @Test func acceptedFingerprintsStillMatch() throws {
    let entries = try Report(contentsOfFile: "\(Self.folder)/1.2.json").findings.map {
      #"{"fingerprint": "\#($0.fingerprint)", "reason": "Known"}"#
    }
    let findings = try today(configuration: #"{"accepted": [\#(entries.joined(separator: ","))]}"#).findings
    #expect(findings.contains { $0.accepted != nil })
    // The canary is a key in the Realtime Database, whose former name went on to the leaf below it. The release did not
    // report the address, which is the id of a document's older version.
    let left = findings.filter { $0.accepted == nil && !Self.wasUnseen($0) }
    #expect(
      left.map(\.occurrences[0].location) == ["/ › cards › ‹redacted›", "users › ‹redacted› › document id"])
  }
}
