import ResidueModel

/// Finds many literals at once, ignoring ASCII case.
///
/// It samples a few bytes at a stride that no literal can slip through and looks them up in a bit set.
/// Unlike a compiled pattern set it costs nothing to build, and its speed hardly depends on how many
/// literals there are: a thousand canaries have over 20,000 encoded forms.
struct LiteralMatcher: Sendable {
  private let literals: [Bytes]
  private let tiers: [Tier]

  init(_ literals: [Bytes]) {
    self.literals = literals
    // Longer literals allow a longer stride, so each length class has its own pass.
    tiers = [1..<8, 8..<16, 16..<Int.max].compactMap { lengths in
      Tier(literals, members: literals.indices.filter { lengths.contains(literals[$0].count) })
    }
  }

  var isEmpty: Bool { tiers.isEmpty }

  /// Each match as the literal's index and where it lies, in no particular order.
  func matches(in bytes: Bytes) -> [(literal: Int, range: Range<Int>)] {
    var found: [(literal: Int, range: Range<Int>)] = []
    for index in tiers.indices where bytes.count >= tiers[index].shortest {
      tiers[index].search(bytes, literals: literals, into: &found)
    }
    return found
  }

  private final class Tier: Sendable {
    private struct Entry {
      let gram: UInt64
      let literal: Int32
      let offset: Int32
    }

    let shortest: Int
    private let gramSize: Int
    private let stride: Int
    private let gramMask: UInt64
    private let shift: UInt64
    private let filter: [UInt64]
    /// Sorted by gram.
    private let entries: [Entry]

    init?(_ literals: [Bytes], members: [Int]) {
      guard let shortest = members.map({ literals[$0].count }).min() else { return nil }
      self.shortest = shortest
      gramSize = shortest >= 16 ? 8 : shortest >= 8 ? 5 : min(shortest, 4)
      stride = min(shortest - gramSize + 1, 16)
      gramMask = UInt64.max >> UInt64(64 - gramSize * 8)
      var entries: [Entry] = []
      for member in members {
        let literal = literals[member]
        for offset in 0..<stride {
          let word = literal.withBuffer { Self.word(in: $0, at: offset) }
          entries.append(Entry(gram: word & gramMask, literal: Int32(member), offset: Int32(offset)))
        }
      }
      let bits = min(max(Int.bitWidth - entries.count.leadingZeroBitCount + 5, 15), 24)
      shift = UInt64(64 - bits + 6)
      var filter = [UInt64](repeating: 0, count: 1 << (bits - 6))
      for entry in entries {
        let slot = Self.mix(entry.gram)
        filter[Int(slot >> shift)] |= Self.bits(of: slot)
      }
      self.filter = filter
      self.entries = entries.sorted { $0.gram < $1.gram }
    }

    @inline(__always)
    private static func mix(_ gram: UInt64) -> UInt64 { gram &* 0x9E37_79B9_7F4A_7C15 }

    /// Two bits of one word, which keeps the filter small enough for the processor's nearest cache.
    private static func bits(of slot: UInt64) -> UInt64 { (1 &<< (slot &>> 34)) | (1 &<< (slot &>> 40)) }

    /// Eight bytes with their case bit set, padded at the end of the buffer.
    @inline(__always)
    private static func word(in buffer: UnsafeBufferPointer<UInt8>, at offset: Int) -> UInt64 {
      var word: UInt64 = 0
      if buffer.count >= 8 {
        let start = min(offset, buffer.count &- 8)
        word = load(buffer, at: start) &>> UInt64(truncatingIfNeeded: (offset &- start) &* 8)
      } else {
        for index in (offset..<buffer.count).reversed() { word = word << 8 | UInt64(buffer[index]) }
      }
      return word | caseBits
    }

    private static var caseBits: UInt64 { 0x2020_2020_2020_2020 }

    @inline(__always)
    private static func load(_ buffer: UnsafeBufferPointer<UInt8>, at offset: Int) -> UInt64 {
      UnsafeRawBufferPointer(buffer).loadUnaligned(fromByteOffset: offset, as: UInt64.self).littleEndian
    }

    func search(_ bytes: Bytes, literals: [Bytes], into found: inout [(literal: Int, range: Range<Int>)]) {
      let (stride, gramMask, shift, last) = (stride, gramMask, shift, bytes.count - gramSize)
      bytes.withBuffer { buffer in
        filter.withUnsafeBufferPointer { filter in
          @inline(__always)
          func isListed(_ word: UInt64) -> UInt64 {
            let slot = Self.mix(word & gramMask)
            let bits = filter[Int(truncatingIfNeeded: slot &>> shift)]
            return (bits &>> (slot &>> 34)) & (bits &>> (slot &>> 40)) & 1
          }
          @inline(__always)
          func isListed(at position: Int) -> UInt64 {
            isListed(Self.load(buffer, at: position) | Self.caseBits)
          }
          let (second, third, fourth, block) = (stride, stride * 2, stride * 3, stride * 4)
          let lastBlock = buffer.count - 8 - fourth
          var position = stride - 1
          while position <= last {
            // Four samples to a branch, until one of them is listed.
            while position <= lastBlock,
              isListed(at: position) | isListed(at: position &+ second) | isListed(at: position &+ third)
                | isListed(at: position &+ fourth) == 0
            {
              position &+= block
            }
            let end = min(position &+ fourth, last)
            while position <= end {
              let word = Self.word(in: buffer, at: position)
              if isListed(word) != 0 {
                confirm(word & gramMask, at: position, in: bytes, literals: literals, into: &found)
              }
              position &+= stride
            }
          }
        }
      }
    }

    @inline(never)
    private func confirm(
      _ gram: UInt64, at position: Int, in bytes: Bytes, literals: [Bytes],
      into found: inout [(literal: Int, range: Range<Int>)]
    ) {
      var low = entries.partitionPoint { $0.gram < gram }
      while low < entries.count, entries[low].gram == gram {
        let literal = literals[Int(entries[low].literal)]
        let start = position - Int(entries[low].offset)
        if start >= 0, start + literal.count <= bytes.count,
          literal.indices.allSatisfy({ literal[$0].lowered == bytes[start + $0].lowered })
        {
          found.append((Int(entries[low].literal), start..<start + literal.count))
        }
        low += 1
      }
    }
  }
}
