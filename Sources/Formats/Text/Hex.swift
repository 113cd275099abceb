import ResidueModel

package enum Hex {
  /// Decodes hex that represents UTF-8 text: `6a6f` gives `jo`. Returns nil if the result is not text.
  package static func decodeText(_ hex: Bytes) -> Bytes? {
    decode(hex).flatMap { !$0.isEmpty && PlainText.isText($0) && !TextEncoding.isLatin1($0) ? $0 : nil }
  }

  /// Decodes hex. Returns nil unless `text` is an even number of hexadecimal digits.
  package static func decode(_ text: Bytes) -> Bytes? {
    guard text.count % 2 == 0, text.allSatisfy(\.isHexDigit) else { return nil }
    return Bytes(capacity: text.count / 2) { output in
      for index in output.indices {
        output[index] = (text[index * 2].hexValue ?? 0) << 4 | (text[index * 2 + 1].hexValue ?? 0)
      }
      return output.count
    }
  }
}
