import Foundation
import ResidueFormats
import ResidueKit
import ResidueReporting
import Testing

/// What was found inside ciphertext is fixed only once the ciphertext is gone, or its key is in the Keychain.
struct CiphertextProofTests {
  private enum Key { case onDisk, hidden, inKeychain }

  private static let box = KeySearchTests.ciphertexts["aes-gcm"] ?? Bytes()
  private static let digest = HashFunction.sha256.hash("fake")

  private static func json(_ members: [String: Bytes]) -> [String: Bytes] {
    let members = members.sorted { $0.key < $1.key }.map {
      #""\#($0)": "\#(Data($1).base64EncodedString())""#
    }
    return ["Documents/a.json": Bytes(utf8: "{\(members.joined(separator: ","))}")]
  }

  private func files(_ form: String) throws -> [String: Bytes] {
    switch form {
    case "json": Self.json(["a": Self.box])
    case "plist": ["Documents/a.plist": try binaryPlist(["a": Data(Self.box)])]
    case "column":
      try SQLiteWriter("CREATE TABLE t(payload); INSERT INTO t VALUES(x'\(Self.box.hex)');").files(
        at: "Documents/a.db")
    case "file": ["Documents/a.bin": Self.box]
    case "hive": ["Documents/a.hive": try #require(KeySearchTests.ciphertexts["hive"])]
    default:
      [
        "Documents/\(form)": Bytes(
          try Data(
            contentsOf: URL(fileURLWithPath: "\(Repository.root)/Tests/Fixtures/sqlcipher/v3-passphrase")))
      ]
    }
  }

  /// The report as a later diff reads it from a file that was written with `--omit-clean`.
  private func stored(_ files: [String: Bytes], key: Key) throws -> Report {
    let keys = key == .hidden ? [] : [KeySearchTests.passphrase, "fake-passphrase-3"]
    var files = files
    files["Library/Preferences/com.example.bank.plist"] = try binaryPlist(["k": key == .onDisk ? keys : []])
    let exports = try Scratch()
    let report = try scan(files) { scan in
      scan.canaries = try [
        Canary(label: "typed", value: KeySearchTests.typed),
        Canary(label: "inside", value: "fake-canary-inside"),
      ]
      guard key == .inKeychain else { return }
      let items: [[String: Any]] = keys.enumerated().map {
        ["agrp": "FAKETEAMID.com.example.bank", "svce": "key\($0)", "pdmn": "aku", "v_Data": Data($1.utf8)]
      }
      scan.options.keychains = [try exports.write("k.plist", binaryPlist(["genp": items]))]
    }
    return try withExtendedLifetime(exports) {
      try JSONReport.read(Bytes(utf8: JSONReport.render(report.withoutCleanArtifacts)))
    }
  }

  /// Those of the canary and of the finding about the key.
  private func statuses(_ old: Report, _ new: Report) -> [FindingChange.Status] {
    ReportDiff(old: old, new: new).changes
      .filter { $0.finding.canary != nil || $0.finding.rule.hasSuffix("key-exposed") }.map(\.status)
  }

  @Test(arguments: ["json", "plist", "column", "file", "hive", "a.sqlite", "vault"])
  func aKeyThatIsBetterHiddenFixesNothing(form: String) throws {
    let files = try files(form)
    let old = try stored(files, key: .onDisk)
    let hidden = try stored(files, key: .hidden)
    let gone = try stored([:], key: .hidden)
    let kept = try stored(files, key: .inKeychain)
    #expect(statuses(old, hidden) == [.unverified, .unverified])
    #expect(statuses(old, kept) == [.fixed, .fixed])
    #expect(statuses(old, gone) == [.fixed, .fixed])
    #expect(
      statuses(ReportMerge.merge([old, old]), ReportMerge.merge([kept, hidden])) == [
        .unverified, .unverified,
      ])
    #expect(statuses(ReportMerge.merge([old, old]), ReportMerge.merge([kept, gone])) == [.fixed, .fixed])

    var earlierOld = old
    var earlierNew = hidden
    earlierOld.coverage.ciphertexts = nil
    earlierNew.coverage.ciphertexts = nil
    #expect(statuses(earlierOld, hidden) == [.unverified, .unverified])
    #expect(statuses(earlierOld, gone) == [.fixed, .fixed])
    #expect(form == "vault" || statuses(old, earlierNew) == [.unverified, .unverified])
  }

  @Test func otherRandomValuesInTheFileAreNotTheCiphertext() throws {
    var random = SeededRandom(31)
    let other = random.bytes(90)
    let old = try stored(Self.json(["a": Self.box, "b": other]), key: .onDisk)
    #expect(
      statuses(old, try stored(Self.json(["b": other, "c": Self.digest]), key: .hidden)) == [.fixed, .fixed])
    let renamed = try stored(Self.json(["b": other, "c": Self.box]), key: .hidden)
    #expect(statuses(old, renamed) == [.unverified, .unverified])
  }

  @Test func aValueThatIsNowEncryptedIsFixed() throws {
    let old = try stored(Self.json(["a": Bytes(utf8: KeySearchTests.typed)]), key: .hidden)
    #expect(statuses(old, try stored(Self.json(["a": Self.box]), key: .hidden)) == [.fixed])
  }

  @Test func aPlaceIsNamedByEightBits() throws {
    let places = try stored(Self.json(["fake-name": Self.box]), key: .hidden).coverage.ciphertexts?.flatMap(
      \.places)
    #expect(places?.map(\.count) == [2])
  }

  @Test func aCiphertextThatMovedToAnotherFileIsNotFixed() throws {
    let old = try stored(["Documents/a.bin": Self.box], key: .onDisk)
    let new = try stored(["Library/vault.bin": Self.box], key: .hidden)
    let changes = ReportDiff(old: old, new: new).changes.filter {
      $0.finding.occurrences[0].path == "Documents/a.bin"
    }
    #expect(Set(changes.map(\.status)) == [.unverified])
  }

  @Test(arguments: ["v2:BOX", "enc:v1:BOX", "NONCE:REST"]) func aCiphertextInPartsIsOpened(layout: String)
    throws
  {
    let text = layout.replacing("BOX", with: Data(Self.box).base64EncodedString())
      .replacing("NONCE:REST", with: Self.box.slice(upTo: 12).hex + ":" + Self.box.slice(from: 12).hex)
    let report = try stored(["Documents/a.json": Bytes(utf8: #"{"a": "\#(text)"}"#)], key: .onDisk)
    #expect(report.findings.contains { $0.rule == "crypto.key-exposed" })
  }
}
