import ResidueModel

/// Which kinds of byte a value holds, so that passes that cannot apply are skipped.
struct TextTraits: OptionSet {
  let rawValue: UInt8

  /// A control character that text does not have.
  static var control: TextTraits { TextTraits(rawValue: 1) }
  static var nonASCII: TextTraits { TextTraits(rawValue: 2) }
  static var digit: TextTraits { TextTraits(rawValue: 4) }
  static var upper: TextTraits { TextTraits(rawValue: 8) }
  static var equals: TextTraits { TextTraits(rawValue: 16) }
  /// `:` or `>`.
  static var colon: TextTraits { TextTraits(rawValue: 32) }
  /// `%`, `&` or a backslash.
  static var escape: TextTraits { TextTraits(rawValue: 64) }
  static var newline: TextTraits { TextTraits(rawValue: 128) }

  /// For text whose traits are not known.
  static var all: TextTraits { TextTraits(rawValue: .max) }

  var isPlainASCII: Bool { isDisjoint(with: [.control, .nonASCII]) }

  init(rawValue: UInt8) { self.rawValue = rawValue }

  /// Stops early at a control character, after which the other traits are incomplete.
  init(of bytes: Bytes) {
    rawValue = bytes.withBuffer { bytes in
      guard bytes.count >= ByteBlock.scalarCount else {
        return Self.table.withBuffer { table in bytes.reduce(0) { $0 | table[Int($1)] } }
      }
      var (traits, start): (UInt8, Int) = (0, 0)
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

  /// The traits of each byte, in its place.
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
      block.lies(from: "\0", to: "\u{1F}") .& .!(block.lies(from: "\t", to: "\r") .| block.equals("\u{1B}")),
      .control)
    mark(block.lies(from: "\u{80}", to: "\u{FF}"), .nonASCII)
    mark(block.digits, .digit)
    mark(block.lies(from: "A", to: "Z"), .upper)
    mark(block.equals("="), .equals)
    mark(block.equals(":") .| block.equals(">"), .colon)
    mark(block.lies(from: "%", to: "&") .| block.equals("\\"), .escape)
    mark(block.equals("\n") .| block.equals("\r"), .newline)
    return (bits.x, bits.y)
  }

  @inline(__always)
  private static func folded(_ word: UInt64) -> UInt8 {
    let half = word | word >> 32
    let quarter = half | half >> 16
    return UInt8(truncatingIfNeeded: quarter | quarter >> 8)
  }
}
