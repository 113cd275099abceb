import ResidueModel

/// Measures how unlikely it is that a wrong key, which decrypts to random bytes, would produce a given
/// plaintext.
///
/// Scores are in bits: the base-2 logarithm of a likelihood ratio. Random bytes score `n` or more with a
/// probability of at most 2⁻ⁿ.
/// For example, 20 ASCII characters followed by 12 bytes of padding score about 118.
package enum PlaintextOdds {
  /// The score for one byte of ASCII text: log₂(256 / 98), since 98 of the 256 byte values are text.
  static let bitsPerCharacter: Double = 1.38
  private static let sampleSize: Int = 512

  /// Scores a plaintext that was followed by `padding` valid bytes of PKCS #7. Each byte of padding scores
  /// eight bits. Four bits are then subtracted, because any of 16 padding lengths would have been accepted.
  package static func bits(of plain: Bytes, padding: Int) -> Double {
    Double(padding * 8 - 4) + bits(of: plain)
  }

  /// Scores a plaintext as text, binary data or a complete file, whichever fits best. Two bits are
  /// subtracted, because trying several models gives random bytes more chances to score well.
  static func bits(of plain: Bytes) -> Double {
    let sample = plain.slice(upTo: sampleSize)
    let text = sample.count(where: isCharacter)
    let zeros = sample.count { $0 == 0 }
    if text == sample.count { return Double(text) * bitsPerCharacter - 2 }
    // The model for binary formats expects 70% text, 10% zeros and 20% other bytes.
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

  /// Returns whether the first `count` bytes of a decrypted block could be plaintext: mostly ASCII, or the
  /// start of a gzip or JPEG file. For a whole block, about one wrong key in 500 passes this quick check.
  @inline(__always)
  static func mayBePlaintext(_ block: TrialKey.Block, count: Int) -> Bool {
    // Nearly every trial passes a whole block, whose high bits can be counted in two 64-bit words.
    let halves = unsafeBitCast(block, to: (UInt64, UInt64).self)
    let topBits: UInt64 = 0x8080_8080_8080_8080
    let high =
      count >= 16
      ? (halves.0 & topBits).nonzeroBitCount + (halves.1 & topBits).nonzeroBitCount
      : (0..<count).count { block[$0] >= 0x80 }
    return high <= 2 || block[0] == 0x1F && block[1] == 0x8B || block[0] == 0xFF && block[1] == 0xD8
  }
}
