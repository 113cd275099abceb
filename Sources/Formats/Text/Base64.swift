import ResidueModel

package enum Base64 {
  private static let invalid: UInt8 = 0xFF
  /// The six-bit value of each base64 character, indexed by byte. Other bytes map to ``invalid``.
  static let values: Bytes = .init(
    (0...UInt8.max).map { byte -> UInt8 in
      switch byte {
      case "+", "-": 62
      case "/", "_": 63
      default: byte.isUpper ? byte - 65 : byte.isLower ? byte - 71 : byte.isDigit ? byte + 4 : invalid
      }
    })

  /// Decodes standard or URL-safe base64, skipping padding, line breaks and any other character.
  package static func decode(_ text: Bytes) -> Bytes {
    let values = values
    return Bytes(capacity: text.count * 3 / 4 + 1) { output in
      var bits: UInt32 = 0
      var held: UInt32 = 0
      var written: Int = 0
      var start = 0
      // Fast path: decodes groups of four valid characters, which covers nearly all of most inputs.
      while start &+ 4 <= text.count {
        func value(_ offset: Int) -> UInt32 { UInt32(values[Int(text[start &+ offset])]) }
        guard value(0) | value(1) | value(2) | value(3) < 64 else { break }
        let group = value(0) << 18 | value(1) << 12 | value(2) << 6 | value(3)
        for index in 0..<3 { output[written &+ index] = UInt8(truncatingIfNeeded: group >> (16 - index * 8)) }
        start &+= 4
        written &+= 3
      }
      for character in text.slice(from: start) {
        let value = values[Int(character)]
        guard value != invalid else { continue }
        bits = bits << 6 | UInt32(value)
        held += 6
        guard held >= 8 else { continue }
        held -= 8
        output[written] = UInt8(truncatingIfNeeded: bits >> held)
        written += 1
      }
      return written
    }
  }
}
