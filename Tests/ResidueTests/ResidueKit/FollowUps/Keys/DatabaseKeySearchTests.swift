import Foundation
import ResidueFormats
import ResidueKit
import ResidueReporting
import Testing

@Suite struct DatabaseKeySearchTests {
  private static let rawKey = Bytes(0..<32)

  private func fixture(_ name: String) throws -> Bytes {
    Bytes(try Data(contentsOf: URL(fileURLWithPath: "\(Repository.root)/Tests/Fixtures/sqlcipher/\(name)")))
  }

  private func audit(
    _ name: String, as path: String, preferences: [String: Any] = [:], keychain secret: Bytes? = nil,
    damage: (inout [UInt8]) -> Void = { _ in }
  ) throws -> Report {
    var main = Array(try fixture(name))
    damage(&main)
    var files = [
      path: Bytes(main), "Library/Preferences/com.example.bank.plist": try binaryPlist(preferences),
    ]
    files[path + "-wal"] = try? fixture(name + "-wal")
    let exports = try Scratch()
    return try scan(files) { scan in
      scan.canaries = [try Canary(label: "inside", value: "fake-canary-inside")]
      guard let secret else { return }
      let item: [String: Any] = [
        "agrp": "FAKETEAMID.com.example.bank", "svce": "db", "pdmn": "aku", "v_Data": Data(secret),
      ]
      scan.options.keychains = [try exports.write("k.plist", binaryPlist(["genp": [item]]))]
    }
  }

  private static let keys: [(String, Bytes)] = [
    ("v1-passphrase", "fake-passphrase-1"), ("v2-passphrase", "fake-passphrase-2"),
    ("v3-passphrase", "fake-passphrase-3"), ("v4-passphrase", "fake-passphrase-4"), ("v4-raw", rawKey),
    ("v4-plain-header", Bytes(utf8: "x'\(rawKey.hex)\(String(repeating: "0", count: 32))'")),
  ]

  @Test(arguments: keys, ["Documents/a.sqlite", "Documents/vault"])
  func aKeyOnDiskOpensTheDatabaseAndOneInTheKeychainPasses(store: (name: String, key: Bytes), path: String)
    throws
  {
    let exposed = try audit(store.name, as: path, preferences: ["dbKey": Data(store.key)])
    #expect(Set(exposed.findings.map(\.rule)).isSuperset(of: ["database.key-exposed", "canary"]))
    #expect(exposed.coverage.gaps.isEmpty)
    #expect(exposed.coverage.outcomes?.read == exposed.coverage.files)
    #expect(!JSONReport.render(exposed).contains("fake-passphrase"))

    let kept = try audit(store.name, as: path, keychain: store.key)
    // The fixtures' raw key is counting bytes, which no Keychain makes safe.
    guard store.name.hasSuffix("passphrase") || path == "Documents/vault" && store.name == "v4-raw" else {
      return #expect(kept.findings.contains { $0.rule == "crypto.key-weak" })
    }
    #expect(kept.findings.map(\.rule) == ["keychain.item"])
    #expect(kept.coverage.gaps.isEmpty)
    #expect(kept.artifacts.filter { $0.keyIn == "keychain" && $0.status == .encrypted }.map(\.path) == [path])
  }

  @Test func aCopyOfTheKeychainsKeyExposesIt() throws {
    let report = try audit(
      "v3-passphrase", as: "Documents/a.db", preferences: ["a": "fake-passphrase-3"],
      keychain: "fake-passphrase-3")
    #expect(report.findings.first?.rule == "database.key-exposed")
  }

  @Test func aDatabaseThatNothingOpensIsEncryptedAndProvesNothing() throws {
    let report = try audit("v3-passphrase", as: "Documents/a.db", preferences: ["dbKey": "wrong-one"])
    #expect(!report.findings.contains { $0.rule == "database.key-exposed" })
    #expect(report.notes.contains { $0.contains("does not prove") })
  }

  @Test func aPageThatFailsItsHMACIsAGap() throws {
    let report = try audit("v4-raw", as: "Documents/a.db", preferences: ["k": Self.rawKey.hex]) {
      $0[5000] ^= 1
    }
    #expect(report.coverage.gaps.map(\.reason) == ["the encrypted database is damaged at page 2"])
    try expectSurvivesDamage("sqlcipher", sample: fixture("v4-raw"))
  }
}
