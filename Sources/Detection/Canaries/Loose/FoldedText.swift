import ResidueEssentials
import ResidueModel

/// Text with its case, accents and separators removed, so that reformatted copies of a value compare equal.
///
/// `José O'Fake` and `jose_ofake` both fold to `joseofake`. Symbols that are not separators stay, because
/// `Password!` would otherwise fold to a common word.
struct FoldedText {
  let bytes: Bytes
  /// For each folded byte, the range of its character in the original text.
  let origins: [Range<Int>]

  init(_ text: Bytes) {
    var bytes: [UInt8] = []
    var origins: [Range<Int>] = []
    Self.fold(text) {
      bytes.append($0)
      origins.append($1)
    }
    self.bytes = Bytes(bytes)
    self.origins = origins
  }

  init(_ text: String) { self.init(Bytes(utf8: text)) }

  /// Calls `body` with the folded bytes in a temporary buffer. This skips ``origins``, which is needed only
  /// for the few texts that contain a hit.
  @inline(__always)
  static func borrowing<Result>(_ text: Bytes, _ body: (Bytes) -> Result) -> Result {
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: text.count) { output in
      var count: Int = 0
      var highBits: UInt8 = 0
      // Most text is ASCII, so first fold it without branches, and start again if any byte was not ASCII.
      ascii.withBuffer { ascii in
        text.withBuffer { text in
          for byte in text {
            let folded = ascii[Int(byte & 0x7F)]
            output[count] = folded
            count &+= folded == 0 ? 0 : 1
            highBits |= byte
          }
        }
      }
      if highBits >= 0x80 {
        count = 0
        fold(text) { byte, _ in
          output[count] = byte
          count &+= 1
        }
      }
      return Bytes.borrowing(UnsafeBufferPointer(rebasing: output[..<count]), body)
    }
  }

  /// Returns how many bytes of separators were removed before the folded byte at `index`.
  func separatorLength(before index: Int) -> Int {
    max(origins[index].lowerBound - origins[index - 1].upperBound, 0)
  }

  /// Returns whether the folded bytes at `index - 1` and `index` are adjacent digits of one number that was
  /// written in non-ASCII digits, such as `٤٨`.
  func isWithinForeignNumber(at index: Int) -> Bool {
    index > 0 && index < bytes.count && bytes[index - 1].isDigit && bytes[index].isDigit
      && separatorLength(before: index) == 0
      && origins[index].count > 1
  }

  func origin(of range: Range<Int>) -> Range<Int> {
    origins[range.lowerBound].lowerBound..<origins[range.upperBound - 1].upperBound
  }

  var wordRanges: [Range<Int>] {
    let starts = bytes.indices.filter { $0 == 0 || separatorLength(before: $0) > 0 }
    return zip(starts, starts.dropFirst() + [bytes.count]).map { $0..<$1 }
  }

  var words: [Bytes] { wordRanges.map(bytes.slice) }

  /// Calls `emit` with each folded byte and the range of its character. The output is never longer than
  /// `text`, which the buffer in ``borrowing(_:_:)`` relies on.
  @inline(__always)
  private static func fold(_ text: Bytes, emit: (UInt8, Range<Int>) -> Void) {
    let ascii = ascii
    var start = 0
    while start < text.count {
      let first = text[start]
      var end = start &+ 1
      defer { start = end }
      // A combining accent belongs to the letter before it.
      while end < text.count, text[end] >= 0x80, text[end] < 0xC0 || text[end] | 1 == 0xCD { end &+= 1 }
      if first < 0x80 {
        if ascii[Int(first)] != 0 { emit(ascii[Int(first)], start..<end) }
      } else {
        for byte in folded(character: text.slice(start..<end)) { emit(byte, start..<end) }
      }
    }
  }

  private static func folded(character: Bytes) -> Bytes {
    guard character.count >= 2 else { return character }
    if (0xC2...0xD4).contains(character[0]) {
      let value = Int(character[0] & 31) << 6 | Int(character[1] & 63)
      return value < latin.count ? latin[value] : laterLetters[value - latin.count]
    }
    if let digit = digit(character) { return digit }
    // The Arabic comma is a separator.
    guard character.count >= 3 else { return character == "،" ? Bytes() : character }
    // U+1E00 to U+1EFF has the Vietnamese letters. U+2000 to U+203F, tested last, has typographic spaces,
    // dashes and quotes, which are separators.
    if character[0] == 0xE1, (0xB8...0xBB).contains(character[1]) {
      return vietnamese[Int(character[1] & 3) << 6 | Int(character[2] & 63)]
    }
    return character[0] == 0xE2 && character[1] == 0x80 ? Bytes() : character
  }

  /// Returns the ASCII digit for an Arabic, Persian, Devanagari or full-width digit, or nil for other
  /// characters.
  private static func digit(_ character: Bytes) -> Bytes? {
    let zero: UInt8
    switch (character.count, character[0], character[1]) {
    case (2, 0xD9, _): zero = 0xA0
    case (2, 0xDB, _): zero = 0xB0
    case (3, 0xE0, 0xA5): zero = 0xA6
    case (3, 0xEF, 0xBC): zero = 0x90
    default: return nil
    }
    let value = Int(character[character.count - 1] &- zero)
    return value < 10 ? ascii.slice(0x30 + value..<0x31 + value) : nil
  }

  /// The folded form of each ASCII byte, or zero for a separator.
  private static let ascii: Bytes = .init(
    (0..<0x80 as Range<UInt8>).map { $0 <= 0x20 || #"-_.,/+@'":;()|"#.utf8.contains($0) ? 0 : $0.lowered })

  /// The folded forms of non-ASCII letters, by code point. There are three lazy tables, because each is slow
  /// to build and most scans need only the first.
  private static let latin: [Bytes] = (0..<0x180).map { $0 <= 0x7F || $0 == 0xA0 ? Bytes() : plain($0) }
  private static let laterLetters: [Bytes] = (0x180..<0x540).map(plain)
  private static let vietnamese: [Bytes] = (0x1E00..<0x1F00).map(plain)

  private static let unaccented: [String: String] = [
    "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ",
  ]

  private static func plain(_ value: Int) -> Bytes {
    let letter = Unicode.Scalar(value).map(String.init) ?? ""
    let lower = letter.lowercased().withoutDiacritics
    let plain = unaccented[lower] ?? lower
    return Bytes(utf8: plain.utf8.count <= letter.utf8.count ? plain : letter)
  }
}
