import ResidueFormats
import ResidueModel

/// Reads the value of an assignment, and tells a literal value from an expression in code.
extension Assignment {
  /// Returns the range and the decoded value that follow a separator. `value` is nil if the range looks like
  /// code.
  ///
  /// The unquoted word in `password = sunshine;` is a value in a log. Elsewhere it is taken for a variable.
  static func value(of name: Bytes, after separator: Range<Int>, in text: Bytes, isLog: Bool) -> (
    range: Range<Int>, value: Bytes?
  )? {
    var start = separator.upperBound
    let mark = text[separator.lowerBound]
    if mark.is("="), text.has(">", at: start) { start += 1 }
    start += text.slice(from: start).slice(upTo: 32).prefix(while: isBlank).count
    if text.has("Optional(", at: start) { start += 9 }
    let rest = text.slice(from: start).slice(upTo: 16384)
    guard let first = rest.first else { return nil }
    let found: (length: Int, value: Bytes?)?
    if mark.is(">") || isQuote(first) {
      found = (mark.is(">") ? element(rest) : quoted(rest)).map { ($0.length, $0.value) }
    } else if let phrase = seedPhrase(startingAt: rest) {
      found = (phrase.count, phrase)
    } else {
      let isTight = !mark.is(":") && start == separator.upperBound
      let lead = text.slice(upTo: max(separator.lowerBound - name.count, 0))
      guard !isMinified(name, after: lead) else { return nil }
      // A value of only letters looks like a variable, unless one of these signs follows it. A connection
      // string has `Password=word;`, and a logged dictionary has `password = word;` or `{password: word}`.
      let wordEndings: Bytes =
        if isTight {
          name[0].isUpper && !name.contains(0x2E) ? ";" : ""
        } else if isLog {
          mark.is("=") ? ";" : lead.suffix(256).last { "{}\n".utf8.contains($0) } == 0x7B ? ",}" : ""
        } else {
          ""
        }
      found = unquoted(rest, isTight: isTight, wordEndings: wordEndings)
    }
    return found.map { (start..<start + $0.length, $0.value) }
  }

  /// Returns the range of the word or quoted text after a name and a space, as in `password "Fake-Horse7"`.
  /// The range excludes the quotes.
  static func word(afterNameEndingAt end: Int, in text: Bytes) -> (range: Range<Int>, isQuoted: Bool)? {
    var start = text.has("\"", at: end) ? end + 1 : end
    start += text.slice(from: start).slice(upTo: 32).prefix(while: isBlank).count
    if text.has("is ", at: start) { start += 3 }
    let rest = text.slice(from: start).slice(upTo: 4096)
    guard let first = rest.first else { return nil }
    guard !isQuote(first) else {
      // In `"Your password " + name + "!"`, the quote after the name closes a string and does not open one.
      guard let length = quoted(rest)?.length, !rest[1].isSpace,
        rest.slice(from: length).first?.isAlphanumeric != true
      else { return nil }
      return (start + 1..<start + length - 1, true)
    }
    var length = rest.firstIndex { $0 <= 0x20 || "\"'<,\\".utf8.contains($0) } ?? rest.count
    while length > 0, ".;)]}".utf8.contains(rest[length - 1]) { length -= 1 }
    return (start..<start + length, false)
  }

  /// Returns whether the assignment looks like minified JavaScript, such as `,n.password=e`.
  private static func isMinified(_ name: Bytes, after lead: Bytes) -> Bool {
    name.slice(upTo: 3).contains(0x2E) && lead.last.map(",;({?:|".utf8.contains) == true
  }

  /// Returns the possible wallet recovery phrase that starts `text`: 12 to 24 short words that end the line.
  private static func seedPhrase(startingAt text: Bytes) -> Bytes? {
    let end = text.slice(upTo: 220).firstIndex { !$0.isLower && !$0.is(" ") } ?? text.count
    guard (SeedPhrase.shortest..<220).contains(end), end == text.count || text[end].isSpace else {
      return nil
    }
    let phrase = text.slice(upTo: end).trimmed
    let words = phrase.parts(separatedBy: " ")
    guard SeedPhrase.wordCounts.contains(words.count) else { return nil }
    return words.allSatisfy { SeedWords.lengths.contains($0.count) } ? phrase : nil
  }

