import Foundation
import ResidueFormats
import ResidueKit
import ResidueModel
import ResidueReporting
import Testing

/// A long run that looks compressed and that nothing opened is named as not read.
struct NoiseRunTests {
  private static let noise: Bytes = {
    var random = SeededRandom(35)
    return random.bytes(3000)
  }()
  private static let base64: String = Data(noise).base64EncodedString()
  private static let prose: Bytes = .init(utf8: String(repeating: "The app has started.\n", count: 200))

  private static func characters(_ scalar: (Int) -> Int) -> String {
    String(
      String.UnicodeScalarView(
        stride(from: 0, to: noise.count, by: 2).compactMap {
          Unicode.Scalar(scalar(Int(noise[$0]) << 8 | Int(noise[$0 + 1])))
        }))
  }

  private static func json(_ members: [String: String]) throws -> Bytes {
    Bytes(try JSONEncoder().encode(members))
  }

  private func named(_ files: [String: Bytes]) throws -> Set<String> {
    let coverage = try scan(files).coverage
    #expect(coverage.gaps.isEmpty)
    return Set((coverage.notRead ?? []).flatMap { $0.paths ?? [] })
  }

  @Test func aRunNearTheStartOfAFileThatIsReadInPiecesIsNamed() throws {
    let zeros = Bytes(repeatElement(0, count: Limits.parsedBytes))
    let file = Bytes(joining: ["PACK", zeros.slice(upTo: 9000), Self.noise, zeros])
    #expect(try named(["Documents/large": file]) == ["Documents/large"])
  }

  @Test func aRunIsNamedWhereverItLies() throws {
    var files: [String: Bytes] = try [
      "Documents/header": Bytes(joining: ["PACK", Bytes(repeatElement(0, count: 400)), Self.noise]),
      "Documents/framed": Bytes(joining: [#"{"version": 2, "codec": "own"}"#, "\0", Self.noise]),
      "Documents/a.log": Bytes(joining: [Self.prose, Self.noise, Self.prose]),
      "Documents/b.log": Bytes(joining: [Self.prose, Bytes(utf8: "state \(Self.base64)\n")]),
      "Documents/a.plist": binaryPlist(["state": Data(Self.noise)]),
      "Documents/base64.json": Self.json(["state": Self.base64]),
      "Documents/wide.json": Self.json(["state": Self.characters { $0 >> 1 + 32 }]),
      "Documents/narrow.json": Self.json(["state": Self.characters { $0 & 0xFF }]),
    ]
    let paths = Set(files.keys).union(["Documents/a.db"])
    let database = try SQLiteWriter("CREATE TABLE t(state); INSERT INTO t VALUES(x'\(Self.noise.hex)');")
    files.merge(database.files(at: "Documents/a.db")) { $1 }
    #expect(try named(files) == paths)
  }

  @Test func whatIsRandomByNatureOrWasOpenedIsNotNamed() throws {
    let numbers = try python(
      ["__import__('struct').pack('<3000f', *(b / 777 + i / 9e4 for i, b in enumerate(v)))"],
      onBytes: Self.noise)[0]
    let packed = try python(
      ["b'HEAD' + bytes(400) + gzip.compress(bytes(b & 15 | 32 for b in v))"], onBytes: Self.noise)[0]
    let certificate = Bytes([0x30, 0x82, 0x0B, 0xC3, 6, 9, 0x2A, 0x86, 0x48, 0x86, 0xF7, 0x0D, 1, 1, 1])
    let files: [String: Bytes] = try [
      "Documents/numbers": numbers, "Documents/packed": packed,
      "Documents/font": Bytes(joining: ["wOF2", Self.noise]),
      "Documents/a.plist": binaryPlist([
        "pinned": Data(Bytes(joining: [certificate, Self.noise])), "short": Data(Self.noise.slice(upTo: 400)),
        "cover": Data(Bytes(joining: ["\u{1}RIFF\0\0\0\0WEBPVP8 ", Self.noise])),
      ]),
      "Documents/a.json": Self.json([
        "refreshToken": Self.base64, "chinese": Self.characters { 0x4E00 + $0 % 0x5000 },
      ]),
      "Documents/a.log": Bytes(utf8: "Authorization: Bearer \(Self.base64)\n"),
      "Bank.app/Info.plist": binaryPlist([
        "CFBundleIdentifier": "com.example.bank", "state": Data(Self.noise),
      ]),
    ]
    #expect(try named(files).isEmpty)
  }

  @Test func aLeakThatMovedIntoARunOfItsStoreIsNotFixed() throws {
    func report(_ files: [String: Bytes]) throws -> Report {
      try scan(
        Dictionary(uniqueKeysWithValues: files.map { ("Documents/RCTAsyncLocalStorage_V1/" + $0, $1) })
      ) {
        $0.canaries = [try Canary(label: "typed", value: "Fake-Typed-Value-1")]
      }
    }
    let old = try report(["manifest.json": #"{"state": "Fake-Typed-Value-1"}"#])
    let new = try report([
      "manifest.json": #"{"state": null}"#, HashFunction.md5.hash("state").hex: Bytes(utf8: Self.base64),
    ])
    #expect(
      ReportDiff(old: old, new: new).changes.filter { $0.finding.canary != nil }.map(\.status) == [
        .unverified
      ])
  }

  @Test func aLeakThatBecameARunIsNotFixed() throws {
    func report(_ members: [String: Any]) throws -> Report {
      try scan(["Library/Preferences/com.example.bank.plist": binaryPlist(members)]) {
        $0.canaries = [try Canary(label: "typed", value: "Fake-Typed-Value-1")]
      }
    }
    func status(_ old: [String: Any], _ new: [String: Any]) throws -> FindingChange.Status? {
      try ReportDiff(old: report(old), new: report(new)).changes.first { $0.finding.canary != nil }?.status
    }
    let leak = "Fake-Typed-Value-1"
    let other = Data(Self.noise.slice(from: 2000))
    #expect(try status(["state": leak], ["state": Self.base64]) == .unverified)
    #expect(
      try status(["state": leak, "other": other], ["state": Self.base64, "other": other]) == .unverified)
    #expect(try status(["state": leak, "other": other], ["other": other]) == .fixed)
  }
}
