import ResidueDetection
import ResidueModel

/// A path, key or URL, split into segments so that generated ids can be recognised by comparing two runs.
///
/// A fingerprint sees one name at a time, so it mistakes some ids for words. Comparing `upload-qxzkrw.json`
/// with `upload-mbvtla.json` isolates `qxzkrw` and `mbvtla`, and two random-looking texts are surer than one.
struct NamePattern {
  private static let shortestID: Int = 5

  let segments: [Bytes]

  init(_ text: String) {
    segments = Bytes(utf8: text).split { "/ .:@".utf8.contains($0) }.map { Bytes($0) }
  }

  /// Returns whether this name differs from `known`, the other run's name, only by generated ids. Equal names
  /// give false.
  ///
  /// The texts that differ must both look like ids if `known` is in both runs (`thatStayed`), since this name
  /// is then an addition. If `known` has gone, texts of equal length may look slightly like words.
  func differsByIDs(from known: NamePattern, thatStayed: Bool = false) -> Bool {
    guard segments.count == known.segments.count, segments != known.segments else { return false }
    return zip(segments, known.segments).allSatisfy { own, theirs in
      guard own != theirs, LocationTemplate.of(own.string) != LocationTemplate.of(theirs.string) else {
        return true
      }
      let (one, two) = Self.differingParts(own, theirs)
      guard min(one.count, two.count) >= Self.shortestID, abs(one.count - two.count) * 7 <= one.count,
        zip(one, two).count(where: { $0 != $1 }) >= 2
      else { return false }
      let bits = [one, two].map { $0.contains(where: \.isLetter) ? $0.bitsForName : -8 }
      if bits.allSatisfy({ $0 < -4 }) { return true }
      // A random id sometimes scores like a word. Allow a higher score if both texts have the same mix of
      // digits, lower case and capitals, as two ids from one generator would.
      let isOneAlphabet = Self.alphabet(of: one) == Self.alphabet(of: two)
      return !thatStayed && one.count == two.count && bits[0] + bits[1] < 2
        && max(bits[0], bits[1]) < (isOneAlphabet ? 6 : 3)
    }
  }

  private static func alphabet(of text: Bytes) -> [Bool] {
    [\UInt8.isDigit, \.isLower, \.isUpper].map { kind in text.contains { $0[keyPath: kind] } }
  }

  /// Returns the two texts without the whole words that both start or end with, such as the prefix `cus_`.
  private static func differingParts(_ one: Bytes, _ two: Bytes) -> (Bytes, Bytes) {
    let head = one.slice(upTo: zip(one, two).prefix { $0 == $1 }.count)
    let start = head.lastIndex { !$0.isAlphanumeric }.map { $0 + 1 } ?? 0
    let left = one.slice(from: start)
    let right = two.slice(from: start)
    let shared = left.suffix(zip(left.reversed(), right.reversed()).prefix { $0 == $1 }.count)
    // Strip a shared ending of four or more characters even within a word, such as `Cache` in `qxzkrwCache`.
    // Two ids may start alike, as timestamps do, but they rarely end alike.
    let tail = shared.count >= 4 ? shared : shared.drop(while: \.isAlphanumeric)
    return (left.slice(upTo: left.count - tail.count), right.slice(upTo: right.count - tail.count))
  }
}
