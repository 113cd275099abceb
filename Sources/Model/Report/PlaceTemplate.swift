/// Takes out of a path or key what a reinstall changes, so that the same place compares equal.
package enum PlaceTemplate {
  /// `app` is templated too, since file names repeat the bundle id.
  package static func of(_ text: String, app: String? = nil) -> String {
    let bytes = Bytes(utf8: text)
    let appID = Bytes(utf8: app ?? "")
    var output: [UInt8] = []
    var position = 0
    while position < bytes.count {
      guard bytes[position].isAlphanumeric else {
        output.append(bytes[position])
        position += 1
        continue
      }
      let end = bytes[position...].firstIndex { !$0.isAlphanumeric } ?? bytes.count
      if appID.contains(0x2E), bytes.has(appID, at: position) {
        output += "{app}".utf8
        position += appID.count
      } else if isUUID(bytes.slice(from: position).slice(upTo: 36)) {
        appendPlaceholder(to: &output)
        position += 36
      } else {
        append(word: bytes.slice(position..<end), to: &output)
        position = end
      }
    }
    return String(decoding: output, as: UTF8.self)
  }

  package static func isUUID(_ text: Bytes) -> Bool {
    text.count == 36
      && text.indices.allSatisfy {
        $0 == 8 || $0 == 13 || $0 == 18 || $0 == 23 ? text[$0].is("-") : text[$0].isHexDigit
      }
  }

  private static func append(word: Bytes, to output: inout [UInt8]) {
    guard !isGenerated(word) else { return appendPlaceholder(to: &output) }
    // One digit tells `address1` from `address2` and `v1` from `v2`; more are a counter or a date.
    var position = 0
    while position < word.count {
      let end = word[position...].firstIndex { $0.isDigit != word[position].isDigit } ?? word.count
      if word[position].isDigit, end - position > 1 {
        appendPlaceholder(to: &output)
      } else {
        output += word[position..<end]
      }
      position = end
    }
  }

  /// Whether a word is a number, a hash or a random id rather than a name.
  private static func isGenerated(_ word: Bytes) -> Bool {
    let digits = word.count { $0.isDigit }
    if digits == word.count { return true }
    if word.allSatisfy(\.isHexDigit), word.count >= (digits > 0 ? 6 : 8) { return true }
    guard word.count >= 8 else { return false }
    // Names run in syllables; random text keeps switching between digits, upper and lower case.
    let switches = zip(word, word.dropFirst()).count {
      $0.isDigit != $1.isDigit || ($0.isLower && $1.isUpper)
    }
    let lowerPairs = zip(word, word.dropFirst()).count { $0.isLower && $1.isLower }
    return digits > 0 && switches >= 3 && (word.count >= 16 || lowerPairs * 2 < word.count)
      || (word.count >= 16 && switches >= 3 && lowerPairs * 5 < word.count * 2)
  }

  /// Neighbouring placeholders merge, so that a date is one however it is punctuated.
  private static func appendPlaceholder(to output: inout [UInt8]) {
    let separators = output.reversed().prefix { "-_:. T+".utf8.contains($0) }.count
    if output.dropLast(separators).last?.is("*") == true {
      output.removeLast(separators)
    } else {
      output.append(0x2A)
    }
  }
}
