import ResidueModel

/// Finds words of any script in binary data whose layout is unknown, much as `strings` does.
enum EmbeddedWords {
  /// Returns each distinct word as UTF-8, whether it was stored as UTF-8 or as little-endian UTF-16.
  static func find(in bytes: Bytes) -> [Bytes] {
    var seen: Set<Bytes> = []
    return (utf8Words(in: bytes) + utf16Words(in: bytes) + utf16Words(in: bytes.slice(from: 1)))
      .filter { seen.insert($0).inserted }
  }

  private static func utf8Words(in bytes: Bytes) -> [Bytes] {
    var words: [Bytes] = []
    var start = 0
    var position = 0
    while position <= bytes.count {
      if let length = characterLength(in: bytes, at: position) {
        position += length
        continue
      }
      if position - start > 1 { words.append(bytes.slice(start..<position)) }
      position += 1
      start = position
    }
    return words
  }

  /// Returns the length of the UTF-8 character at `position`. Returns nil at the end of the bytes, a space, a
  /// control character or invalid UTF-8.
  private static func characterLength(in bytes: Bytes, at position: Int) -> Int? {
    guard position < bytes.count else { return nil }
    guard bytes[position] >= 0x80 else { return (0x21..<0x7F).contains(bytes[position]) ? 1 : nil }
    var iterator = bytes.slice(from: position).makeIterator()
    var parser = UTF8.ForwardParser()
    guard case .valid(let sequence) = parser.parseScalar(from: &iterator) else { return nil }
    return sequence.count
  }

  /// The kind of script that a UTF-16 unit belongs to. Random bytes often decode as ideographs, so a word
  /// ends where letters change to ideographs or back.
  private enum Script { case alphabet, ideographs }

  private static func script(of unit: UInt16) -> Script? {
    switch unit {
    case 0x21..<0x7F, 0x200C, 0x200D, 0x2019: .alphabet
    case 0xC0..<0x2000:
      Unicode.Scalar(unit).map(\.properties).flatMap { $0.isAlphabetic || $0.isDiacritic ? .alphabet : nil }
    case 0x3005, 0x3041...0x30FF, 0x4E00...0x9FFF, 0xAC00...0xD7A3: .ideographs
    default: nil
    }
  }

  private static func utf16Words(in bytes: Bytes) -> [Bytes] {
    var words: [Bytes] = []
    var start = 0
    var current: Script?
    for position in stride(from: 0, through: bytes.count, by: 2) {
      let next =
        position + 1 < bytes.count
        ? script(of: UInt16(bytes[position]) | UInt16(bytes[position + 1]) << 8) : nil
      guard next != current else { continue }
      let run = bytes.slice(start..<position)
      if current == .alphabet ? run.count >= 6 : current == .ideographs && isIdeographic(run) {
        words.append(TextEncoding.utf8(fromUTF16: run, bigEndian: false))
      }
      start = position
      current = next
    }
    return words
  }

  /// Returns whether UTF-16 text is likely to be real ideographs. ASCII read in pairs is rejected (`ab` would
  /// be U+6261), and so is alphabetic UTF-16 read one byte out of alignment.
  private static func isIdeographic(_ run: Bytes) -> Bool {
    run.count >= 4 && !run.allSatisfy { $0.isAlphanumeric || "@.'".utf8.contains($0) }
      && !stride(from: 0, to: run.count, by: 2).allSatisfy { run[$0] == run[0] && run[0] < 0x20 }
  }
}
