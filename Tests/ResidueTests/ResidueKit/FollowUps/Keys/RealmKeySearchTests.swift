import Foundation
import ResidueFormats
import ResidueKit
import ResidueReporting
import Testing

@Suite struct RealmKeySearchTests {
  private static let key = {
    var random = SeededRandom(7)
    return random.bytes(64)
  }()

  /// Scans an app whose Realm holds a canary under `key`, beside one other file.
  private func scan(key: Bytes = key, beside file: Bytes = "idle", given: [Bytes] = []) throws -> Report {
    let writer = RealmWriter()
    let plain = writer.file(tables: [:])
    let scratch = try Scratch()
    try scratch.write(
      "Documents/default.realm", RealmWriter.encrypt(Bytes(joining: [plain, "fake-canary-inside"]), key: key))
    try scratch.write("Library/Preferences/com.example.bank.plist", binaryPlist(["theme": "dark"]))
    try scratch.write("tmp/other", file)
    var scan = Scan(path: scratch.path)
    scan.canaries = [try Canary(label: "inside", value: "fake-canary-inside")]
    scan.options.realmKeys = given
    return try withExtendedLifetime(scratch) { try scan.run() }
  }

  private func rules(_ report: Report) -> Set<String> { Set(report.findings.map(\.rule)) }

  @Test func aKeyLeftOnDiskIsFoundUsedAndKeptOutOfTheReport() throws {
    for file in [
      Self.key, Bytes(utf8: "opening with \(Self.key.hex)\n"),
      try binaryPlist(["k": Data(Self.key).base64EncodedString()]),
      Bytes(utf8: "\0\u{1}propTypes\(Self.key.hex)onPress"),
      Bytes(utf8: "\0\u{1}props\(Data(Self.key).base64EncodedString())onPress"),
      Bytes(utf8: "var k = new Int8Array(\(Self.key.map { Int8(bitPattern: $0) }));"),
    ] {
      let report = try scan(beside: file)
      #expect(rules(report) == ["realm.key-exposed", "canary"])
      #expect(report.findings[0].occurrences[0].location.hasPrefix("the key lies in tmp/other"))
      #expect(!JSONReport.render(report).contains(Self.key.hex))
    }
  }

  @Test func oneSearchOpensEachOfAnAppsRealms() throws {
    let plain = RealmWriter().file(tables: [:])
    let keys = ["a", "b", "c"].map { HashFunction.sha512.hash(Bytes(utf8: "fake seed \($0)")) }
    var files = [
      "Library/Preferences/com.example.bank.plist": try binaryPlist(["k": Data(keys[0])]), "tmp/k": keys[1],
    ]
    for (name, key) in zip(["a", "b", "c"], keys) {
      files["Documents/\(name).realm"] = RealmWriter.encrypt(plain, key: key)
    }
    let report = try ResidueTests.scan(files)
    #expect(report.findings.map(\.occurrences[0].path) == ["Documents/a.realm", "Documents/b.realm"])
    #expect(report.coverage.outcomes?.encrypted == 1)
    #expect(!report.notes.joined().contains("cut short"))
  }

  @Test func aPaddedTextIsFoundWhereTheAppKeepsIt() throws {
    let key = Bytes(Array("my fake key".utf8) + repeatElement(0, count: 53))
    #expect(try rules(scan(key: key, beside: "\u{1}\0my fake key\0")) == ["realm.key-exposed", "canary"])
    #expect(try scan(key: key).notes.contains { $0.contains("half of the key is padding") })
  }

  @Test func theHashOfACanaryIsAWeakKey() throws {
    #expect(
      try rules(scan(key: HashFunction.sha512.hash("fake-canary-inside"))) == ["realm.key-weak", "canary"])
  }

  @Test func aSoundKeyIsNoFindingAndNoProof() throws {
    let locked = try scan(
      beside: Bytes(joining: [Bytes(repeatElement(7, count: 32)), Self.key.slice(from: 32)]))
    #expect(locked.findings.isEmpty)
    #expect(locked.notes.contains { $0.contains("does not prove") })
    #expect(try rules(scan(given: [Self.key])) == ["canary"])
  }
}
