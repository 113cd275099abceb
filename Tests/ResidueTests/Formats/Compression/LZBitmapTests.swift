import ResidueFormats
import ResidueModel
import Testing

@Suite struct LZBitmapTests {
  /// Eight literals, then the table's first pattern (no literals, the same distance) as `tokens` say.
  private func stream(flags: UInt8, tokens: [UInt8], size: UInt8) -> Bytes {
    let chunk: [UInt8] =
      [UInt8(41 + tokens.count), 0, 0, size, 0, 0, 23, 0, 0, 23, 0, 0, 24, 0, 0] + Array("abcdefgh".utf8) + [
        0xFF
      ]
    return Bytes(joining: [
      "ZBM", Bytes([flags] + chunk + tokens), Bytes(zeros: 17), Bytes([6, 0, 0, 0, 0, 0]),
    ])
  }

  @Test(arguments: [9: [0x30, 0x2F], 0xC: [0x30, 0x33, 0xFF, 0x03]] as [UInt8: [UInt8]])
  func theLastTokenIsARunOrAPatternAsTheFlagsSay(flags: UInt8, tokens: [UInt8]) throws {
    let packed = stream(flags: flags, tokens: tokens, size: 56)
    let expansion = AppleCodec.lzbitmap.expand(packed, limit: 100)
    #expect(expansion.bytes.string == String(repeating: "abcdefgh", count: 7))
    #expect(expansion.consumed == packed.count)
    let cut = AppleCodec.lzbitmap.expand(packed.slice(upTo: packed.count - 3), limit: 100)
    #expect(cut.bytes == expansion.bytes)
    #expect(cut.ending == .damaged)
    try expectSurvivesDamage("lzbitmap", sample: packed, rounds: 300)
  }
}
