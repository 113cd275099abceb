import Foundation
import ResidueFormats
import ResidueKit
import ResidueReporting
import Testing

@Suite struct KeychainTests {
  /// The same items in each form, written by Python and openssl.
  private static let forms: Scratch = {
    let scratch = try? Scratch()
    let command = "PYTHONPATH=scripts python3 -B Tests/writers/keychains.py \(scratch?.path ?? "")"
    _ = try? python(["piped('cd \"\(Repository.root)\" && \(command)', b'')"], on: "")
    return scratch ?? { preconditionFailure("no temporary folder") }()
  }()

  private let session = "FAKEsession0123456789"

  private func audit(
    _ files: [String: Bytes] = [:], export: String = "objection.json",
    _ adjust: (inout Scan) throws -> Void = { _ in }
  ) throws -> Report {
    try scan(files) {
      $0.options.keychains = [Self.forms[export]]
      $0.canaries = [try Canary(label: "password", value: "fake-password-1")]
      try adjust(&$0)
    }
  }

  private func summary(_ report: Report) -> [String] {
    report.findings.map { "\($0.rule) \($0.occurrences[0].location)" }.sorted()
  }

  @Test(arguments: ["simulator.db", "ufed.plist", "decrypted.plist", "objection.json"])
  func everyFormGivesTheSameFindingsAndNoSecret(form: String) throws {
    let report = try audit(export: form)
    #expect(
      summary(report) == [
        "keychain.always-accessible session", "keychain.item login", "keychain.item session",
        "keychain.migrates session",
      ])
    #expect(report.findings.map(\.fingerprint) == (try audit().findings.map(\.fingerprint)))
    #expect(report.findings.allSatisfy { $0.app == "com.example.bank" })
    #expect(report.coverage.gaps.isEmpty)
    #expect(!report.coverage.notInSource.contains("keychain"))
    #expect(report.canariesInKeychain == ["password"])
    let json = JSONReport.render(report)
    #expect(![session, "fake-password-1", "fake-account"].contains(where: json.contains))
    try expectSurvivesDamage("keychain", sample: Self.forms.read(form), rounds: 40)
  }

  @Test func aBackupOpensOnlyTheClassesThatItsPasswordUnlocks() throws {
    let file = MemorySource(try Self.forms.read("backup.plist"))
    let keys = try Keybag(Self.forms.read("keybag")).unlock(password: "fake")
    let keychain = try Keychain(file, classKeys: keys)
    #expect(keychain.items.map(\.secret?.string) == [session])
    #expect(keychain.unreadableItemCount == 1)
    #expect(keychain.problems.reasons.isEmpty)
    #expect(try Keychain(file).unreadableItemCount == 3)

    let plist = try PropertyList.parse(file.bytes)
    var item = Array(try #require(plist["genp"]?[1]?["v_Data"]?.bytes))
    item[60] ^= 1
    let damaged = try Keychain(MemorySource(binaryPlist(["genp": [["v_Data": Data(item)]]])), classKeys: keys)
    #expect(damaged.items.isEmpty)
    #expect(damaged.problems.reasons.count == 1)
  }

  @Test func aPhonesDatabaseIsAuditedByItsColumnsAndAnUnknownVersionIsAGap() throws {
    let sealed = "x'030000800800000028000000' || randomblob(90)"
    let database = try SQLiteWriter(
      """
      CREATE TABLE genp(data, agrp, pdmn, sync, tomb); CREATE TABLE keys(data, agrp, pdmn, tkid);
      INSERT INTO genp VALUES(\(sealed), 'FAKETEAMID.com.example.bank', 'dk', 0, 0), (\(sealed), 'apple', 'dku', 0, 0);
      INSERT INTO keys VALUES(\(sealed), 'FAKETEAMID.com.example.bank', 'dk', 'com.apple.setoken');
      """)
    func scanPhone() throws -> Report {
      let phone = try Scratch()
      for (path, bytes) in database.files(at: "private/var/Keychains/keychain-2.db") {
        try phone.write(path, bytes)
      }
      return try withExtendedLifetime(phone) { try Scan(path: phone.path).run() }
    }
    let report = try scanPhone()
    #expect(
      report.findings(atLeast: .medium).map { [$0.app, $0.occurrences[0].location] } == [
        ["com.example.bank", "sealed password"]
      ])
    #expect(report.coverage.gaps.isEmpty)
    #expect(report.artifacts.map(\.records) == [3])
    try database.run("INSERT INTO genp VALUES(x'63000000', 'apple', 'ak', 0, 0)")
    #expect(try scanPhone().coverage.gaps.map(\.reason) == ["a Keychain item has the unknown version 99"])
  }

  @Test func accessControlGivesTheTrueClass() throws {
    let control: [String: Any] = ["prot": "akpu", "acl": ["od": ["cbio": ["pbioc": "x"]]]]
    let item = try Keychain(
      MemorySource(binaryPlist(["genp": [["agrp": "a", "pdmn": "dk", "accc": control]]]))
    ).items[0]
    #expect(item.accessibility?.name == "kSecAttrAccessibleWhenPasscodeSetThisDeviceOnly")
    #expect(item.accessControl == ["biometry"])
    let pair: Bytes = "1\u{8}0\u{6}\u{C}\u{1}a\u{2}\u{1}\u{7}"
    #expect(try DER.value(of: pair)["a"] == .integer(7))
    try expectSurvivesDamage("keychain-attributes", sample: pair)
  }

  @Test func aCopyAddsToWhatTheRulesFindAndGoesWithItsAcceptance() throws {
    let files = [
      "Documents/a.json": Bytes(utf8: #"{"access_token": "\#(session)", "last": "fake-password-1"}"#)
    ]
    let plain = try scan(files)
    let report = try audit(files)
    #expect(
      summary(report).filter { !$0.hasSuffix("session") && !$0.hasSuffix("login") } == [
        "canary last", "keychain.copied access_token", "keychain.copied last", "token.access access_token",
      ])
    let token = try #require(plain.findings.first { $0.rule == "token.access" })
    let accepted = try audit(files) {
      $0.configuration = try Configuration(
        json: #"{"accepted": [{"fingerprint": "\#(token.fingerprint)", "reason": "fake"}]}"#)
    }
    #expect(summary(accepted).filter { $0.hasPrefix("keychain.copied") } == ["keychain.copied last"])
    for form in try python(["base64.b64encode(b'x' + v)", "v.hex()", "gzip.compress(v)"], on: session) {
      #expect(try audit(["tmp/a": form]).findings.contains { $0.rule == "keychain.copied" })
    }
  }

  @Test func aKeychainAmongAnAppsOwnFilesIsALeak() throws {
    let report = try scan(["Documents/keychain-2-debug.db": Self.forms.read("simulator.db")]) {
      $0.canaries = [try Canary(label: "password", value: "fake-password-1")]
    }
    #expect(report.findings.contains { $0.canary == "password" })
    #expect(report.coverage.notInSource.contains("keychain"))
  }

  @Test func aDiffShowsWhatOutlivesALogoutAndProvesNothingWithoutAKeychain() throws {
    let empty = try Scratch()
    let fresh = try scan([:]) { $0.options.keychains = [try empty.write("none.json", "[]")] }
    let used = try audit()
    let without = try scan([:])
    #expect(ReportDiff(old: fresh, new: used).changes(withStatus: .new).count == 4)
    #expect(ReportDiff(old: used, new: fresh).changes(withStatus: .fixed).count == 4)
    #expect(ReportDiff(old: used, new: without).changes(withStatus: .unverified).count == 4)
    #expect(throws: UsageError.self) {
      try scan([:]) { $0.options.keychains = [try empty.write("a.json", "{}")] }
    }
  }

  @Test(arguments: [false, true]) func extractionHoldsSecretsOnlyWhenAsked(reveal: Bool) throws {
    let out = try Scratch()
    var scan = Scan(path: Repository.root + "/Samples/simulator")
    scan.options.reveal = reveal
    _ = try scan.extract(to: out["x"])
    let index = try out.read("x/records.jsonl")
    #expect(index.find("device-secret") != nil)
    #expect((index.find("fake.user@bank.example") != nil) == reveal)
    #expect((index.find("FAKE-Otter") != nil) == reveal)
  }
}
