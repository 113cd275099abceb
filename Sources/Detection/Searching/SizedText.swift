import ResidueModel

/// Binary stores put a text's length before it, and the next field's first byte may well look like more text.
enum SizedText {
  /// How many printable bytes of a tag or a length may stand on either side.
  static let mostFraming: Int = 3

  static func isSized(_ range: Range<Int>, in bytes: Bytes) -> Bool {
    length(before: range.lowerBound, in: bytes) == range.count
  }

  /// The part of a printable `run` that a length marks out, unless that is all of it.
  static func range(within run: Range<Int>, of bytes: Bytes) -> Range<Int>? {
    for start in run.prefix(mostFraming) {
      guard let length = length(before: start, in: bytes), length >= 6, length < run.count,
        case let rest = run.upperBound - start - length, rest >= 0
      else { continue }
      // Any character is some length, so a printable one has to account for nearly all of the run.
      if start == run.lowerBound || rest <= mostFraming { return start..<start + length }
    }
    return nil
  }

  /// One byte, or the low byte of a little-endian number of two, four or eight.
  private static func length(before start: Int, in bytes: Bytes) -> Int? {
    let zeros = bytes.slice(upTo: start).suffix(8).reversed().prefix { $0 == 0 }.count
    guard zeros < start, (zeros + 1).nonzeroBitCount == 1 else { return nil }
    return Int(bytes[start - zeros - 1])
  }
}
