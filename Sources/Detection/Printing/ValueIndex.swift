import ResidueModel

/// Finds any of a very large set of values in short texts. The cost does not grow with the number of values
/// that share a prefix.
///
/// Only the values' hashes are stored. A hash collision is harmless, because it only masks a little extra
/// text.
struct ValueIndex {
  private let shortest: Int
  private let gramSize: Int
  private var hashes: HashSet = .init()
  /// For each prefix of `gramSize` bytes, the lengths of the values that start with it, as a bit set. Lengths
  /// of 64 or more are in ``longLengths``.
  private var shortLengths: [UInt64: UInt64] = [:]
  private var longLengths: [UInt64: Set<Int>] = [:]
  /// A flag for the hash of each value's prefix. It is false for nearly every position in a text, which saves
  /// the dictionary lookups.
  private var filter: [Bool] = Array(repeating: false, count: 1 << 16)

  /// Creates an empty index that ignores values of fewer than `shortest` bytes.
  init(shortest: Int) {
    self.shortest = shortest
    gramSize = min(shortest, 8)
  }

  var isEmpty: Bool { hashes.count == 0 }

  mutating func insert(_ value: Bytes) {
    guard value.count >= shortest, hashes.insert(value.quickHash()) else { return }
    let gram = gram(of: value, at: 0)
    filter[Self.slot(of: gram)] = true
    if value.count < UInt64.bitWidth {
      shortLengths[gram, default: 0] |= 1 << value.count
    } else {
      longLengths[gram, default: []].insert(value.count)
    }
  }

  func ranges(in text: Bytes) -> [Range<Int>] {
    guard !isEmpty, text.count >= gramSize else { return [] }
    var found: [Range<Int>] = []
    for start in 0...text.count - gramSize {
      guard case let gram = gram(of: text, at: start), filter[Self.slot(of: gram)] else { continue }
      func attempt(length: Int) {
        guard length <= text.count - start, hashes.contains(text.slice(start..<start + length).quickHash())
        else { return }
        found.append(start..<start + length)
      }
      var lengths = shortLengths[gram] ?? 0
      while lengths != 0 {
        attempt(length: lengths.trailingZeroBitCount)
        lengths &= lengths - 1
      }
      longLengths[gram]?.forEach(attempt)
    }
    return found
  }

  private func gram(of text: Bytes, at start: Int) -> UInt64 {
    (start..<start + gramSize).reduce(0) { $0 << 8 | UInt64(text[$1]) }
  }

  private static func slot(of gram: UInt64) -> Int { Int((gram &* 0x9E37_79B9_7F4A_7C15) >> 48) }
}
