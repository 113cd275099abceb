import ResidueModel

/// Extracts the text that a PDF content stream draws, joining the pieces that kerning splits it into.
///
/// `BT [(Hel) -20 (lo)] TJ ET` gives `Hello`. Text in a font with its own glyph numbering comes out garbled.
package enum PDFText {
  private static let controlEscapes: [UInt8: UInt8] = .init(
    uniqueKeysWithValues: zip("nrt".utf8, "\n\r\t".utf8))

  package static func of(contentStream stream: Bytes) -> Bytes? {
    guard stream.find("BT") != nil, stream.find("Tj") != nil || stream.find("TJ") != nil else { return nil }
    var text: [UInt8] = []
    var position = 0
    while position < stream.count {
      if stream[position].is("(") {
        position = appendString(in: stream, from: position + 1, to: &text)
      } else if stream[position].is("<") {
        let digits = stream.slice(from: position + 1).prefix(while: \.isHexDigit)
        // A hex string with a byte order mark is alternative text for screen readers, and is not drawn.
        if !digits.starts(with: "FEFF".utf8) { text += Hex.decode(Bytes(digits)) ?? Bytes() }
        position += digits.count
      } else if stream.has("ET", at: position) || stream.has("T*", at: position) {
        text.append(0x0A)
      }
      position += 1
    }
    return Bytes(text)
  }

  /// Appends a string such as `(Hello)` to `text`, and returns the offset of its closing parenthesis. Octal
  /// escapes, `\n`, `\r` and `\t` are decoded, and any other escape only loses its backslash.
  private static func appendString(in stream: Bytes, from start: Int, to text: inout [UInt8]) -> Int {
    var position = start
    var depth = 0
    while position < stream.count {
      var byte = stream[position]
      if byte.is("\\"), position + 1 < stream.count {
        let octal = stream.slice(from: position + 1).slice(upTo: 3).prefix { $0 &- 48 < 8 }
        let escaped = stream[position + 1]
        byte = octal.isEmpty ? controlEscapes[escaped] ?? escaped : octal.reduce(0) { $0 &* 8 &+ ($1 - 48) }
        position += max(octal.count, 1)
      } else if byte.is("(") {
        depth += 1
      } else if byte.is(")") {
        guard depth > 0 else { break }
        depth -= 1
      }
      text.append(byte)
      position += 1
    }
    return position
  }
}
