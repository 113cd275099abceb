import ResidueModel

/// An index for one pass of a ``LiteralMatcher``, which finds literals by their grams (substrings of up to
/// eight bytes).
///
/// The search samples the text only once every `stride` bytes. Each literal is indexed under `stride`
/// consecutive grams, so one sample must land on one of them. If the shortest literal is `password`, grams
/// have five bytes and the stride is four: the index holds `passw`, `asswo`, `sswor` and `sword`.
///
/// Each sample is looked up in a table of hashes (the sieve), then in a Bloom filter, and is then compared
/// with the literals. Each stage is slower and more exact than the previous one.
final class GramIndex: Sendable {
  private struct Entry {
    let gram: UInt64
    let literal: Int32
    let offset: Int32
    /// The index of the next entry in the same hash bucket, or -1 for the last entry.
    var next: Int32 = -1
  }

  /// Counts how often each gram is used, so that literals with a common prefix, such as one issuer's tokens,
  /// can be indexed by a part that differs. Otherwise every hit would be compared with all of them.
  private struct Crowding {
    private static let tolerated: UInt32 = 4

    private var counts: [UInt32]
    private let multiplier: UInt64

    init(expecting grams: Int, multiplier: UInt64) {
      counts = Array(repeating: 0, count: grams * 2)
      self.multiplier = multiplier
    }

    /// Chooses `grams` consecutive grams of `literal` that few other literals use, and returns the offset of
    /// the first.
    mutating func chooseOffset(_ literal: Bytes, preferring preferred: Int, grams: Int, gramSize: Int) -> Int
    {
      literal.withBuffer { literal in
        func slot(at offset: Int) -> Int {
          GramIndex.slot(of: word(in: literal, at: offset) &* multiplier, among: counts.count)
        }
        func load(at start: Int) -> UInt32 {
          (start..<start + grams).reduce(0) { max($0, counts[slot(at: $1)]) }
        }
        var best = preferred
        var least = load(at: preferred)
        for start in Swift.stride(from: literal.count - gramSize - grams + 1, to: 0, by: -grams) {
          guard least > Self.tolerated else { break }
          if load(at: start) < least {
            best = start
            least = load(at: start)
          }
        }
        for offset in best..<best + grams { counts[slot(at: offset)] += 1 }
        return best
      }
    }
  }

  private static var caseBits: UInt64 { 0x2020_2020_2020_2020 }
  private static var goldenRatio: UInt64 { 0x9E37_79B9_7F4A_7C15 }
  /// The base-2 logarithms of the sieve's two possible sizes. Fixed sizes let the hot loop shift by a
  /// constant.
  private static var smallSieve: Int { 15 }
  private static var largeSieve: Int { 18 }

  let shortest: Int
  private let literals: [Bytes]
  private let gramSize: Int
  private let stride: Int
  private let gramMask: UInt64
  /// The multiplier that hashes an eight-byte word. Its low bits are zero, so the bytes after the gram do not
  /// affect the hash.
  private let multiplier: UInt64
  /// A table that is nonzero at each gram's hash slot. It uses bytes because testing a bit takes twice the
  /// instructions. Empty if there are too many grams for a sieve to help.
  private let sieve: [UInt8]
  /// A Bloom filter in which both bits of a gram are in the same word, so that a test needs one load.
  private let filter: [UInt64]
  private let buckets: [Int32]
  private let entries: [Entry]

  /// Indexes the literals whose indices are in `members`. Returns nil if `members` is empty.
  init?(_ literals: [Bytes], members: [Int]) {
    guard let shortest = members.map({ literals[$0].count }).min() else { return nil }
    self.shortest = shortest
    self.literals = literals
    gramSize = shortest >= 16 ? 8 : shortest >= 8 ? 5 : min(shortest, 4)
    stride = min(shortest - gramSize + 1, 16)
    gramMask = UInt64.max >> (64 - gramSize * 8)
    multiplier = Self.goldenRatio << (64 - gramSize * 8)
    var entries: [Entry] = []
    entries.reserveCapacity(members.count * stride)
    var crowding = Crowding(expecting: members.count * stride, multiplier: multiplier)
    for member in members {
      let literal = literals[member]
      let preferred = gramSize <= 4 ? Self.rarestPart(of: literal, size: shortest) : 0
      let start = crowding.chooseOffset(literal, preferring: preferred, grams: stride, gramSize: gramSize)
      for offset in start..<start + stride {
        let word = literal.withBuffer { Self.word(in: $0, at: offset) }
        entries.append(Entry(gram: word & gramMask, literal: Int32(member), offset: Int32(offset)))
      }
    }
    let sieveSize =
      entries.count <= 512 ? 1 << Self.smallSieve : entries.count <= 20_000 ? 1 << Self.largeSieve : 0
    var sieve = [UInt8](repeating: 0, count: sieveSize)
    var filter = [UInt64](repeating: 0, count: max(entries.count / 4, 128))
    var buckets = [Int32](repeating: -1, count: entries.count * 2)
    for index in entries.indices.reversed() {
      let hash = entries[index].gram &* multiplier
      if !sieve.isEmpty { sieve[Self.slot(of: hash, among: sieve.count)] = 1 }
      filter[Self.slot(of: hash, among: filter.count)] |= Self.bits(of: hash)
      let bucket = Self.slot(of: hash, among: buckets.count)
      entries[index].next = buckets[bucket]
      buckets[bucket] = Int32(index)
    }
    self.sieve = sieve
    self.filter = filter
    self.buckets = buckets
    self.entries = entries
  }

