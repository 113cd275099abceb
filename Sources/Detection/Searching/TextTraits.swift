import ResidueModel

/// The classes of bytes that a value contains, which let the walker skip searches that cannot match.
///
/// For example, the traits of `PIN=4821` are `upper`, `equals` and `digit`.
struct TextTraits: OptionSet {
  let rawValue: UInt8

  /// A control character other than white space or ESC, which marks the value as binary.
  static var control: TextTraits { TextTraits(rawValue: 1) }
  static var nonASCII: TextTraits { TextTraits(rawValue: 2) }
  static var digit: TextTraits { TextTraits(rawValue: 4) }
  static var upper: TextTraits { TextTraits(rawValue: 8) }
  static var equals: TextTraits { TextTraits(rawValue: 16) }
  /// The character `:` or `>`.
  static var colon: TextTraits { TextTraits(rawValue: 32) }
  /// A character that can start an escape: `%`, `&` or a backslash.
  static var escape: TextTraits { TextTraits(rawValue: 64) }
  static var newline: TextTraits { TextTraits(rawValue: 128) }

  /// Every trait, for text whose traits are unknown, so that no search is skipped.
  static var all: TextTraits { TextTraits(rawValue: .max) }

  var isPlainASCII: Bool { isDisjoint(with: [.control, .nonASCII]) }

  init(rawValue: UInt8) { self.rawValue = rawValue }

  /// Computes the traits of `bytes`. The scan stops soon after a control character, so the other traits may
  /// be incomplete if `control` is set.
  init(of bytes: Bytes) {
    rawValue = bytes.withBuffer { bytes in
      guard bytes.count >= ByteBlock.scalarCount else {
        return Self.table.withBuffer { table in bytes.reduce(0) { $0 | table[Int($1)] } }
      }
      var traits: UInt8 = 0
      var start = 0
      while start < bytes.count, traits & 1 == 0 {
        let end = min(start &+ 512, bytes.count)
        var seen: (UInt64, UInt64) = (0, 0)
        while start < end {
          let bits = Self.bits(of: ByteBlock(in: bytes, at: min(start, bytes.count &- ByteBlock.scalarCount)))
          seen = (seen.0 | bits.0, seen.1 | bits.1)
          start &+= ByteBlock.scalarCount
        }
        traits |= Self.folded(seen.0 | seen.1)
      }
      return traits
    }
  }

  private static let table: Bytes = .init(
    (0...UInt8.max).map { folded(bits(of: ByteBlock(repeating: $0)).0) })

  /// Returns 16 bytes, as two words, in which each byte holds the traits of the corresponding byte of
  /// `block`.
  @inline(__always)
  private static func bits(of block: ByteBlock) -> (UInt64, UInt64) {
    var bits = SIMD2<UInt64>.zero
    @inline(__always)
    func mark(_ mask: ByteBlock.Mask, _ trait: TextTraits) {
      bits |=
        unsafeBitCast(mask, to: SIMD2<UInt64>.self)
        & SIMD2(repeating: 0x0101_0101_0101_0101 &* UInt64(trait.rawValue))
    }
    mark(
      block.isInRange(from: "\0", to: "\u{1F}")
        .& .!(block.isInRange(from: "\t", to: "\r") .| block.equals("\u{1B}")),
      .control)
    mark(block.isInRange(from: "\u{80}", to: "\u{FF}"), .nonASCII)
    mark(block.digits, .digit)
    mark(block.isInRange(from: "A", to: "Z"), .upper)
    mark(block.equals("="), .equals)
    mark(block.equals(":") .| block.equals(">"), .colon)
    mark(block.isInRange(from: "%", to: "&") .| block.equals("\\"), .escape)
    mark(block.equals("\n") .| block.equals("\r"), .newline)
    return (bits.x, bits.y)
  }

  /// Returns the bitwise OR of the eight bytes of `word`.
  @inline(__always)
  private static func folded(_ word: UInt64) -> UInt8 {
    let half = word | word >> 32
    let quarter = half | half >> 16
    return UInt8(truncatingIfNeeded: quarter | quarter >> 8)
  }
}
