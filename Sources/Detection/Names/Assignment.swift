import ResidueFormats
import ResidueModel

/// Reads `name=value`, `"name": "value"` and `name = value;` out of running text.
enum Assignment {
  private static func isNameByte(_ byte: UInt8) -> Bool {
    byte.isAlphanumeric || byte.is("_") || byte.is("-") || byte.is(".") || byte >= 0x80
  }

  private static func isQuote(_ byte: UInt8) -> Bool { byte.is("\"") || byte.is("'") }

  static func name(beforeSeparatorAt position: Int, in text: Bytes) -> Bytes? {
    var end = position
    if end > 0, text[end - 1].is(" ") { end -= 1 }
    if end > 0, isQuote(text[end - 1]) { end -= 1 }
    var start = end
    var hasLetter = false
    while start > 0, end - start < 64, isNameByte(text[start - 1]) {
      start -= 1
      hasLetter = hasLetter || text[start].isLetter || text[start] >= 0x80
    }
    return hasLetter && end - start >= 2 ? text.slice(start..<end) : nil
  }

  static func name(beforeValueAt position: Int, in text: Bytes) -> Bytes? {
    let lead = text.slice(max(position - 4, 0)..<position)
    guard let last = lead.lastIndex(where: { !$0.is(" ") && !isQuote($0) }) else { return nil }
    let index = position - lead.count + last
    return name(beforeSeparatorAt: lead[last].is("=") || lead[last].is(":") ? index : index + 1, in: text)
  }

  static func value(afterSeparatorAt position: Int, in text: Bytes) -> (range: Range<Int>, value: Bytes)? {
    var start = position + 1
    if text.has(" ", at: start) { start += 1 }
    if text.has("Optional(", at: start) { start += 9 }
    let rest = text.slice(from: start).slice(upTo: 16384)
    guard let first = rest.first else { return nil }
    if isQuote(first) {
      guard
        let close = (1..<rest.count).first(where: {
          rest[$0] == 0x0A || (rest[$0] == first && !rest[$0 - 1].is("\\"))
        })
      else { return nil }
      let value = rest.slice(1..<close)
      // In code, what looks like a quoted value may lie between two strings: "password=" + x + "&".
      guard rest[close] == first, !value.trimmed.hasPrefix("+"), !value.hasPrefix(","), !value.hasPrefix(")")
      else { return nil }
      return (start + 1..<start + close, Escapes.backslashDecoded(value))
    }
    let scheme =
      ["Bearer ", "Basic ", "Token "].first { (scheme: Bytes) in rest.hasPrefix(scheme) }?.count ?? 0
    let end = rest[scheme...].firstIndex { $0 <= 0x20 || "&;,\"<\\".utf8.contains($0) } ?? rest.count
    var value = rest.slice(upTo: end)
    while let last = value.last, ")]}'".utf8.contains(last) { value = value.slice(upTo: value.count - 1) }
    let isTight =
      text[position].is("=") && start == position + 1 && !rest.has(",", at: end) && !rest.has(";", at: end)
    guard isLiteral(value, isTight: isTight) else { return nil }
    return (start..<start + value.count, Escapes.percentDecoded(value, plusIsSpace: false))
  }

  /// Without quotes, a value may be an expression in code or the next word of a sentence.
  private static func isLiteral(_ value: Bytes, isTight: Bool) -> Bool {
    guard let first = value.first, !"=>!{[(/:".utf8.contains(first) || (first.is("/") && value.count > 24),
      !value.contains(0x28), value.find("||") == nil
    else { return false }
    let isIdentifier = value.allSatisfy { $0.isLetter || "_.$?:[".utf8.contains($0) }
    let isMember = value.find(byte: 0x2E).map { $0 <= 4 && value[0].isLetter && value.count < 24 } == true
    return !isMember
      && (!isIdentifier || value.count >= 24 || (isTight && value.count >= 6 && value.allSatisfy(\.isLower)))
  }
}
