/// The 128 bits of an ASTC block, numbered from the lowest bit of its first byte.
struct BlockBits: Equatable {
  let low: UInt64
  let high: UInt64

  /// Returns `count` bits, at most 32, starting at bit `position`. Bits past the end of the block read as
  /// zero.
  func field(at position: Int, count: Int) -> Int {
    let shifted = position < 64 ? low >> position | high << (64 - position) : high >> (position - 64)
    return Int(truncatingIfNeeded: shifted) & (1 &<< count &- 1)
  }

  /// The block with its bits in reverse order. ASTC stores weights from the last bit downwards.
  var reversed: BlockBits { BlockBits(low: Self.reversing(high), high: Self.reversing(low)) }

  private static func reversing(_ word: UInt64) -> UInt64 {
    var word = word.byteSwapped
    word = (word & 0xF0F0_F0F0_F0F0_F0F0) >> 4 | (word & 0x0F0F_0F0F_0F0F_0F0F) << 4
    word = (word & 0xCCCC_CCCC_CCCC_CCCC) >> 2 | (word & 0x3333_3333_3333_3333) << 2
    return (word & 0xAAAA_AAAA_AAAA_AAAA) >> 1 | (word & 0x5555_5555_5555_5555) << 1
  }
}

extension Int {
  /// Returns the value of `count` bits, starting at bit `position`. For example, `0b1100.bits(2, 2)` is 3.
  func bits(_ position: Int, _ count: Int = 1) -> Int { self &>> position & (1 &<< count &- 1) }
}
