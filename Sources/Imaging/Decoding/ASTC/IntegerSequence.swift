/// ASTC's integer sequence encoding, for one range of values.
///
/// Each number has some plain low bits, and may have a leading digit in base 3 (a trit) or 5 (a quint) that
/// is packed together with its neighbours' digits. For example, a range of 12 levels has one trit and 2 plain
/// bits.
struct IntegerSequence {
  /// The base of the leading digit: 3, 5, or 1 if there is no leading digit.
  let base: Int
  let plainBits: Int

  /// Every range that ASTC defines, from 2 levels to 256.
  static let all: [IntegerSequence] = [
    2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256,
  ].map { (levels: Int) in
    IntegerSequence(base: levels >> levels.trailingZeroBitCount, plainBits: levels.trailingZeroBitCount)
  }

  var levels: Int { base << plainBits }

  func bitCount(of count: Int) -> Int {
    let digitBits = base == 3 ? (8 * count + 4) / 5 : base == 5 ? (7 * count + 2) / 3 : 0
    return count * plainBits + digitBits
  }

  /// Reads `count` numbers from `block`, and replaces the content of `output` with their entries in the
  /// lookup table `table`.
  func read(
    _ count: Int, from block: BlockBits, at start: Int, lookupTable table: [Int], into output: inout [Int]
  ) {
    output.removeAll(keepingCapacity: true)
    let group = base == 3 ? DigitGroup.trits : base == 5 ? .quints : .plain
    var position = start
    while output.count < count {
      let first = output.count
      var code = 0
      var codeBits = 0
      // The last group may be incomplete. Its missing bits count as zero.
      for share in group.shares where output.count < count {
        let field = block.field(at: position, count: plainBits + share)
        output.append(field.bits(0, plainBits))
        code |= (field &>> plainBits) &<< codeBits
        codeBits += share
        position += plainBits + share
      }
      let digits = group.digits[code]
      for index in first..<output.count {
        output[index] = table[digits[index - first] &<< plainBits | output[index]]
      }
    }
  }
}

/// The packing of several numbers' leading digits into one code: five trits in 8 bits, or three quints in 7
/// bits.
private struct DigitGroup {
  /// The code is stored in pieces, one after each number's plain bits. These are the pieces' lengths in bits.
  let shares: [Int]
  /// The unpacked digits for each possible code.
  let digits: [[Int]]

  static let plain: DigitGroup = .init(shares: [0, 0, 0, 0], digits: [[0, 0, 0, 0]])
  static let trits: DigitGroup = .init(shares: [2, 2, 1, 2, 1], digits: (0..<256).map(trits(in:)))
  static let quints: DigitGroup = .init(shares: [3, 2, 2], digits: (0..<128).map(quints(in:)))

  private static func trits(in code: Int) -> [Int] {
    let endsInTwos = code.bits(2, 3) == 7
    let rest = endsInTwos ? code.bits(5, 3) << 2 | code.bits(0, 2) : code.bits(0, 5)
    let last: [Int] =
      if endsInTwos {
        [2, 2]
      } else if code.bits(5, 2) == 3 {
        [code.bits(7), 2]
      } else {
        [code.bits(5, 2), code.bits(7)]
      }
    if rest.bits(0, 2) == 3 { return [min(rest.bits(2, 2), 2), rest.bits(4), 2] + last }
    if rest.bits(2, 2) == 3 { return [rest.bits(0, 2), 2, 2] + last }
    return [rest.bits(0, 2), rest.bits(2, 2), rest.bits(4)] + last
  }

  private static func quints(in code: Int) -> [Int] {
    let isEscaped = code.bits(1, 2) == 3
    if isEscaped, code.bits(5, 2) == 0 { return [4, 4, code.bits(0) == 1 ? 4 : code.bits(3, 2)] }
    let rest = isEscaped ? code & 0b11001 | (~code).bits(5, 2) << 1 : code.bits(0, 5)
    let last = isEscaped ? 4 : code.bits(5, 2)
    return rest.bits(0, 3) == 5 ? [rest.bits(3, 2), 4, last] : [rest.bits(0, 3), rest.bits(3, 2), last]
  }
}
