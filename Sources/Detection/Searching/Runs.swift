import ResidueModel

/// Finds stretches of one kind of character without looking at every byte.
enum Runs {
  private static let isEncoded: Bytes = .init(
    (0...UInt8.max).map { $0.isAlphanumeric || "+/-_".utf8.contains($0) ? 1 : 0 })

  private static let isAlphanumeric: Bytes = .init((0...UInt8.max).map { $0.isAlphanumeric ? 1 : 0 })

  static let shortestEncoded: Int = 16

  /// Stretches of base64 or hex characters. Wrapped lines, as in PEM and MIME, are one run.
  static func encoded(in text: Bytes) -> [Range<Int>] {
    text.withBuffer { text in
      isEncoded.withBuffer { table in
        var runs: [Range<Int>] = []
        var next = 0
        while let first = firstRun(in: text, of: table, from: next, shortest: shortestEncoded) {
          var line = first
          // A wrapped line is long, holds whole groups of four, and ends where its line does.
          while line.count >= 60, line.count.isMultiple(of: 4), line.upperBound < text.count,
            text[line.upperBound].is("\n") || text[line.upperBound].is("\r")
          {
            let start = text[line.upperBound...].firstIndex { !$0.isSpace } ?? text.count
            let following = start..<end(ofRunAt: start, in: text, of: table)
            guard !following.isEmpty else { break }
            line = following
          }
          runs.append(first.lowerBound..<line.upperBound)
          next = line.upperBound + 1
        }
        return runs
      }
    }
  }

  /// Whether all of `text` could lie within base64 or hex, in wrapped lines or with JSON's escaped slashes.
  static func isOneEncodedRun(_ text: Bytes) -> Bool {
    text.allSatisfy { isEncoded[Int($0)] != 0 || $0.is("\n") || $0.is("\r") || $0.is("\\") }
      && text.contains { $0 != text[0] } && text.count(where: \.isSpace) * 25 < text.count
  }

  /// Words of at least `shortest` letters and digits.
  static func alphanumeric(in text: Bytes, shortest: Int) -> [Range<Int>] {
    text.withBuffer { text in
      isAlphanumeric.withBuffer { table in
        var runs: [Range<Int>] = []
        var next = 0
        while let run = firstRun(in: text, of: table, from: next, shortest: shortest) {
          runs.append(run)
          next = run.upperBound + 1
        }
        return runs
      }
    }
  }

  /// `table` is 1 for the bytes that belong.
  @inline(__always)
  private static func firstRun(
    in text: UnsafeBufferPointer<UInt8>, of table: UnsafeBufferPointer<UInt8>, from offset: Int, shortest: Int
  ) -> Range<Int>? {
    var (start, checked) = (offset, offset)
    while start &+ shortest <= text.count {
      // Probing backwards from the far end skips most of the text.
      var probe = start &+ shortest
      while probe > checked, table[Int(text[probe &- 1])] != 0 { probe &-= 1 }
      guard probe > checked else { return start..<end(ofRunAt: start &+ shortest, in: text, of: table) }
      (start, checked) = (probe, start &+ shortest)
    }
    return nil
  }

  @inline(__always)
  private static func end(
    ofRunAt offset: Int, in text: UnsafeBufferPointer<UInt8>, of table: UnsafeBufferPointer<UInt8>
  ) -> Int {
    func belongs(_ index: Int) -> UInt8 { table[Int(text[index])] }
    var end = offset
    // Four bytes to a branch.
    while end &+ 4 <= text.count,
      belongs(end) & belongs(end &+ 1) & belongs(end &+ 2) & belongs(end &+ 3) != 0
    { end &+= 4 }
    while end < text.count, belongs(end) != 0 { end &+= 1 }
    return end
  }

  /// Digits in two or more groups, as people write card and phone numbers.
  static func groupedDigits(in text: Bytes) -> [Range<Int>] {
    text.withBuffer { text in
      var runs: [Range<Int>] = []
      var position = 0
      while position < text.count {
        guard text[position].isDigit else {
          position &+= 1
          continue
        }
        let start = position
        var (end, isGrouped) = (position, false)
        while position < text.count, position - end <= 2 {
          let byte = text[position]
          if byte.isDigit {
            isGrouped = isGrouped || position > end
            end = position + 1
          } else if byte == 0xE2, position == end, position + 3 < text.count, text[position + 1] == 0x80,
            (0x90...0x93).contains(text[position + 2]) || text[position + 2] == 0xAF,
            text[position + 3].isDigit
          {
            // Unicode's hyphens and its narrow no-break space, which iOS formats numbers with.
            (isGrouped, end) = (true, position + 4)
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

  /// Text inside binary data: every stretch of 11 or more ASCII bytes and of 8 or more UTF-16 units.
  static func strings(in bytes: Bytes) -> [(range: Range<Int>, isUTF16: Bool)] {
    bytes.withBuffer { bytes in
      let raw = UnsafeRawBufferPointer(bytes)
      var runs: [(range: Range<Int>, isUTF16: Bool)] = []
      var (position, floor) = (0, 0)
      while position &+ 8 <= bytes.count {
        let word = raw.loadUnaligned(fromByteOffset: position, as: UInt64.self)
        // Only one random word in 256 gets past this.
        if word & 0x8080_8080_8080_8080 == 0, word != 0,
          let run = string(in: bytes, around: position, notBefore: floor)
        {
          runs.append(run)
          (position, floor) = (run.range.upperBound, run.range.upperBound)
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
    /// The length of the printable UTF-8 character at `index`, or 0.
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
    var (start, end) = (position, position)
    if (position..<position + 8).allSatisfy(isASCII) {
      while let length = (1...4).first(where: { character(at: start - $0) == $0 }) { start -= length }
      while case let length = character(at: end), length > 0 { end += length }
      return (start..<end, false)
    }
    // Big-endian text reads as little-endian one byte later.
    if bytes[position] == 0 { (start, end) = (position + 1, position + 1) }
    guard isUnit(start), isUnit(start + 2), isUnit(start + 4) else { return nil }
    while isUnit(start - 2) { start -= 2 }
    while isUnit(end) { end += 2 }
    return end - start >= 16 ? (start..<end, true) : nil
  }
}
