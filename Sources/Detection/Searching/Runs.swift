import ResidueModel

/// Finds runs of one class of characters, such as base64 or digits, testing many bytes at a time.
enum Runs {
  static let shortestEncoded: Int = ByteBlock.scalarCount

  /// Returns the runs of at least 16 base64 or hex characters. Wrapped lines, as in PEM and MIME, form one
  /// run.
  static func encoded(in text: Bytes) -> [Range<Int>] {
    text.withBuffer { text in
      var runs: [Range<Int>] = []
      var next = 0
      while let first = firstRun(in: text, from: next, shortest: shortestEncoded, of: { encoded($0) }) {
        var line = first
        // A run continues on the next line if it is long, has whole groups of four, and ends at a line break.
        while line.count >= 60, line.count.isMultiple(of: 4), line.upperBound < text.count,
          text[line.upperBound].is("\n") || text[line.upperBound].is("\r")
        {
          let start = text[line.upperBound...].firstIndex { !$0.isSpace } ?? text.count
          let following = start..<(text[start...].firstIndex { !isEncoded($0) } ?? text.count)
          guard !following.isEmpty else { break }
          line = following
        }
        runs.append(first.lowerBound..<line.upperBound)
        next = line.upperBound + 1
      }
      return runs
    }
  }

  /// Returns whether all of `text` could be part of one base64 or hex run, allowing for wrapped lines and
  /// JSON's escaped slashes.
  static func isOneEncodedRun(_ text: Bytes) -> Bool {
    text.allSatisfy { isEncoded($0) || $0.is("\n") || $0.is("\r") || $0.is("\\") }
      && text.contains { $0 != text[0] } && text.count(where: \.isSpace) * 25 < text.count
  }

  /// Returns the runs of at least `shortest` letters and digits. `shortest` must be at least
  /// ``shortestEncoded``.
  static func alphanumeric(in text: Bytes, shortest: Int) -> [Range<Int>] {
    text.withBuffer { text in
      var runs: [Range<Int>] = []
      var next = 0
      while let run = firstRun(in: text, from: next, shortest: shortest, of: { $0.alphanumerics }) {
        runs.append(run)
        next = run.upperBound + 1
      }
      return runs
    }
  }

  private static func isEncoded(_ byte: UInt8) -> Bool { encoded(ByteBlock(repeating: byte))[0] }

  @inline(__always)
  private static func encoded(_ block: ByteBlock) -> ByteBlock.Mask {
    block.alphanumerics .| block.equals("+") .| block.equals("/") .| block.equals("-") .| block.equals("_")
  }

  /// Returns the first run of at least `shortest` bytes for which `belongs` is true. Such a run is at least
  /// 16 bytes long, so it must touch an edge of each 16-byte block that it is in. Runs in the middle of a
  /// block are ignored.
  @inline(__always)
  private static func firstRun(
    in text: UnsafeBufferPointer<UInt8>, from offset: Int, shortest: Int,
    of belongs: (ByteBlock) -> ByteBlock.Mask
  ) -> Range<Int>? {
    guard offset &+ shortest <= text.count else { return nil }
    var start = offset
    var next = offset
    while next < text.count {
      // The last block is moved back to overlap the previous block, so that the load stays in bounds.
      let position = min(next, text.count &- ByteBlock.scalarCount)
      let block = ByteBlock(in: text, at: position)
      let others = ~belongs(block).bits &>> UInt16(truncatingIfNeeded: next &- position)
      let end = next &+ others.trailingZeroBitCount
      if end &- start >= shortest, others != 0 { return start..<end }
      start = others == 0 ? start : next &+ ByteBlock.scalarCount &- others.leadingZeroBitCount
      next = position &+ ByteBlock.scalarCount
    }
    return text.count &- start >= shortest ? start..<text.count : nil
  }

