import ResidueModel

/// Reads the words that the iOS keyboard has learned from typing, as stored in `dynamic-lexicon.dat`.
package enum KeyboardLexicon {
  package static let magic: Bytes = "DynamicDictionary-"
  private static let recordMagic: Bytes = "DynamicDictionary-9\0"
  private static let trailerMagic: Bytes = .init([0x56, 0xA0, 0x5C, 0x84])
  private static let trailerSize: Int = 21

  /// Returns the learned words as UTF-8. A file of version 9 is parsed by record, and any other is searched
  /// for strings.
  package static func read(_ bytes: Bytes) -> (words: [Bytes], damage: FormatError?) {
    guard bytes.hasPrefix(recordMagic) else { return (EmbeddedWords.find(in: withoutHeader(bytes)), nil) }
    var reader = ByteReader(bytes.slice(from: recordMagic.count))
    var words: [Bytes] = []
    do {
      for _ in 0..<(try reader.bigEndian(UInt32.self, for: "word count")) {
        words.append(try word(from: &reader))
      }
      try reader.expect(trailerMagic, for: "lexicon trailer")
      return (words + EmbeddedWords.find(in: reader.rest.slice(from: trailerSize - trailerMagic.count)), nil)
    } catch {
      // Records have no marker, so those read before the error may be misaligned too. Search the whole file.
      let known = Set(words)
      return (words + EmbeddedWords.find(in: withoutHeader(bytes)).filter { !known.contains($0) }, error)
    }
  }

  /// Returns the words of one event in the Biome stream `Keyboard.TokenFrequency`. They are in field 1 of the
  /// protobuf message in the event's field 1. An event with another layout is searched for strings.
  package static func words(inBiomeEvent event: Bytes) -> [Bytes] {
    let fields = Protobuf.field(1, of: .data(event))?.bytes.flatMap(Protobuf.fields) ?? []
    let tokens = fields.filter { $0.number == 1 }.compactMap(\.value.bytes)
    guard !tokens.isEmpty else { return EmbeddedWords.find(in: event) }
    return tokens.flatMap { token in
      token.allSatisfy { $0 >= 0x20 } ? token.parts(separatedBy: " ") : EmbeddedWords.find(in: token)
    }
  }

  private static func word(from reader: inout ByteReader) throws(FormatError) -> Bytes {
    let first = try reader.byte(for: "word id")
    _ = try reader.take(first < 0x80 ? 0 : first < 0xC0 ? 1 : 3, for: "word id")
    _ = try reader.take(8, for: "word usage")
    return try reader.nulTerminated(for: "word")
  }

  private static func withoutHeader(_ bytes: Bytes) -> Bytes {
    guard bytes.hasPrefix(magic), let end = bytes.slice(upTo: magic.count + 4).find(byte: 0) else {
      return bytes
    }
    let body = bytes.slice(from: end + 1)
    // Skips the word count, whose low byte could be mistaken for the first letter of the first word.
    return body.hasPrefix("\0\0") ? body.slice(from: 4) : body
  }
}
