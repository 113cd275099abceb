import ResidueModel

/// Detects the text encodings found on iOS, and converts them to UTF-8.
package enum TextEncoding {
  private static let littleEndianMark: Bytes = .init([0xFF, 0xFE])
  private static let bigEndianMark: Bytes = .init([0xFE, 0xFF])

  /// Converts UTF-16 to UTF-8. A lone surrogate becomes U+FFFD, and an odd last byte is dropped.
  package static func utf8(fromUTF16 bytes: Bytes, bigEndian: Bool) -> Bytes {
    let count = bytes.count / 2
    return Bytes(capacity: count * 3) { output in
      func unit(_ index: Int) -> UInt32 {
        let first = UInt32(bytes[index * 2])
        let second = UInt32(bytes[index * 2 + 1])
        return bigEndian ? first << 8 | second : second << 8 | first
      }
      var index = 0
      var written = 0
      while index < count {
        var scalar = unit(index)
        index += 1
        if scalar & 0xFC00 == 0xD800, index < count, unit(index) & 0xFC00 == 0xDC00 {
          scalar = 0x10000 + (scalar & 0x3FF) << 10 + unit(index) & 0x3FF
          index += 1
        }
        append(scalar, to: output, at: &written)
      }
      return written
    }
  }

  package static func utf8(fromLatin1 bytes: Bytes) -> Bytes {
    guard bytes.contains(where: { $0 >= 0x80 }) else { return bytes }
    return Bytes(capacity: bytes.count * 2) { output in
      bytes.reduce(into: 0) { written, byte in append(UInt32(byte), to: output, at: &written) }
    }
  }

  /// Converts Windows-1252 to UTF-8. It differs from Latin-1 by having punctuation in place of control
  /// characters, such as the ’ in `Jo’s iPhone`.
  package static func utf8(fromWindows1252 bytes: Bytes) -> Bytes {
    let high = Array("€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ".unicodeScalars)
    return Bytes(
      utf8: String(
        bytes.map { (0x80..<0xA0).contains($0) ? high[Int($0) - 0x80] : Unicode.Scalar($0) }.map(
          Character.init)))
  }

  /// Converts text that starts with a byte order mark to UTF-8 without the mark. Returns other bytes
  /// unchanged.
  package static func honouringByteOrderMark(_ bytes: Bytes) -> Bytes {
    if bytes.hasPrefix("\u{FEFF}") { return bytes.slice(from: 3) }
    if bytes.hasPrefix(littleEndianMark) { return utf8(fromUTF16: bytes.slice(from: 2), bigEndian: false) }
    if bytes.hasPrefix(bigEndianMark) { return utf8(fromUTF16: bytes.slice(from: 2), bigEndian: true) }
    return bytes
  }

  /// Converts the bytes to UTF-8 if they look like UTF-16, and otherwise returns nil. Without a byte order
  /// mark, the text must start in Latin, Greek, Cyrillic, Hebrew, Arabic, Devanagari, Thai or a neighbouring
  /// script.
  package static func utf8(ifUTF16 bytes: Bytes) -> Bytes? {
    if bytes.hasPrefix(littleEndianMark) || bytes.hasPrefix(bigEndianMark) {
      return honouringByteOrderMark(bytes)
    }
    let units = min(bytes.count / 2, 48)
    guard units >= 2, bytes.count % 2 == 0 else { return nil }
    for low in 0...1 {
      let latin = (0..<units).count {
        bytes[$0 * 2 + 1 - low] == 0 && (bytes[$0 * 2 + low] >= 0x20 || bytes[$0 * 2 + low].isSpace)
      }
      // Text in one non-Latin alphabet repeats its high byte, such as 0x04 for Cyrillic or 0x0E for Thai.
      // That is unlikely to happen by chance.
      let pages = (0..<units).lazy.map { bytes[$0 * 2 + 1 - low] }
      let isOneAlphabet =
        units >= 6
        && pages.first { $0 != 0 }.map { page in
          [3, 4, 5, 6, 9, 14].contains(page) && latin + pages.count { $0 == page } == units
        } == true
      if latin * 3 >= units * 2 || isOneAlphabet { return utf8(fromUTF16: bytes, bigEndian: low == 1) }
    }
    return nil
  }

  /// Returns whether a value of up to 256 bytes looks like random binary data: it is not UTF-8, and more than
  /// a quarter of its bytes are above ASCII, which is too many for Latin-1 text.
  package static func isShortBinary(_ bytes: Bytes) -> Bool {
    bytes.count <= 256 && bytes.count { $0 >= 0x80 } * 4 > bytes.count
      && transcode(bytes.makeIterator(), from: UTF8.self, to: UTF32.self, stoppingOnError: true) { _ in }
      && honouringByteOrderMark(bytes) == bytes
  }

  /// Returns whether the text is probably Latin-1, because its first non-ASCII byte does not start a UTF-8
  /// character.
  package static func isLatin1(_ bytes: Bytes) -> Bool {
    guard let first = bytes.firstIndex(where: { $0 >= 0x80 }) else { return false }
    return bytes[first] < 0xC2 || first + 1 == bytes.count || bytes[first + 1] & 0xC0 != 0x80
  }

  /// Writes a code point to `output` as up to four bytes of UTF-8, and advances `written`.
  @inline(__always)
  static func append(_ code: UInt32, to output: UnsafeMutableBufferPointer<UInt8>, at written: inout Int) {
    guard code >= 0x80 else {
      output[written] = UInt8(code)
      written += 1
      return
    }
    UTF8.encode(Unicode.Scalar(code) ?? "\u{FFFD}") {
      output[written] = $0
      written += 1
    }
  }
}