  /// Returns the numbers that are written in two or more groups of digits, as card and phone numbers are.
  static func groupedDigits(in text: Bytes) -> [Range<Int>] {
    text.withBuffer { text in
      var runs: [Range<Int>] = []
      var position = 0
      while position < text.count {
        if position &+ ByteBlock.scalarCount <= text.count {
          position &+= ByteBlock(in: text, at: position).digits.bits.trailingZeroBitCount
          guard position < text.count else { break }
        }
        guard text[position].isDigit else {
          position &+= 1
          continue
        }
        let start = position
        var end = position
        var isGrouped = false
        while position < text.count, position - end <= 2 {
          let byte = text[position]
          if byte.isDigit {
            isGrouped = isGrouped || position > end
            end = position + 1
          } else if byte == 0xE2, position == end, position + 3 < text.count, text[position + 1] == 0x80,
            (0x90...0x93).contains(text[position + 2]) || text[position + 2] == 0xAF,
            text[position + 3].isDigit
          {
            // Accepts U+2010 to U+2013 (hyphens and dashes) and U+202F (narrow no-break space), which iOS
            // puts in formatted numbers.
            isGrouped = true
            end = position + 4
            position += 3
          } else if !(byte.is(" ") || byte.is("-") || byte.is(")") || byte.is("(") || byte == 0xC2
            || byte == 0xA0)
          {
            break
          }
          position += 1
        }
        if isGrouped { runs.append(start..<end) }
      }
      return runs
    }
  }

  /// Returns the printable strings in binary data. Every run of at least 11 ASCII characters is found, or of
  /// at least 8 if they are in UTF-16.
  static func strings(in bytes: Bytes) -> [(range: Range<Int>, isUTF16: Bool)] {
    bytes.withBuffer { bytes in
      let raw = UnsafeRawBufferPointer(bytes)
      var runs: [(range: Range<Int>, isUTF16: Bool)] = []
      var position = 0
      var floor = 0
      while position &+ 8 <= bytes.count {
        let word = raw.loadUnaligned(fromByteOffset: position, as: UInt64.self)
        // Looks for a string only where all eight bytes are ASCII. Random data passes this test one time in
        // 256.
        if word & 0x8080_8080_8080_8080 == 0, word != 0,
          let run = string(in: bytes, around: position, notBefore: floor)
        {
          runs.append(run)
          position = run.range.upperBound
          floor = run.range.upperBound
        } else {
          position &+= 4
        }
      }
      return runs
    }
  }

  private static func string(
    in bytes: UnsafeBufferPointer<UInt8>, around position: Int, notBefore floor: Int
  ) -> (range: Range<Int>, isUTF16: Bool)? {
    func isASCII(_ index: Int) -> Bool { bytes[index] &- 0x20 < 0x5F || bytes[index].isSpace }
    /// Returns the length of the printable UTF-8 character at `index`, or 0 if there is none.
    func character(at index: Int) -> Int {
      guard index >= floor, index < bytes.count else { return 0 }
      guard bytes[index] >= 0xC2, bytes[index] <= 0xF4 else { return isASCII(index) ? 1 : 0 }
      let length = (~bytes[index]).leadingZeroBitCount
      return index + length <= bytes.count && (1..<length).allSatisfy { bytes[index + $0] & 0xC0 == 0x80 }
        ? length : 0
    }
    func isUnit(_ index: Int) -> Bool {
      index >= floor && index + 1 < bytes.count && bytes[index + 1] == 0
        && (isASCII(index) || bytes[index] >= 0xA0)
    }
    var start = position
    var end = position
    if (position..<position + 8).allSatisfy(isASCII) {
      while let length = (1...4).first(where: { character(at: start - $0) == $0 }) { start -= length }
      while case let length = character(at: end), length > 0 { end += length }
      return (start..<end, false)
    }
    // Big-endian UTF-16 can be read as little-endian by starting one byte later.
    if bytes[position] == 0 {
      start = position + 1
      end = position + 1
    }
    guard isUnit(start), isUnit(start + 2), isUnit(start + 4) else { return nil }
    while isUnit(start - 2) { start -= 2 }
    while isUnit(end) { end += 2 }
    return end - start >= 16 ? (start..<end, true) : nil
  }

  /// Returns every run of at least four base64 characters within `count` bytes of `start`. An ordinary word
  /// such as `hello` is such a run too.
  static func base64Words(in text: Bytes, after start: Int, within count: Int) -> [Range<Int>] {
    var words: [Range<Int>] = []
    var first = start
    // A word that continues past `count` bytes is left out.
    for end in start...min(start + count, text.count) where end == text.count || !text[end].isBase64 {
      if end - first >= 4 { words.append(first..<end) }
      first = end + 1
    }
    return words
  }
}
