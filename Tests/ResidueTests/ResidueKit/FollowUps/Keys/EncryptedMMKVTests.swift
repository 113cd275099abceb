import ResidueFormats
import ResidueKit
import Testing

@Suite struct EncryptedMMKVTests {
  private static let key = "FAKEkey7Qx2mPz9L"
  private static let typed = "Fake-Typed-Value-1"

  /// A store with one text, which the `openssl` command has encrypted as MMKV does: AES-128-CFB after the size.
  private func store(at path: String) throws -> [String: Bytes] {
    let iv = Bytes((1...16).map { UInt8($0) })
    let text = Bytes(joining: [Bytes([UInt8(Self.typed.utf8.count)]), Bytes(utf8: Self.typed)])
    let plain = Bytes(joining: [
      Bytes([0xFF, 0xFF, 0xFF, 0x07, 8]), "lastNote", Bytes([UInt8(text.count)]), text,
    ])
    let command = "openssl enc -aes-128-cfb -K \(Bytes(utf8: Self.key).hex) -iv \(iv.hex)"
    let body = try python(["piped('\(command)', v)"], onBytes: plain)[0]
    let size = Bytes(littleEndian: UInt32(body.count))
    // The `.crc` file holds the checksum, the version, a sequence number, the IV and the size.
    let metadata = Bytes(joining: [Bytes(littleEndian: CRC32.of(body), 4, 1), iv, size])
    return [path: Bytes(joining: [size, body]).padded(to: 4096), path + ".crc": metadata.padded(to: 4096)]
  }

  private func report(storeAt path: String, setting: String) throws -> Report {
    var files = try store(at: path)
    files["Library/Preferences/com.example.bank.plist"] = try binaryPlist(["k": setting])
    return try scan(files) { $0.canaries = [try Canary(label: "typed", value: Self.typed)] }
  }

  @Test(arguments: ["Documents/mmkv/secure", "Documents/storage/user"])
  func aKeyInThePreferencesOpensIt(path: String) throws {
    let report = try report(storeAt: path, setting: Self.key)
    #expect(Set(report.findings(atLeast: .high).map(\.rule)) == ["crypto.key-exposed", "canary"])
    #expect(report.findings.first { $0.canary != nil }?.occurrences[0].location == "lastNote")
    #expect(!report.text(as: .json).contains(Self.key))
  }

  @Test(arguments: ["Documents/mmkv/secure", "Documents/storage/user"])
  func withoutItsKeyItPassesAndIsNamed(path: String) throws {
    let report = try report(storeAt: path, setting: "FAKEother8Zw3nQa")
    #expect(report.verdict.exitCode == 0)
    #expect(report.coverage.outcomes?.encrypted == 2)
    #expect(report.text(as: .text).contains(path))
  }
}
