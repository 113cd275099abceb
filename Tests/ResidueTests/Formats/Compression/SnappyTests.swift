import Foundation
import ResidueFormats
import ResidueModel
import Testing

@Suite struct SnappyTests {
  private func compressedByLibsnappy(_ plain: Bytes) throws -> Bytes {
    let script = """
      import ctypes, ctypes.util, sys
      snappy = ctypes.CDLL(ctypes.util.find_library("snappy") or "/opt/homebrew/lib/libsnappy.dylib")
      plain = open("plain", "rb").read()
      packed = ctypes.create_string_buffer(2 * len(plain) + 64)
      size = ctypes.c_size_t(len(packed))
      assert snappy.snappy_compress(plain, ctypes.c_size_t(len(plain)), packed, ctypes.byref(size)) == 0
      open("packed", "wb").write(packed.raw[: size.value])
      """
    let runner = try CommandRunner()
    try runner.scratch.write("plain", plain)
    let outcome = try runner.run(["python3", "-c", script])
    try #require(outcome.status == 0, "\(outcome.errors)")
    return try runner.scratch.read("packed")
  }

  @Test(arguments: [0, 3, 40, 300])
  func expandsWhatLibsnappyCompressed(pieces: Int) throws {
    var random = SeededRandom(UInt64(pieces))
    let phrases = [1, 5, 11, 70, 300, 3000].map { random.bytes($0) } + [Bytes(repeatElement(7, count: 500))]
    let plain = Bytes(joining: (0..<pieces).map { _ in phrases[random.int(0..<phrases.count)] })
    let packed = try compressedByLibsnappy(plain)
    #expect(try Snappy.expand(packed) == plain)
    if pieces == 40 { try expectSurvivesDamage("snappy", sample: packed) }
  }

  @Test func readsTheLongDistancesThatLibsnappyNeverWrites() throws {
    #expect(try Snappy.expand(Bytes([5, 4, 0x61, 0x62, 11, 2, 0, 0, 0])) == "ababa")
  }

  @Test(
    arguments: [[3, 4, 0x61, 0x62], [1, 4, 0x61, 0x62], [5, 0, 0x61, 1, 2], [5, 0, 0x61, 1, 0]] as [[UInt8]])
  func refusesAWrongSizeOrDistance(input: [UInt8]) {
    #expect(throws: FormatError.self) { try Snappy.expand(Bytes(input)) }
  }
}
