import Foundation
import ResidueKit
import ResidueReporting
import Testing

@Suite struct ScanTests {
  private static let preferences = "Library/Preferences/com.example.bank.plist"

  private func sample(_ name: String, jobs: Int = 2) throws -> Report {
    var scan = Scan(path: "\(Repository.root)/Samples/\(name)")
    scan.canaries = try Canary.parse(
      file: Bytes(Data(contentsOf: URL(fileURLWithPath: "\(Repository.root)/Samples/canaries.env"))))
    scan.options.jobs = jobs
    return try scan.run()
  }

  @Test func theLeakySampleLeaksAndTheCleanOneDoesNot() throws {
    let leaky = try sample("leaky-v1")
    let carvers = Set(leaky.findings(atLeast: .medium).map(\.carver))
    #expect(
      carvers.isSuperset(of: [
        "url-cache", "preferences", "cookies", "saved-state", "web-storage", "sqlite", "log", "snapshot",
      ]))
    #expect(leaky.coverage.gaps.isEmpty)
    #expect(try leaky.findings == sample("leaky-v1", jobs: 1).findings)
    let clean = try sample("clean")
    #expect(clean.verdict.passes)
    #expect(clean.findings.map(\.rule) == ["personal.transactions"])
  }

  @Test func aReportHoldsNoValueUnlessAsked() throws {
    let token = "FAKE0f4k3T0k3nFAKE9zq7Xw2B"
    let files: [String: Bytes] = [
      Self.preferences: try binaryPlist([
        "accessToken": token, "seen:\(token)": ["password": "Fake-Horse7"],
        "https://me:other-fake1@example.com/a?q=hidden": ["pin": "4821"],
      ]),
      "Documents/fake%20canary%20name/\(token).txt": "password=Fake-Horse7",
    ]
    let report = try scan(files) { $0.canaries = [try Canary(label: "name", value: "fake canary name")] }
    let json = JSONReport.render(report)
    for value in [token, "Fake-Horse7", "other-fake1", "hidden\"", "q=hidden", "canary%20name"] {
      #expect(!json.contains(value))
    }
    #expect(report.findings.contains { $0.canary == "name" })
    #expect(report.artifacts.first { $0.path == Self.preferences }?.sha256 == nil)
    let revealed = try scan(files) {
      $0.canaries = [try Canary(label: "name", value: "fake canary name")]
      $0.options.reveal = true
    }
    #expect(revealed.findings.contains { $0.occurrences[0].value == token })
    #expect(revealed.findings.map(\.fingerprint) == report.findings.map(\.fingerprint))
  }

  /// Baselines store fingerprints. If this fails, every user's baseline reports old leaks as new.
  @Test func aFingerprintNamesThePlaceAndNeverChanges() throws {
    func finding(_ name: String, _ passwords: [String]) throws -> Finding {
      let json = passwords.map { #"{"password": "\#($0)"}"# }.joined(separator: ",")
      return try #require(scan(["tmp/\(name).json": Bytes(utf8: "[\(json)]")]).findings.first)
    }
    let old = try finding("upload 2026-05-08 0F4CE000-1111-4222-8333-0123456789AB", ["Fake-Horse7"])
    let new = try finding(
      "upload 2026-11-30 7F4CE000-AAAA-4BBB-8CCC-DDDDDDDDDDDD", ["Fake-Mule8", "Fake-Pony9"])
    #expect(old.fingerprint == "13f6dfba8301639c59addb15687a37d2")
    #expect(new.fingerprint == old.fingerprint)
    #expect((old.distinctValues, new.distinctValues) == (1, 2))
    #expect(try finding("download", ["Fake-Horse7"]).fingerprint != old.fingerprint)
  }

  @Test func aDamagedFileIsAGapAndKeepsItsFindings() throws {
    let whole = try binaryPlist([["password": "Fake-Horse7"], String(repeating: "x", count: 900)] as [Any])
    let report = try scan([Self.preferences: whole.slice(upTo: whole.count - 300)])
    #expect(report.coverage.gaps.map(\.path) == [Self.preferences])
    #expect(report.findings.map(\.rule) == ["password.plain"])
    #expect(report.findings[0].isLive)
  }

  @Test func aFoundPINIsScrubbedFromNamesAndSoIsItsHash() throws {
    let hash = try python(["hashlib.sha256(v).hexdigest()"], on: "4821")[0].string
    let other = try binaryPlist(["card_4111111111111111": true])
    let json = JSONReport.render(
      try scan([
        Self.preferences: binaryPlist(["pin": "4821"]), "Library/Preferences/user4821.plist": other,
        "Library/Preferences/\(hash).plist": other,
      ]))
    for value in ["user4821", hash, "4111111111111111"] { #expect(!json.contains(value)) }
  }

  @Test func ciphertextIsListedAndIsNoGap() throws {
    var random = SeededRandom(4)
    let report = try scan([
      "Documents/vault.json": random.bytes(5000), "Documents/vault.plist": random.bytes(5000),
    ])
    #expect(report.artifacts.count { $0.status == .encrypted } == 2)
    #expect(report.coverage.gaps.isEmpty)
  }

  @Test func aFileNamesWhatItHolds() throws {
    let report = try scan([
      "Documents/access_token.txt": "FAKE0f4k3T0k3nFAKE9zq7Xw2B\n",
      "de.lproj/a.strings": #""password" = "Eingabe";"#,
    ])
    #expect(report.findings.map(\.rule) == ["token.access", "lookalike"])
  }

  @Test func aBrokenDownloadIsNotScannedAsAFile() throws {
    let scratch = try Scratch()
    let path = try scratch.write("image.zip", "<html>404</html>")
    #expect(throws: UsageError.self) { try withExtendedLifetime(scratch) { try Scan(path: path).run() } }
  }

  @Test func aLogHitNamesItsLine() throws {
    let report = try scan(["tmp/app.log": "start\nidle\nlogin password=Fake-Horse7 ok\n"])
    #expect(report.findings.map { $0.occurrences[0].location } == ["line 3 › password"])
  }

  @Test func aCanaryAcrossTwoChunksOfALargeFileIsFoundOnce() throws {
    let gap = Bytes([UInt8](repeating: 0, count: (17 << 20) - 5))
    let report = try scan(["Documents/blob": Bytes(joining: [gap, "fake-canary-value", gap.slice(upTo: 99)])])
    {
      $0.canaries = [try Canary(label: "a", value: "fake-canary-value")]
    }
    #expect(report.findings.map(\.occurrenceCount) == [1])
  }

  @Test func aPushTokenIsNotTakenForALogin() throws {
    let token = String(repeating: "fa4e01b7", count: 8)
    let alone: [String: Bytes] = ["tmp/a.json": Bytes(utf8: #"{"token": "\#(token)"}"#)]
    #expect(try scan(alone).findings(atLeast: .medium).count == 1)
    let named = try alone.merging([Self.preferences: binaryPlist(["pushToken": token])]) { $1 }
    #expect(try scan(named).findings(atLeast: .low).isEmpty)
  }

  @Test func aConfigurationAddsRulesChangesSeveritiesAndAcceptsFindings() throws {
    let settings = try Configuration(
      json: #"""
        {"severity": {"contact.email": "high"},
         "rules": [{"id": "team.member", "pattern": "^MBR-\\d{6}$", "examples": ["MBR-000000"]},
                   {"id": "team.diagnosis", "names": ["icd_code"], "severity": "critical"}],
         "accepted": [{"rule": "password.plain", "path": "tmp/*", "reason": "Demo account"},
                      {"rule": "team.member", "reason": "Until the fix", "expires": "2020-01-31"},
                      {"fingerprint": "00", "reason": "Gone"}]}
        """#)
    let file: Bytes =
      #"{"a": "jane.fake@example.org", "b": "MBR-123456", "icdCode": "Z00", "password": "Fake-Horse7"}"#
    let report = try scan(["tmp/a.json": file]) { $0.configuration = settings }
    #expect(
      report.findings(atLeast: .medium).map(\.rule) == ["team.diagnosis", "contact.email", "team.member"])
    #expect(report.findings.first { $0.rule == "password.plain" }?.accepted?.reason == "Demo account")
    #expect(report.notes.contains { $0.contains("line 5 expired") })
    #expect(report.notes.contains { $0.contains("line 6 is stale") })
  }

  @Test(arguments: [
    (#""failon": "high""#, "failon"), (#""failOn": "severe""#, "failOn"),
    (#""severity": {"emial": "low"}"#, "severity.emial"),
    (#""accepted": [{"rule": "canary"}]"#, "accepted[0]"),
    (#""rules": [{"id": "a", "pattern": "("}]"#, "rules[0].pattern"),
    (#""accepted": [{"rule": "canary", "reason": "a", "expires": "2026-02-30"}]"#, "accepted[0].expires"),
    (#""rules": [{"id": "a", "pattern": "abc", "examples": ["x"]}]"#, "rules[0].examples[0]"),
  ])
  func aMistakeInAConfigurationNamesTheKeyAndTheLine(setting: String, key: String) throws {
    let error = try #require(throws: UsageError.self) { try Configuration(json: "{\n\(setting)\n}") }
    #expect(error.description.hasPrefix("residue.json, line 2: \"\(key)\""))
  }

  @Test func anEncodedNameDoesNotShowItsValue() throws {
    let names = try python(
      ["base64.urlsafe_b64encode(gzip.compress(v))", "json.dumps({json.dumps({'a': s}): 1})"],
      on: "Fäke Horse!7")
    let files = ["tmp/Fäke Horse%217.txt": "x", "tmp/\(names[0].string)": "x", "tmp/a.json": names[1]]
    let report = try scan(files) { $0.canaries = [try Canary(label: "a", value: "Fäke Horse!7")] }
    let json = JSONReport.render(report)
    #expect(report.artifacts.count { $0.carver == "file" } == 3)
    #expect(!json.contains("Horse"))
    #expect(!json.contains(names[0].string))
  }

  @Test func aContainerThatLostItsNameIsAGapWhenAnAppIsChosen() throws {
    let scratch = try Scratch()
    let name = ".com.apple.mobile_container_manager.metadata.plist"
    try scratch.write("a/\(name)", binaryPlist(["MCMMetadataIdentifier": "com.example.bank"]))
    try scratch.write("b/\(name)", "bplist00cut")
    var scan = Scan(path: scratch.path)
    scan.options.apps = ["com.example.bank"]
    #expect(try scan.run().coverage.gaps.map(\.app) == ["b"])
    withExtendedLifetime(scratch) {}
  }
}
