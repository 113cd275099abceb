import ResidueModel

/// The single characters that appear at the same position in successive log lines or list items.
///
/// The lines `pressed 4`, `pressed 8` and `pressed 2` make the column `482`.
struct KeystrokeColumn {
  private static let typingWords: [Bytes] = [
    "key", "digit", "char", "typed", "typing", "input", "press", "tap", "pin", "code", "enter", "replac",
    "insert",
  ]

  /// The text that describes the column: what precedes the character on its first line, or, in a list of
  /// maps, the map key that holds it.
  private let heading: Bytes
  private(set) var characters: [UInt8] = []
  /// For each byte of ``characters``, the character's range in the text or the index of its list item.
  private(set) var origins: [Range<Int>] = []

  init(heading: Bytes) { self.heading = heading }

  mutating func append(_ character: Bytes, at origin: Range<Int>) {
    characters += character
    origins += repeatElement(origin, count: character.count)
  }

  /// Whether the heading mentions typing, as `key pressed` does.
  var isAboutTyping: Bool {
    Lexicon.split(heading.string).contains { word in
      Self.typingWords.contains(where: Bytes(utf8: word).hasPrefix)
    }
  }

  /// Returns the length in bytes of the UTF-8 character that starts with `first`.
  @inline(__always)
  static func characterLength(_ first: UInt8) -> Int { max((~first).leadingZeroBitCount, 1) }
}
