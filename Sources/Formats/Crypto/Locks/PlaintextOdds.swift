import ResidueModel

/// Says how unlikely it is that a wrong key, which gives uniform noise, would give these bytes.
///
/// Each figure is the logarithm of a likelihood ratio, so noise reaches `n` bits with a chance of 2⁻ⁿ at most.
package enum PlaintextOdds {
  /// log₂(256 / 98), for a byte of ASCII text.
  static let ofCharacter: Double = 1.38
  private static let sampleSize: Int = 512

  /// `padding` is how many valid bytes of PKCS #7 followed, of which any of 16 lengths would have done.
  package static func bits(of plain: Bytes, padding: Int) -> Double {
    Double(padding * 8 - 4) + bits(of: plain)
  }

  /// The best of three models, less two bits for the choice.
  static func bits(of plain: Bytes) -> Double {
    let sample = plain.slice(upTo: sampleSize)
    let (text, zeros) = (sample.count(where: isCharacter), sample.count { $0 == 0 })
    if text == sample.count { return Double(text) * ofCharacter - 2 }
    // Binary formats: seven tenths text, a tenth zeros, and the rest anything.
    let mixed = Double(text) * 0.87 + Double(zeros) * 4.67 - Double(sample.count - text - zeros) * 1.62
    let isUTF8 =
      !sample.contains { $0 < 9 }
      && Bytes(utf8: sample.string).hasPrefix(sample.slice(upTo: sample.count - 3))
    let isWholeFile =
      FileExtent.length(ofFileAtStartOf: plain) == plain.count
      || plain.hasPrefix(Inflater.gzipMagic)
        && Inflater.expand(plain, .gzip, limit: Limits.valueBytes).ending == .complete
    return max(mixed, isUTF8 ? Double(sample.count - 3) * 0.75 : 0, isWholeFile ? 56 : 0) - 2
  }

  @inline(__always)
  static func isCharacter(_ byte: UInt8) -> Bool {
    byte &- 0x20 < 0x5F || byte.is("\n") || byte.is("\r") || byte.is("\t")
  }

  /// Whether a first block may be the start of anything but noise. It lets one wrong key in 500 through.
  @inline(__always)
  static func mayStart(_ block: TrialKey.Block, count: Int) -> Bool {
    // Nearly every trial comes here with a whole block, whose top bits can be counted at once.
    let halves = unsafeBitCast(block, to: (UInt64, UInt64).self)
    let topBits: UInt64 = 0x8080_8080_8080_8080
    let high =
      count >= 16
      ? (halves.0 & topBits).nonzeroBitCount + (halves.1 & topBits).nonzeroBitCount
      : (0..<count).count { block[$0] >= 0x80 }
    return high <= 2 || block[0] == 0x1F && block[1] == 0x8B || block[0] == 0xFF && block[1] == 0xD8
  }
}
