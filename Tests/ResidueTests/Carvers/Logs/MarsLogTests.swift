import Foundation
import ResidueFormats
import ResidueKit
import ResidueModel
import Testing

struct MarsLogTests {
  private static let lines: String = "[I] start\n[I] typed Fake-Typed-Value-1\n[I] the last line\n"
  /// Three such lines from libzstd, which was flushed after each and never finished.
  private static let zstd: Bytes =
    Hex.decode(
      """
      28b52ffd0058840000505b495d2073746172740a010011cb11e800005b495d2074797065642046616b652d5479706564\
      2d56616c75652d310a9000005b495d20746865206c617374206c696e650a
      """) ?? Bytes()

  private func block(_ kind: UInt8, _ body: Bytes) -> Bytes {
    let key = Bytes(repeatElement(0, count: kind <= 5 ? 4 : 64))
    return Bytes(joining: [
      Bytes([kind, 1, 0, 17, 17]), Bytes(littleEndian: UInt32(body.count)), key, body, "\0",
    ])
  }

  private func deflated(_ text: String) throws -> Bytes {
    let flushed = "b''.join(z.compress(l) + z.flush(zlib.Z_SYNC_FLUSH) for l in v.splitlines(True))"
    return try python(["(lambda z, v, zlib: \(flushed))(zlib.compressobj(9, 8, -15), v, zlib)"], on: text)[0]
  }

  private func report(_ parts: Bytes..., at path: String = "Documents/a.xlog") throws -> Report {
    try scan([path: Bytes(joining: parts)]) {
      $0.canaries = [try Canary(label: "typed", value: "Fake-Typed-Value-1")]
    }
  }

  /// How many lines were read, or nil if the canary was not found among them.
  private func lines(in report: Report) -> Int? {
    guard report.findings.contains(where: { $0.canary != nil && $0.carver == "log" }) else { return nil }
    return report.artifacts.first { $0.carver == "log" }?.records
  }

  @Test func everyKindOfBlockWithoutAKeyIsRead() throws {
    let plain = Bytes(utf8: Self.lines)
    let deflate = try deflated(Self.lines)
    let inPieces = Bytes(joining: [Bytes(littleEndian: UInt16(deflate.count)), deflate])
    let blocks =
      [3, 6, 8, 10, 11].map { block($0, plain) }
      + [block(4, deflate), block(5, inPieces), block(9, deflate), block(13, Self.zstd)]
    for path in ["Documents/a.xlog", "Documents/renamed"] {
      let found = try report(Bytes(joining: blocks), at: path)
      #expect(lines(in: found) == blocks.count * 3)
      #expect(found.coverage.gaps.isEmpty)
    }
    try expectSurvivesDamage("xlog", sample: Bytes(joining: blocks), rounds: 300)
  }

  @Test func theBufferIsOneBlockAndZeros() throws {
    let zeros = Bytes(repeatElement(0, count: 9000))
    for first in [block(9, try deflated(Self.lines)), block(13, Self.zstd)] {
      let found = try report(first, zeros, at: "Library/a.mmap3")
      #expect(lines(in: found) == 3)
      #expect(found.coverage.gaps.isEmpty)
    }
    #expect(try report(zeros, at: "Library/a.mmap3").coverage.gaps.isEmpty)
  }

  @Test func damageIsAGapAndCostsNoOtherBlock() throws {
    var random = SeededRandom(7)
    for whole in [block(9, try deflated(Self.lines)), block(13, Self.zstd)] {
      let found = try report(
        random.bytes(99), whole, random.bytes(300), whole.slice(upTo: whole.count - 9), whole)
      #expect((8...9).contains(lines(in: found) ?? 0))
      #expect(found.coverage.gaps.count == 1)
    }
  }

  @Test func aBlockWithAKeyIsNamedAndIsNoGap() throws {
    var random = SeededRandom(8)
    let sealed = block(7, random.bytes(200))
    let plain = block(6, Bytes(utf8: Self.lines))
    let mixed = try report(plain, sealed, block(12, random.bytes(200)))
    #expect(lines(in: mixed) == 3)
    #expect(mixed.coverage.gaps.isEmpty)
    #expect(mixed.coverage.notRead?.map(\.paths) == [["Documents/a.xlog"]])
    #expect(try report(sealed).artifacts.contains { $0.carver == "log" && $0.status == .encrypted })
  }
}