  private static func element(_ text: Bytes) -> (length: Int, value: Bytes)? {
    text.find(byte: UInt8(ascii: "<")).flatMap {
      text.has("</", at: $0) ? ($0, Escapes.entitiesDecoded(text.slice(upTo: $0))) : nil
    }
  }

  private static func quoted(_ text: Bytes) -> (length: Int, value: Bytes)? {
    let close = (1..<text.count).first { text[$0] == 0x0A || (text[$0] == text[0] && !text[$0 - 1].is("\\")) }
    guard let close, text[close] == text[0] else { return nil }
    let value = text.slice(1..<close)
    // In code, what looks like a quoted value may be the part between two strings: "password=" + x + "&".
    let isBetweenStrings = value.trimmed.hasPrefix("+") || value.hasPrefix(",") || value.hasPrefix(")")
    guard !isBetweenStrings || isRandomBase64(value) else { return nil }
    return (close + 1, Escapes.backslashDecoded(value))
  }

  /// Reads an unquoted value, and returns a nil `value` if it looks like code or the next word of a sentence.
  ///
  /// `isTight` means that no space follows the `=`. Logs and `.env` files write `password=sunshine`, so such
  /// a value counts as a literal if no punctuation follows it. A word of six letters or more also counts if
  /// one of `wordEndings` follows it.
  private static func unquoted(_ text: Bytes, isTight: Bool, wordEndings: Bytes) -> (
    length: Int, value: Bytes?
  ) {
    let scheme = authorizationSchemes.first(where: text.hasPrefix)?.count ?? 0
    let end: Int = text[scheme...].firstIndex { $0 <= 0x20 || "&;,\"<\\".utf8.contains($0) } ?? text.count
    var value = text.slice(upTo: end)
    while let last = value.last, ")]}'".utf8.contains(last) { value = value.slice(upTo: value.count - 1) }
    let isLiteral =
      isTight && value.count == end && !text.has(",", at: end) && !text.has(";", at: end)
      && !text.has("\"", at: end)
    // A word in lower camel case, such as `notSet`, is an enum case and not a password.
    let isWord =
      value.count >= 6 && value.allSatisfy(\.isLetter) && (value[0].isUpper || value.allSatisfy(\.isLower))
      && value.count < text.count && wordEndings.contains(text[value.count])
    guard let first = value.first, !"=>{[(:`".utf8.contains(first), value.find("||") == nil,
      isLiteral ? !isMember(value, ofNameUpTo: 1) : isWord || !isCode(value) || isRandomBase64(value)
    else { return (value.count, nil) }
    return (value.count, Escapes.percentDecoded(value, plusIsSpace: false))
  }

  /// Returns whether `value` is random base64. Such a token may resemble code, by having no digit or by
  /// starting with `+` or `/`.
  private static func isRandomBase64(_ value: Bytes) -> Bool {
    value.allSatisfy { $0.isBase64 || $0.is("-") || $0.is("_") } && ValueKind.isRandom(value, shortest: 16)
  }

  /// Returns whether `value` is code such as `self.password` or `e.pw`. A variable other than `this` or
  /// `self` may have at most `length` characters.
  private static func isMember(_ value: Bytes, ofNameUpTo length: Int) -> Bool {
    value.hasPrefix("this.") || value.hasPrefix("self.")
      || value.find(byte: UInt8(ascii: ".")).map { $0 <= length && value[0].isLetter && value.count < 24 }
        == true
  }

  private static func isCode(_ value: Bytes) -> Bool {
    let isIdentifier = value.allSatisfy { $0.isLetter || "_.$?:".utf8.contains($0) }
    return (["->", "[", "{", "(", "::"] as [Bytes]).contains { value.find($0) != nil }
      || (value.count < 24 && (isIdentifier || value.hasPrefix("!") || value.hasPrefix("/")))
      || (isIdentifier && (value.contains(0x2E) || value.hasSuffix(":"))) || isMember(value, ofNameUpTo: 4)
  }
}
