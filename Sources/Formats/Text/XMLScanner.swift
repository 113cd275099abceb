import ResidueModel

/// Splits XML or HTML into tags and text. It does not check nesting or expand entities declared in a DTD.
package struct XMLScanner {
  package enum Token {
    case open(name: Bytes, attributes: Bytes, isEmpty: Bool)
    case close(name: Bytes)
    /// Text between tags, with its entities not yet decoded.
    case text(Bytes)
    case characterData(Bytes)
    /// A comment, declaration or processing instruction.
    case other(Bytes)
  }

  private let bytes: Bytes
  package private(set) var offset: Int = 0

  package init(_ bytes: Bytes) { self.bytes = bytes }

  package mutating func next() -> Token? {
    guard offset < bytes.count else { return nil }
    guard bytes[offset].is("<") else {
      let end = bytes.find(byte: UInt8(ascii: "<"), from: offset) ?? bytes.count
      defer { offset = end }
      return .text(bytes.slice(offset..<end))
    }
    if bytes.has("<![CDATA[", at: offset) { return .characterData(take(skipping: 9, until: "]]>")) }
    if bytes.has("<!--", at: offset) { return .other(take(skipping: 4, until: "-->")) }
    if bytes.has("</", at: offset) { return .close(name: take(skipping: 2, until: ">").trimmed) }
    let tag = takeTag()
    guard let first = tag.first, !first.is("!"), !first.is("?") else { return .other(tag) }
    let nameEnd = tag.firstIndex { $0.isSpace || $0.is("/") } ?? tag.count
    return .open(
      name: tag.slice(upTo: nameEnd), attributes: tag.slice(from: nameEnd), isEmpty: tag.hasSuffix("/"))
  }

  /// Returns the quoted attributes of a tag, with their entities not yet decoded.
  package static func attributes(in text: Bytes) -> [(name: Bytes, value: Bytes)] {
    var attributes: [(name: Bytes, value: Bytes)] = []
    var position = 0
    while let equals = text.find(byte: UInt8(ascii: "="), from: position),
      let open = text[(equals + 1)...].firstIndex(where: { !$0.isSpace })
    {
      let name = text.slice(position..<equals).trimmed
      position = open
      guard text[open].is("\"") || text[open].is("'"), let close = text.find(byte: text[open], from: open + 1)
      else { continue }
      let nameStart = name.lastIndex(where: \.isSpace).map { $0 + 1 } ?? 0
      attributes.append((name.slice(from: nameStart), text.slice(open + 1..<close)))
      position = close + 1
    }
    return attributes
  }

  private mutating func take(skipping opener: Int, until closer: Bytes) -> Bytes {
    let end = bytes.find(closer, from: offset + opener) ?? bytes.count
    defer { offset = min(end + closer.count, bytes.count) }
    return bytes.slice(offset + opener..<end)
  }

  /// Consumes a tag and returns the text between its brackets. A `>` inside a quoted attribute does not end
  /// the tag.
  private mutating func takeTag() -> Bytes {
    var end = offset + 1
    while end < bytes.count, !bytes[end].is(">") {
      if bytes[end - 1].is("="), bytes[end].is("\"") || bytes[end].is("'") {
        end = bytes.find(byte: bytes[end], from: end + 1) ?? end
      }
      end += 1
    }
    defer { offset = min(end + 1, bytes.count) }
    return bytes.slice(offset + 1..<end)
  }
}
