import ResidueKit
import Testing

/// A scan skips the judge where no column can be a finding. That must change no result.
@Suite struct SkippedColumnTests {
  private static let shops: Bytes = #"""
    {"stores": [
      {"store_name": "Corner Market", "phone": "+14155550123", "opening_hours": "9-17", "rating": 4.5, "website": "https://corner.example"},
      {"store_name": "Harbour Books", "phone": "+14155550188", "opening_hours": "10-18", "rating": 4.1, "website": "https://books.example"}
    ]}
    """#

  @Test func aShopsNumberIsABusinesssInABundleToo() throws {
    func rules(at path: String) throws -> [String] {
      try scan([path: Self.shops, "Bank.app/Bank": "plain"]).findings.map(\.rule)
    }
    #expect(try rules(at: "Documents/stores.json") == ["contact.business"])
    #expect(try rules(at: "Bank.app/stores.json") == ["contact.business"])
  }

  /// Scans one app for a canary, on a phone that has these files in the system's `Library`.
  private func scanOneApp(besides files: [String: Bytes]) throws -> Report {
    let scratch = try Scratch()
    let app = "private/var/mobile/Containers/Data/Application/11111111-2222-4333-8444-555555555555"
    try scratch.write(
      "\(app)/.com.apple.mobile_container_manager.metadata.plist",
      binaryPlist(["MCMMetadataIdentifier": "com.example.bank"]))
    for (path, content) in files { try scratch.write("private/var/mobile/Library/\(path)", content) }
    var scan = Scan(path: scratch.path)
    scan.canaries = [try Canary(label: "typed", value: "Fake-Horse-77!")]
    scan.options.apps = ["com.example.bank"]
    return try withExtendedLifetime(scratch) { try scan.run() }
  }

  @Test func aNameStaysMaskedBesideACanaryInAStoreThatAppLeavesOut() throws {
    let report = try scanOneApp(besides: [
      "Shared/a.json": #"{"profile": {"userId": "marlowq"}, "drafts": {"marlowq": "Fake-Horse-77!"}}"#
    ])
    #expect(report.findings.map(\.occurrences[0].location) == ["drafts › ‹redacted›"])
    #expect(report.coverage.files == 2)
  }

  @Test func aValueOfAnotherSystemFileStaysMaskedInACanarysPlace() throws {
    let report = try scanOneApp(besides: [
      "a.json": #"{"password": "Fake-Garden-42"}"#, "Fake-Garden-42/b.json": #"{"v": "Fake-Horse-77!"}"#,
    ])
    #expect(report.findings.map(\.occurrences[0].path) == ["private/var/mobile/Library/‹redacted›/b.json"])
  }
}
