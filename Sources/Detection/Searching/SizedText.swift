import ResidueModel

/// Uses length prefixes to find where a string ends in binary data.
///
/// Binary stores write a string's length before it, and the first byte of the next field may look like more
/// text. In the bytes `\x08Fake-pw1A`, the length shows that the string is `Fake-pw1`.
enum SizedText {
  /// The most bytes on either side of a string that may look like text but be a binary format's type tag or
  /// length.
  static let mostFraming: Int = 3

  static func isSized(_ range: Range<Int>, in bytes: Bytes) -> Bool {
    length(before: range.lowerBound, in: bytes) == range.count
  }

  /// Returns the part of the printable `run` that a length prefix delimits. Returns nil if there is no such
  /// prefix, or if the prefix covers the whole run.
  static func range(within run: Range<Int>, of bytes: Bytes) -> Range<Int>? {
    for start in run.prefix(mostFraming) {
      guard let length = length(before: start, in: bytes), length >= 6, length < run.count,
        case let rest = run.upperBound - start - length, rest >= 0
      else { continue }
      // A length that is itself printable may be just a character, as `A` is 65. So it is believed only if
      // the string then ends near the end of the run.
      if start == run.lowerBound || rest <= mostFraming { return start..<start + length }
    }
    return nil
  }

  /// Reads the length just before `start`: a single byte, or a little-endian number under 256 that takes two,
  /// four or eight bytes.
  private static func length(before start: Int, in bytes: Bytes) -> Int? {
    let zeros = bytes.slice(upTo: start).suffix(8).reversed().prefix { $0 == 0 }.count
    guard zeros < start, (zeros + 1).nonzeroBitCount == 1 else { return nil }
    return Int(bytes[start - zeros - 1])
  }
}
