import ResidueModel

/// Decompresses the output of the JavaScript library lz-string: LZW over UTF-16 units, with codes that widen
/// one bit at a time. `BYUwNmD2AEDukCcwBMg=` in ``Packing/base64`` decompresses to `hello world`.
///
/// The format has no signature. However, when other data is read as lz-string, about one code in four is
/// invalid, so decoding fails within a few characters.
/// Format: https://github.com/pieroxy/lz-string
package struct LZString {
  /// How the bits of the codes are packed into the input.
  package enum Packing: Sendable {
    /// Six bits in each character, from `compressToBase64` or `compressToEncodedURIComponent`.
    case base64
    /// UTF-8 text, from `compressToUTF16` (15 bits in each character) or `compress` (16 bits).
    case utf8(bits: Int)
    /// The output of `compressToUTF16` or `compress` in little-endian UTF-16, as WebKit stores it.
    case utf16(bits: Int)
    /// Raw bytes, from `compressToUint8Array`.
    case bytes

    package static let unicode: [Packing] = [
      .utf8(bits: 15), .utf8(bits: 16), .utf16(bits: 15), .utf16(bits: 16), .bytes,
    ]
  }

  /// The number of valid codes that proves the format. Fewer than one in 100 million other inputs start with
  /// this many.
  private static let codesForCertainty: Int = 64

  /// The minimum number of codes in a complete stream. A shorter stream is more likely to be a coincidence.
  private static let minCodes: Int = 8

  private let start: CodeReader
  /// Whether the input starts with ``codesForCertainty`` valid codes, which other data almost never does.
  package let isCertain: Bool

  /// Checks the start of `input` without allocating. Fails unless it is a complete stream, or has enough
  /// valid codes to be certain of the format.
  package init?(_ input: Bytes, _ packing: Packing) {
    start = CodeReader(input: input, packing: packing)
    var codes = start
    var count = 0
    while count < Self.codesForCertainty, codes.next() != nil { count += 1 }
    isCertain = count == Self.codesForCertainty
    guard isCertain || codes.hasEnded && count >= Self.minCodes else { return nil }
  }

  /// Returns the decompressed text in UTF-8. `limit` is a number of UTF-16 units. It is needed because n
  /// codes can expand to n²/2 units.
  package func expand(limit: Int) -> Expansion {
    var codes = start
    var units: [UInt16] = []
    // Each dictionary entry is a range of the output. Codes 0 to 2 are instructions, so their entries are
    // empty.
    var entries: [Range<Int>] = [0..<0, 0..<0, 0..<0]
    var previous: Range<Int>?
    while units.count <= limit, let code = codes.next() {
      let offset = units.count
      if case .literal = code { entries.append(offset..<offset + 1) }
      if let previous { entries.append(previous.lowerBound..<offset + 1) }
      switch code {
      case .literal(let unit): units.append(unit.littleEndian)
      case .entry(let number): for index in entries[number] { units.append(units[index]) }
      }
      previous = offset..<units.count
    }
    return Expansion(
      bytes: units.withUnsafeBytes { TextEncoding.utf8(fromUTF16: Bytes($0), bigEndian: false) },
      consumed: codes.offset, ending: codes.hasEnded ? .complete : units.count > limit ? .pastLimit : .damaged
    )
  }
}

/// Reads lz-string codes, stopping at the first code that the compressor could not have written.
private struct CodeReader {
  enum Code {
    case literal(UInt16)
    case entry(Int)
  }

  let input: Bytes
  let packing: LZString.Packing
  var offset: Int = 0
  var hasEnded: Bool = false
  /// The current input character. `bitsLeft` of its bits are still unread.
  var character: Int = 0
  var bitsLeft: Int = 0
  /// The size of the dictionary, including the entry that the next code will complete.
  var entryCount: Int = 3
  /// A bit set of the 8-bit literals seen so far. The compressor writes each literal only once, so a repeat
  /// shows that the input is not lz-string.
  var seenLiterals: SIMD4<UInt64> = .zero

  mutating func next() -> Code? {
    guard let code = number(bits: Int.bitWidth - (entryCount - 1).leadingZeroBitCount) else { return nil }
    switch code {
    case 0, 1:
      guard let unit = number(bits: code == 0 ? 8 : 16), (unit > 0xFF) == (code == 1) else { return nil }
      if code == 0 {
        guard seenLiterals[unit >> 6] >> (unit & 63) & 1 == 0 else { return nil }
        seenLiterals[unit >> 6] |= 1 << (unit & 63)
      }
      entryCount += 2
      return .literal(UInt16(unit))
    case 2:
      // Code 2 ends the stream, and the rest of the last character must be zero bits.
      hasEnded = character & (1 << bitsLeft - 1) == 0
      return nil
    default:
      guard code < entryCount else { return nil }
      entryCount += 1
      return .entry(code)
    }
  }

  /// Reads a number of `bits` bits. Each character is read from its high bit down, while the number is built
  /// from its low bit up.
  private mutating func number(bits: Int) -> Int? {
    var number = 0
    for bit in 0..<bits {
      if bitsLeft == 0 {
        guard let next = nextCharacter(), next.value >> next.bits == 0 else { return nil }
        character = next.value
        bitsLeft = next.bits
      }
      bitsLeft -= 1
      number |= (character >> bitsLeft & 1) << bit
    }
    return number
  }

  private mutating func nextCharacter() -> (value: Int, bits: Int)? {
    guard let first = nextByte() else { return nil }
    switch packing {
    case .bytes: return (first, 8)
    case .base64:
      // The URI-safe alphabet uses `-` for `/`, and URL decoding may have turned `+` into a space.
      return (first == 0x2D ? 63 : first == 0x20 ? 62 : Int(Base64.values[first]), 6)
    case .utf16(let bits): return nextByte().map { ($0 << 8 + first - (bits == 15 ? 32 : 0), bits) }
    case .utf8(let bits):
      let length = (~UInt8(first)).leadingZeroBitCount
      var unit = first & (0x7F >> length)
      for _ in 1..<max(length, 1) {
        guard let byte = nextByte(), byte & 0xC0 == 0x80 else { return nil }
        unit = unit << 6 | byte & 0x3F
      }
      // Two units that happened to form a surrogate pair were stored as one character, so split them again. A
      // lone surrogate was replaced by U+FFFD and cannot be recovered.
      if length == 4, bits == 16, (0x10000...0x10FFFF).contains(unit) {
        return ((0xD7C0 + unit >> 10) << 16 | 0xDC00 | unit & 0x3FF, 32)
      }
      return length == 1 || unit == 0xFFFD ? nil : (unit - (bits == 15 ? 32 : 0), bits)
    }
  }

  private mutating func nextByte() -> Int? {
    guard offset < input.count else { return nil }
    offset += 1
    return Int(input[offset - 1])
  }
}
