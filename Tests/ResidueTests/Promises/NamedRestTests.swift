import Foundation
import ResidueFormats
import ResidueKit
import Testing

/// What was not read is named, and proves no fix.
@Suite struct NamedRestTests {
  private static let leak =
    #"{"password": "Fake-Horse-7", "pad": "\#(String(repeating: "abcdefghijklmnopqrstuvwxyz", count: 9))"}"#

  private func noise(_ count: Int) -> Bytes {
    var random = SeededRandom(8)
    return random.bytes(count)
  }

  @Test func theVerdictNamesEncryptedAndOpaqueFiles() throws {
    let store = Bytes(joining: [Bytes(littleEndian: UInt32(600)), noise(600)]).padded(to: 4096)
    let report = try scan([
      "Documents/blob": noise(5000), "Documents/kv/user": store, "Documents/kv/user.crc": Bytes(zeros: 4096),
    ])
    #expect(report.verdict.exitCode == 0)
    for format in [ReportFormat.text, .markdown, .html] {
      #expect(
        ["Documents/blob", "Documents/kv/user"].allSatisfy(report.text(as: format).contains), "\(format)")
    }
  }

  @Test(arguments: ["a.json", "a.dat"]) func aFileThatTurnedOpaqueIsNotFixed(name: String) throws {
    let old = try scan([name: Bytes(utf8: Self.leak)])
    #expect(try scan([name: noise(5000)]).compared(with: old).changes.map(\.status) == ["unverified"])
    let packed = try python(["len(v).to_bytes(4, 'little') + zlib.compress(v)[2:-4]"], on: Self.leak)[0]
    #expect(try scan([name: packed]).compared(with: old).changes.map(\.status) == ["unchanged"])
  }

  @Test(arguments: [("Documents", 3), ("Library/elsewhere", 0)]) func aLinkIsAGapOrIsCounted(
    path: String, code: Int32
  ) throws {
    let container = try Scratch(container: ["Library/a": "a"])
    try FileManager.default.createSymbolicLink(atPath: container[path], withDestinationPath: "/nowhere")
    let report = try Scan(path: container.path).run()
    #expect(report.verdict.exitCode == code)
    #expect(report.notes.contains { $0.hasPrefix("Links") })
  }

  @Test func aStreamThatFailsOnItsSecondPassThrows() throws {
    let packed = try python(["gzip.compress(v * 300)"], onBytes: noise(3000))[0]
    let first = InflatingSource(MemorySource(packed), .gzip)
    _ = try first.read(at: 800_000, upTo: 10)
    let second = InflatingSource(
      MemorySource(packed.slice(upTo: packed.count / 2)), .gzip, index: first.index)
    #expect(throws: FormatError.self) { try second.read(at: 700_000, upTo: 10) }
  }
}
