import ResidueFormats
import ResidueModel

/// Reads `name=value`, `"name": "value"`, `name => 'value'` and `<name>value<` out of running text.
enum Assignment {
  /// The last is the full-width colon of Chinese and Japanese.
  static let separators: [Bytes] = ["=", ":", ">", "："]

  private static func isNameByte(_ byte: UInt8) -> Bool {
    byte.isAlphanumeric || byte.is("_") || byte.is("-") || byte.is(".") || byte >= 0x80
  }

  private static func isQuote(_ byte: UInt8) -> Bool { byte.is("\"") || byte.is("'") }

  private static func isBlank(_ byte: UInt8) -> Bool { byte.is(" ") || byte.is("\t") }

  static func name(beforeSeparatorAt position: Int, in text: Bytes) -> Bytes? {
    var end = position
    while end > 0, position - end < 32, isBlank(text[end - 1]) { end -= 1 }
    // Swift prints a dictionary's key as AnyHashable("name").
    if text.has("\")", at: end - 2) { end -= 1 }
    if end > 0, isQuote(text[end - 1]) { end -= 1 }
    var start = end
    var hasLetter = false
    while start > 0, end - start < 64, isNameByte(text[start - 1]) {
      start -= 1
      hasLetter = hasLetter || text[start].isLetter || text[start] >= 0x80
    }
    guard hasLetter, end - start >= 2, !text.has(">", at: position) || text.has("<", at: start - 1) else {
      return nil
    }
    return text.slice(start..<end)
  }

  static func name(beforeValueAt position: Int, in text: Bytes) -> Bytes? {
    let lead = text.slice(max(position - 4, 0)..<position)
    guard let last = lead.lastIndex(where: { !$0.is(" ") && !isQuote($0) }) else { return nil }
    let index = position - lead.count + last
    return name(beforeSeparatorAt: "=:>".utf8.contains(lead[last]) ? index : index + 1, in: text)
  }

  static func value(after separator: Range<Int>, in text: Bytes) -> (range: Range<Int>, value: Bytes)? {
    var start = separator.upperBound
    let mark = text[separator.lowerBound]
    if mark.is("="), text.has(">", at: start) { start += 1 }
    start += text.slice(from: start).slice(upTo: 32).prefix(while: isBlank).count
    if text.has("Optional(", at: start) { start += 9 }
    let rest = text.slice(from: start).slice(upTo: 16384)
    guard let first = rest.first else { return nil }
    let found: (length: Int, value: Bytes)? =
      mark.is(">")
      ? element(rest)
      : isQuote(first) ? quoted(rest) : bare(rest, isTight: !mark.is(":") && start == separator.upperBound)
    return found.map { (start..<start + $0.length, $0.value) }
  }

  private static func element(_ text: Bytes) -> (length: Int, value: Bytes)? {
    text.find(byte: 0x3C).flatMap {
      text.has("</", at: $0) ? ($0, Escapes.entitiesDecoded(text.slice(upTo: $0))) : nil
    }
  }

  private static func quoted(_ text: Bytes) -> (length: Int, value: Bytes)? {
    let close = (1..<text.count).first { text[$0] == 0x0A || (text[$0] == text[0] && !text[$0 - 1].is("\\")) }
    guard let close, text[close] == text[0] else { return nil }
    let value = text.slice(1..<close)
    // In code, what looks like a quoted value may lie between two strings: "password=" + x + "&".
    guard !value.trimmed.hasPrefix("+"), !value.hasPrefix(","), !value.hasPrefix(")") else { return nil }
    return (close + 1, Escapes.backslashDecoded(value))
  }

  /// Without quotes, a value may be an expression in code or the next word of a sentence. `name=value` with no
  /// space in it and none of code's punctuation after it is how logs and `.env` files write a literal.
  private static func bare(_ text: Bytes, isTight: Bool) -> (length: Int, value: Bytes)? {
    let scheme = (["Bearer ", "Basic ", "Token "] as [Bytes]).first(where: text.hasPrefix)?.count ?? 0
    let end = text[scheme...].firstIndex { $0 <= 0x20 || "&;,\"<\\".utf8.contains($0) } ?? text.count
    var value = text.slice(upTo: end)
    while let last = value.last, ")]}'".utf8.contains(last) { value = value.slice(upTo: value.count - 1) }
    let isLiteral =
      isTight && value.count == end && !text.has(",", at: end) && !text.has(";", at: end)
      && !text.has("\"", at: end)
    guard let first = value.first, !"=>{[(:`".utf8.contains(first), value.find("||") == nil,
      isLiteral ? !isMember(value, ofNameUpTo: 1) : !isCode(value)
    else { return nil }
    return (value.count, Escapes.percentDecoded(value, plusIsSpace: false))
  }

  private static func isMember(_ value: Bytes, ofNameUpTo length: Int) -> Bool {
    value.hasPrefix("this.") || value.hasPrefix("self.")
      || value.find(byte: 0x2E).map { $0 <= length && value[0].isLetter && value.count < 24 } == true
  }

  private static func isCode(_ value: Bytes) -> Bool {
    let isIdentifier = value.allSatisfy { $0.isLetter || "_.$?:".utf8.contains($0) }
    return (["->", "[", "{", "(", "::"] as [Bytes]).contains { value.find($0) != nil }
      || (value.count < 24 && (isIdentifier || value.hasPrefix("!") || value.hasPrefix("/")))
      || (isIdentifier && value.contains(0x2E)) || isMember(value, ofNameUpTo: 4)
  }
}
