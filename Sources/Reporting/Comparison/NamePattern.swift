import ResidueDetection
import ResidueModel

/// A path, key or address, cut so that two runs' names can be laid side by side.
///
/// A fingerprint judges a name alone, so some ids pass for words. With two names at hand, the part that differs shows
/// where an id would be, and the spelling of both counts.
struct NamePattern {
  private static let shortestID: Int = 5

  let segments: [Bytes]

  init(_ text: String) {
    segments = Bytes(utf8: text).split { "/ .:@".utf8.contains($0) }.map { Bytes($0) }
  }

  /// Whether the two differ, and only where a run has made something up. `known` is this one's opposite.
  /// Beside a name that stayed, both have to be spelled like ids. Otherwise it is enough that they are not both words.
  func differsByIDs(from known: NamePattern, thatStayed: Bool = false) -> Bool {
    guard segments.count == known.segments.count, segments != known.segments else { return false }
    return zip(segments, known.segments).allSatisfy { own, theirs in
      guard own != theirs, PlaceTemplate.of(own.string) != PlaceTemplate.of(theirs.string) else {
        return true
      }
      let (one, two) = Self.differingParts(own, theirs)
      guard min(one.count, two.count) >= Self.shortestID, abs(one.count - two.count) * 7 <= one.count,
        zip(one, two).count(where: { $0 != $1 }) >= 2
      else { return false }
      let bits = [one, two].map { $0.contains(where: \.isLetter) ? $0.bitsForName : -8 }
      if bits.allSatisfy({ $0 < -4 }) { return true }
      // An id passes for a word now and then, and less often for one of another alphabet.
      let isOneAlphabet = Self.alphabet(of: one) == Self.alphabet(of: two)
      return !thatStayed && one.count == two.count && bits[0] + bits[1] < 2
        && max(bits[0], bits[1]) < (isOneAlphabet ? 6 : 3)
    }
  }

  private static func alphabet(of text: Bytes) -> [Bool] {
    [\UInt8.isDigit, \.isLower, \.isUpper].map { kind in text.contains { $0[keyPath: kind] } }
  }

  /// Without the whole words that both start or end with, as `cus_` is.
  private static func differingParts(_ one: Bytes, _ two: Bytes) -> (Bytes, Bytes) {
    let head = one.slice(upTo: zip(one, two).prefix { $0 == $1 }.count)
    let start = head.lastIndex { !$0.isAlphanumeric }.map { $0 + 1 } ?? 0
    let (left, right) = (one.slice(from: start), two.slice(from: start))
    let shared = left.suffix(zip(left.reversed(), right.reversed()).prefix { $0 == $1 }.count)
    // Ids may start alike, as times do, but hardly end alike.
    let tail = shared.count >= 4 ? shared : shared.drop(while: \.isAlphanumeric)
    return (left.slice(upTo: left.count - tail.count), right.slice(upTo: right.count - tail.count))
  }
}
