import ResidueModel

/// The symbols of one of LZFSE's entropy-coded streams. Each symbol represents a range of values, and
/// `extraBits` gives the number of following bits that select a value in that range.
struct EntropyAlphabet {
  let stateCount: Int
  let extraBits: [Int]

  static let literalCounts: Self = .init(stateCount: 64, extraBits: exact(16) + [2, 3, 5, 8])
  static let matchLengths: Self = .init(stateCount: 64, extraBits: exact(16) + [3, 5, 8, 11])
  static let distances: Self = .init(stateCount: 256, extraBits: (0..<64).map { $0 / 4 })
  static let literals: Self = .init(stateCount: 1024, extraBits: exact(256))

  private static func exact(_ count: Int) -> [Int] { Array(repeating: 0, count: count) }
}

/// A finite state entropy decoding table. Each state, with some bits of input, gives a value and the next
/// state.
struct EntropyTable {
  private struct Entry {
    let stateBits: Int
    let stateBase: Int
    let valueBits: Int
    let valueBase: Int
  }

  private var entries: [Entry] = []

  /// Builds the table, calling `nextFrequency` once for each symbol of `alphabet`.
  init(_ alphabet: EntropyAlphabet, nextFrequency: () throws(FormatError) -> Int) throws(FormatError) {
    let states = alphabet.stateCount
    entries.reserveCapacity(states)
    var valueBase = 0
    for valueBits in alphabet.extraBits {
      let frequency = try nextFrequency()
      guard entries.count + frequency <= states else { throw .because("invalid LZFSE frequencies") }
      for rank in frequency..<2 * frequency {
        let bits = rank.leadingZeroBitCount - states.leadingZeroBitCount
        entries.append(
          Entry(stateBits: bits, stateBase: rank << bits - states, valueBits: valueBits, valueBase: valueBase)
        )
      }
      valueBase += 1 << valueBits
    }
  }

  func decode(_ state: inout Int, from input: inout BackwardBits) throws(FormatError) -> Int {
    guard state < entries.count else { throw .because("invalid LZFSE state") }
    let entry = entries[state]
    let bits = try input.take(entry.stateBits &+ entry.valueBits)
    state = entry.stateBase &+ bits &>> entry.valueBits
    return entry.valueBase &+ bits & (1 &<< entry.valueBits &- 1)
  }
}

/// Reads bits from the end of a payload towards its start, the reverse of how they were written.
struct BackwardBits {
  private let payload: Bytes
  private var unreadBytes: Int
  private var held: Int = 0
  private var heldCount: Int

  /// Creates a reader. `padding` is the number of unused high bits in the payload's last byte.
  init(_ payload: Bytes, padding: Int) throws(FormatError) {
    guard (0...7).contains(padding) else { throw .because("invalid LZFSE padding") }
    self.payload = payload
    unreadBytes = payload.count
    heldCount = -padding
  }

  /// Reads the next `count` bits, where `count` is at most 32.
  mutating func take(_ count: Int) throws(FormatError) -> Int {
    while heldCount < count {
      guard unreadBytes > 0 else { throw .because("truncated LZFSE payload") }
      unreadBytes &-= 1
      held = held &<< 8 | Int(payload[unreadBytes])
      heldCount &+= 8
    }
    heldCount &-= count
    return held &>> heldCount & (1 &<< count &- 1)
  }
}