  func search(_ text: UnsafeBufferPointer<UInt8>, into found: inout [LiteralMatcher.Hit]) {
    let stride = self.stride
    let multiplier = self.multiplier
    filter.withUnsafeBufferPointer { filter in
      @inline(__always)
      func test(_ word: UInt64, at position: Int) {
        let hash = word &* multiplier
        guard ~filter[Self.slot(of: hash, among: filter.count)] & Self.bits(of: hash) == 0 else { return }
        confirm(word & gramMask, at: position, in: text, into: &found)
      }
      var position = stride &- 1
      if sieve.count == 1 << Self.smallSieve {
        sift(text, from: &position, slotBits: Self.smallSieve, passing: test)
      } else if !sieve.isEmpty {
        sift(text, from: &position, slotBits: Self.largeSieve, passing: test)
      }
      while position <= text.count &- 8 {
        test(Self.wholeWord(in: text, at: position), at: position)
        position &+= stride
      }
      while position <= text.count &- gramSize {
        test(Self.word(in: text, at: position), at: position)
        position &+= stride
      }
    }
  }

  /// Looks the text's samples up in the sieve, four at a time, and calls `test` for those that are listed
  /// there. On return, `start` is the offset of the first sample that is too near the end of the text for
  /// this loop.
  @inline(__always)
  private func sift(
    _ text: UnsafeBufferPointer<UInt8>, from start: inout Int, slotBits: Int,
    passing test: (_ word: UInt64, _ position: Int) -> Void
  ) {
    let stride = self.stride
    let multiplier = self.multiplier
    let lastBlock = text.count &- 8 &- stride &* 3
    var position = start
    sieve.withUnsafeBufferPointer { sieve in
      @inline(__always)
      func listed(_ step: Int) -> UInt8 {
        let hash = Self.wholeWord(in: text, at: position &+ stride &* step) &* multiplier
        return sieve[Int(truncatingIfNeeded: hash &>> (64 &- slotBits))]
      }
      while position <= lastBlock {
        if _slowPath(listed(0) | listed(1) | listed(2) | listed(3) != 0) {
          for step in 0..<4 where listed(step) != 0 {
            let sample = position &+ stride &* step
            test(Self.wholeWord(in: text, at: sample), sample)
          }
        }
        position &+= stride &* 4
      }
    }
    start = position
  }

  @inline(never)
  private func confirm(
    _ gram: UInt64, at position: Int, in text: UnsafeBufferPointer<UInt8>,
    into found: inout [LiteralMatcher.Hit]
  ) {
    var index = buckets[Self.slot(of: gram &* multiplier, among: buckets.count)]
    while index >= 0 {
      let entry = entries[Int(index)]
      index = entry.next
      guard entry.gram == gram else { continue }
      let literal = literals[Int(entry.literal)]
      let start = position - Int(entry.offset)
      if start >= 0, start + literal.count <= text.count,
        literal.indices.allSatisfy({ literal[$0].lowered == text[start + $0].lowered })
      {
        found.append((Int(entry.literal), start..<start + literal.count))
      }
    }
  }

  /// Returns the offset of the `size` bytes in `literal` that have the fewest letters, preferring later
  /// offsets. Such a part is rarest, because most text is letters and many words begin alike.
  private static func rarestPart(of literal: Bytes, size: Int) -> Int {
    func letters(at start: Int) -> Int { literal.slice(start..<start + size).count(where: \.isLetter) }
    return (0...literal.count - size).reversed().min { letters(at: $0) < letters(at: $1) } ?? 0
  }

  /// Maps `hash` to `0..<count` by its highest bits, which are the only bits that depend on the whole gram.
  @inline(__always)
  private static func slot(of hash: UInt64, among count: Int) -> Int {
    Int(truncatingIfNeeded: hash.multipliedFullWidth(by: UInt64(truncatingIfNeeded: count)).high)
  }

  @inline(__always)
  private static func bits(of hash: UInt64) -> UInt64 {
    let other = (hash &>> 24) &* goldenRatio
    return 1 &<< (other &>> 58) | 1 &<< (other &>> 52)
  }

  /// Loads eight bytes at `offset`, with bit 0x20 set in each to ignore case. Bytes past the buffer's end are
  /// padded.
  @inline(__always)
  private static func word(in buffer: UnsafeBufferPointer<UInt8>, at offset: Int) -> UInt64 {
    guard buffer.count >= 8 else {
      return buffer[offset...].reversed().reduce(0) { $0 << 8 | UInt64($1) } | caseBits
    }
    let start = min(offset, buffer.count &- 8)
    return wholeWord(in: buffer, at: start) &>> ((offset &- start) &* 8) | caseBits
  }

  @inline(__always)
  private static func wholeWord(in buffer: UnsafeBufferPointer<UInt8>, at offset: Int) -> UInt64 {
    UnsafeRawBufferPointer(buffer).loadUnaligned(fromByteOffset: offset, as: UInt64.self).littleEndian
      | caseBits
  }
}
