import Foundation
import ResidueFormats
import ResidueKit
import Testing

@Suite struct KeySearchTests {
  static let passphrase = "fake-passphrase-7Qx"
  static let typed = "Fake-Typed-Value-1"

  /// One document under the passphrase or its SHA-256, as Python's `cryptography` and the `openssl` command wrote it.
  static let ciphertexts: [String: Bytes] = [
    "aes-gcm": """
    f5b165224a58b791df6af1d86f0ad8b5a87c10c87004262120a6e8c2b890b846c48c0f730457f58d6e69aebce5e3c27f\
    c67fac688aaf425b2483a4a7ff9246fc848910aa7f
    """,
    "chacha20-poly1305": """
    f5b165224a58b791df6af1d81771a2919fe64b1f64b4bfea83c225aac868082bd36021a223c1f9cbaccee4b7f5c87283\
    12cba8a667443c79e0a377bc2dfeb7a721fa9b0688
    """,
    "cbc": """
    303e61cdc4bb86c3d1c427103c344c412a5ff4736a44eb74ead276cf73fc1891701b4fa101d51bcea089bc0a922a0fba\
    422db8c88f1c7fc459e6e7e3cbdc6c8b
    """,
    "ecb": """
    edf1b4b1dc9504d9ee84133cb1f8b31950635e974531a0f83cf247582a530600ca03bd3ad5bbb5e1eebfff2e5231f541
    """,
    "openssl": """
    53616c7465645f5faf66d5609be7d5d52243ff92d528cbcfff9c10d82854b4c37b677aa74a25077506fb73ffbf773149\
    ee968e6609d199295ba86fe7ed15d3b5
    """,
    "rncryptor": """
    030189eb2f1e7bd5d47e446fcec2a3d81173303e61cdc4bb86c3d1c427103c344c41cad8821b886f4106830501773b07\
    f3c8b3d3c90faf74b4470133f1d1fc94b0b80a8befe33dc84698be2d7a2e29370be9c23ebdc4d730f460f0d210cf4a07\
    b1f475048954d9edb706561efb89dc559ba7
    """,
    "rncryptor-2": """
    0201ca1f95324187a23cca9bef62573312050b0b29047ddd79a32b711a3eeaece2f1f6c797510ca9b021e0966e749a4e\
    1af2946bddc330325129596d64ad6ef73e793889d89c69d74acfe189d8fd32a90f9e78074cacfd28394888011ce94314\
    0231
    """,
    "hive": """
    4b000000010161303e61cdc4bb86c3d1c427103c344c41b40d2ab8f9fc6db5f51562695bc9ad13eeee87edd1cc9f5e9b\
    d949a6fc4f1cd86fafa975dcab0433d8c9b47af99d28b3151e5538
    """,
  ].compactMapValues { Hex.decode(Bytes(utf8: $0)) }

  private func files(_ form: String, key: String? = passphrase) throws -> [String: Bytes] {
    var files = [
      form == "hive" ? "Documents/a.hive" : "Documents/a.bin": try #require(Self.ciphertexts[form])
    ]
    files["Library/Preferences/com.example.app.plist"] = try binaryPlist(["k": key ?? "another-one-8Zw"])
    return files
  }

  private func report(on files: [String: Bytes]) throws -> Report {
    try scan(files) { $0.canaries = [try Canary(label: "typed", value: Self.typed)] }
  }

