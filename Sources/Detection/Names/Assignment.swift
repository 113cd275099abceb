import ResidueModel

/// Reads `name=value`, `"name": "value"`, `name => 'value'` and `<name>value</name>` from unstructured text.
enum Assignment {
  /// The signs that can follow a name. The last is the full-width colon of Chinese and Japanese.
  static let separators: [Bytes] = ["=", ":", ">", "："]

  /// The HTTP authorization schemes that often precede a token.
  static let authorizationSchemes: [Bytes] = ["Bearer ", "Basic ", "Token "]

  private static let secondWords: [Bytes] = ["key", "Key", "number", "Number", "phrase"]

  private static func isNameByte(_ byte: UInt8) -> Bool {
    byte.isAlphanumeric || byte.is("_") || byte.is("-") || byte.is(".") || byte >= 0x80
  }

  static func isQuote(_ byte: UInt8) -> Bool { byte.is("\"") || byte.is("'") }

  static func isBlank(_ byte: UInt8) -> Bool { byte.is(" ") || byte.is("\t") }

  /// Returns the name before the separator at `position`, without quotes, or nil if there is no name.
  static func name(beforeSeparatorAt position: Int, in text: Bytes, isLog: Bool = false) -> Bytes? {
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
    guard hasLetter, end - start >= 2 else { return nil }
    let name = text.slice(start..<end)
    guard !text.has(">", at: position) else { return elementName(name, at: start, in: text) }
    if name == "value", let field = fieldName(before: start, in: text) { return field }
    // In a log, include the previous word of a two-word name such as `Encryption key:` or `Account number:`.
    guard isLog, text.has(" ", at: start - 1), name.count <= 6, secondWords.contains(name) else {
      return name
    }
    let first = text.slice(upTo: start - 1).suffix(16).reversed().prefix(while: \.isLetter).count
    return text.slice(start - 1 - first..<end)
  }

  /// Returns `name` if it is in an opening tag, `<name>` or `<prefix:name>`, and nil otherwise. In a property
  /// list's `<key>pin</key><string>`, the name is `pin` and not `string`.
  private static func elementName(_ name: Bytes, at start: Int, in text: Bytes) -> Bytes? {
    let lead = text.slice(max(start - 128, 0)..<start)
    guard !lead.hasSuffix(":") else {
      return lead.dropLast().suffix(16).last { !$0.isAlphanumeric } == 0x3C ? name : nil
    }
    guard lead.hasSuffix("<") else { return nil }
    guard name == "string", case let before = lead.slice(upTo: lead.count - 1).trimmed,
      before.hasSuffix("</key>"),
      let open = before.dropLast(6).lastIndex(of: 0x3E)
    else { return name }
    return before.slice(open + 1..<before.count - 6)
  }

  /// Returns the `name` of the HTML password field whose `value` attribute starts at `start`. Other fields
  /// are ignored, since hidden ones hold CSRF tokens.
  private static func fieldName(before start: Int, in text: Bytes) -> Bytes? {
    let lead = text.slice(max(start - 256, 0)..<start)
    guard lead.hasSuffix("\" "), let open = lead.lastIndex(of: 0x3C), lead.has("<input ", at: open),
      lead.find(" type=\"password\"", from: open) != nil,
      let name = lead.find(" name=\"", from: open),
      let close = lead.find(byte: UInt8(ascii: "\""), from: name + 7)
    else { return nil }
    return lead.slice(name + 7..<close)
  }

  /// Returns the name before the value that starts at `position`. Both `orderId=4829` and `orderId 4829` give
  /// `orderId`.
  static func name(beforeValueAt position: Int, in text: Bytes) -> Bytes? {
    let lead = text.slice(max(position - 4, 0)..<position)
    guard let last = lead.lastIndex(where: { !$0.is(" ") && !isQuote($0) }) else { return nil }
    let index = position - lead.count + last
    return name(beforeSeparatorAt: "=:>".utf8.contains(lead[last]) ? index : index + 1, in: text)
  }
}
