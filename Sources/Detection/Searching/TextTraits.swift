import ResidueModel

/// Which kinds of byte a value holds, so that passes that cannot apply are skipped.
struct TextTraits: OptionSet {
  let rawValue: UInt8

  /// A control character that text does not have.
  static var control: TextTraits { TextTraits(rawValue: 1) }
  static var nonASCII: TextTraits { TextTraits(rawValue: 2) }
  static var digit: TextTraits { TextTraits(rawValue: 4) }
  static var upper: TextTraits { TextTraits(rawValue: 8) }
  static var equals: TextTraits { TextTraits(rawValue: 16) }
  /// `:` or `>`.
  static var colon: TextTraits { TextTraits(rawValue: 32) }
  /// `%`, `&` or a backslash.
  static var escape: TextTraits { TextTraits(rawValue: 64) }
  static var newline: TextTraits { TextTraits(rawValue: 128) }

  /// For text whose traits are not known.
  static var all: TextTraits { TextTraits(rawValue: .max) }

  var isPlainASCII: Bool { isDisjoint(with: [.control, .nonASCII]) }

  init(rawValue: UInt8) { self.rawValue = rawValue }

  /// Stops early at a control character, after which the other traits are incomplete.
  init(of bytes: Bytes) {
    rawValue = bytes.withBuffer { bytes in
      Self.table.withBuffer { table in
        var (traits, start): (UInt8, Int) = (0, 0)
        while start < bytes.count, traits & 1 == 0 {
          let end = min(start &+ 512, bytes.count)
          for index in start..<end { traits |= table[Int(bytes[index])] }
          start = end
        }
        return traits
      }
    }
  }

  private static let table: Bytes = .init(
    (0...UInt8.max).map { byte -> UInt8 in
      let traits: TextTraits =
        switch byte {
        case "=": .equals
        case ":", ">": .colon
        case "%", "&", "\\": .escape
        case "\n": .newline
        case "\u{1B}": []
        case 0x80...: .nonASCII
        default: byte.isDigit ? .digit : byte.isUpper ? .upper : byte < 0x20 && !byte.isSpace ? .control : []
        }
      return traits.rawValue
    })
}