  @Test(arguments: ciphertexts.keys.sorted())
  func aKeyOnDiskOpensIt(form: String) throws {
    let found = try report(on: files(form))
    #expect(Set(found.findings(atLeast: .high).map(\.rule)) == ["crypto.key-exposed", "canary"])
    #expect(
      found.findings.contains { $0.title.hasSuffix("is encrypted with a key that lies in the preferences") })
    #expect(!String(decoding: try JSONEncoder().encode(found), as: UTF8.self).contains(Self.passphrase))
    #expect(try report(on: files(form, key: nil)).findings(atLeast: .medium).isEmpty)
  }

  @Test func aKeyThatOpensTheFirstOfManyLikeFilesOpensAll() throws {
    let stored = Data(try #require(Self.ciphertexts["aes-gcm"])).base64EncodedString()
    var files = ["Library/Preferences/com.example.app.plist": try binaryPlist(["k": Self.passphrase])]
    for number in 100..<150 { files["Documents/\(number).json"] = Bytes(utf8: #"{"a": "\#(stored)"}"#) }
    let paths = try report(on: files).findings.filter { $0.canary != nil }.flatMap(\.occurrences).map(\.path)
    #expect(Set(paths).count == 50)
  }

  @Test(arguments: ["aes-gcm", "chacha20-poly1305"]) func aSealedBoxInSeveralFieldsOpens(form: String) throws
  {
    let box = Data(try #require(Self.ciphertexts[form]))
    let layouts = [
      ["nonce": box.prefix(12), "data": box.dropFirst(12).dropLast(16), "authTag": box.suffix(16)],
      ["iv": box.prefix(12), "data": box.dropFirst(12)],
    ]
    for stored in try layouts.flatMap({ try [Bytes(JSONEncoder().encode($0)), binaryPlist($0)] }) {
      var files = try files(form)
      files["Documents/a.bin"] = stored
      #expect(
        Set(try report(on: files).findings(atLeast: .high).map(\.rule)).isSuperset(of: [
          "crypto.key-exposed", "canary",
        ]))
    }
  }

  @Test func aKeyInAScriptOpensAValue() throws {
    let stored = Data(try #require(Self.ciphertexts["openssl"])).base64EncodedString()
    let found = try report(on: [
      "Documents/state.json": Bytes(utf8: #"{"auth": "\#(stored)"}"#),
      "Bank.app/Info.plist": binaryPlist(["CFBundleIdentifier": "com.example.bank"]),
      "Bank.app/main.jsbundle": Bytes(utf8: "var a=f({k:'\(Self.passphrase)'});"),
    ])
    #expect(found.findings.first { $0.canary != nil }?.occurrences[0].trail.contains("openssl") == true)
  }

  @Test func showAndSearchSeeWhatOpened() throws {
    let residue = try CommandRunner()
    let source = try Scratch(container: files("aes-gcm"))
    let canary = "typed=\(Self.typed)"
    let finding = try residue("scan", source.path, "--canary", canary, "--json", "-").report().findings.first
    { $0.canary != nil }
    let shown = try residue(
      "show", source.path, try #require(finding).fingerprint, "--canary", canary, "--reveal")
    #expect(shown.output.contains(Self.typed))
    #expect(try residue("search", source.path, Self.typed).output.contains("a.bin"))
  }

  @Test func noiseProvesNothing() throws {
    var random = SeededRandom(24)
    var files = Dictionary(
      uniqueKeysWithValues: (0..<150).map { ("Documents/\($0).bin", random.bytes(16 * random.int(1..<6))) })
    files["Library/Preferences/com.example.app.plist"] = try binaryPlist(
      Dictionary(uniqueKeysWithValues: (0..<150).map { ("k\($0)", Data(random.bytes(32))) }))
    #expect(try !report(on: files).findings.contains { $0.rule.hasPrefix("crypto.") })
  }

  /// The bound rests on this: noise reaches `n` bits once in 2ⁿ times at most.
  @Test func theOddsAreNotOverstated() {
    var random = SeededRandom(7)
    let bits = (0..<20_000).map { _ in
      PlaintextOdds.bits(of: random.bytes(random.int(1..<12)), padding: 1) - 4
    }
    for level in [2.0, 4, 8] { #expect(Double(bits.count { $0 >= level }) <= 20_000 / pow(2, level)) }
  }

  @Test func findsWeakDisguises() throws {
    let xored = Data(Self.typed.utf8.map { $0 ^ 0x5A }).base64EncodedString()
    let hash = HashFunction.sha256.hash(Bytes(utf8: "fakesalt" + Self.typed)).hex
    for json in [#"{"u": "\#(xored)"}"#, #"{"salt": "fakesalt", "hash": "\#(hash)"}"#] {
      #expect(try report(on: ["Documents/a.json": Bytes(utf8: json)]).findings.contains { $0.canary != nil })
    }
  }

  @Test(arguments: ciphertexts.keys.sorted())
  func survivesDamage(form: String) throws {
    try expectSurvivesDamage("ciphertext", sample: try #require(Self.ciphertexts[form]), rounds: 20)
  }
}
