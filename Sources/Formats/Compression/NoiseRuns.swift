import ResidueModel

/// Finds long runs of random-looking data (compressed or encrypted), as raw bytes or packed into Unicode
/// text.
///
/// Given a 40-byte header followed by 3,000 bytes from an unknown compressor, it finds those 3,000 bytes,
/// give or take 256 at each end. Prose in any script, tables of numbers and machine code repeat bytes too
/// often to qualify.
package enum NoiseRuns {
  /// The length of the shortest run that is reported. Digests, ids, signatures and most tokens are shorter.
  package static let minimumLength: Int = 2 * window
  private static let window: Int = 256

  /// Returns whether a character is very rare in real text, but common when arbitrary bits are packed into
  /// UTF-16.
  private static func isRare(_ scalar: UInt32) -> Bool {
    switch scalar {
    case 0x4E00...0x9FFF: false
    case 0x1400...0x1DFF, 0x3400...0xABFF, 0xE000...0xF8FF, 0xFFFD, 0x20000...0x10FFFF: true
    default: false
    }
  }

  /// Returns the ranges of random-looking data. With `orCharacters`, data packed into UTF-8 text counts too.
  package static func ranges(in bytes: Bytes, orCharacters: Bool) -> [Range<Int>] {
    var runs: [Range<Int>] = []
    var start = 0
    var offset = 0
    while offset + window <= bytes.count {
      if let length = lengthOfNoise(atStartOf: bytes.slice(from: offset), orCharacters: orCharacters) {
        offset += length
        continue
      }
      if offset - start >= minimumLength { runs.append(start..<offset) }
      offset += window
      start = offset
    }
    return offset - start >= minimumLength ? runs + [start..<offset] : runs
  }

  private static func lengthOfNoise(atStartOf bytes: Bytes, orCharacters: Bool) -> Int? {
    // Random data has about half of its bytes above ASCII. This cheap test rejects most other windows.
    let highBytes = bytes.withBuffer { buffer in
      stride(from: 0, to: window, by: 8).reduce(0) { count, offset in
        let word = UnsafeRawBufferPointer(buffer).loadUnaligned(fromByteOffset: offset, as: UInt64.self)
        return count + (word & 0x8080_8080_8080_8080).nonzeroBitCount
      }
    }
    guard highBytes >= window / 4 else { return nil }
    if highBytes <= window * 3 / 4, isUniform(bytes.slice(upTo: window)) { return window }
    return orCharacters ? lengthOfPackedCharacters(atStartOf: bytes) : nil
  }

  /// Returns the length in bytes of the first 256 characters of `text` if they look like packed random data.
  /// JavaScript stores bytes in strings, either one byte per character or in characters from all over
  /// Unicode.
  private static func lengthOfPackedCharacters(atStartOf text: Bytes) -> Int? {
    var length = text.prefix(3).prefix { $0 & 0xC0 == 0x80 }.count
    var wide = 0
    var rare = 0
    let lowBytes = Bytes(capacity: window) { output in
      for index in 0..<window {
        guard length < text.count, case let size = (~text[length]).leadingZeroBitCount, size != 1, size <= 4,
          length + size <= text.count
        else { return 0 }
        var scalar = UInt32(text[length] & (0x7F >> size))
        for next in 1..<max(size, 1) { scalar = scalar << 6 | UInt32(text[length + next] & 0x3F) }
        if scalar > 0xFF { wide += 1 }
        if scalar > 0xFF, isRare(scalar) { rare += 1 }
        output[index] = UInt8(truncatingIfNeeded: scalar)
        length += max(size, 1)
        // Text with 48 non-Latin characters, none of them rare, is prose.
        if wide >= 48, rare == 0 { return 0 }
      }
      return window
    }
    return !lowBytes.isEmpty && rare * 16 >= wide && isUniform(lowBytes) ? length : nil
  }

  /// Returns whether byte values repeat about as often as in random data, by counting the pairs of equal
  /// bytes. 0 and 255 are not counted, because a frequently flushed stream has many, but they may be at most
  /// a third of the bytes.
  private static func isUniform(_ bytes: Bytes) -> Bool {
    withUnsafeTemporaryAllocation(of: UInt16.self, capacity: 256) { counts in
      counts.initialize(repeating: 0)
      var pairs = 0
      var total = 0
      for byte in bytes where byte != 0 && byte != 0xFF {
        pairs += Int(counts[Int(byte)])
        counts[Int(byte)] += 1
        total += 1
      }
      let expected = total * total / 510
      return total * 3 >= bytes.count * 2 && (expected / 2...expected * 7 / 4).contains(pairs)
    }
  }
}
