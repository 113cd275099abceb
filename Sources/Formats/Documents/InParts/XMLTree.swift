import ResidueModel

/// Reads well-formed XML of any size into maps keyed by element and attribute names.
///
/// `<user id="7"><name>Jo</name></user>` becomes `{"user": {"id": "7", "name": "Jo"}}`.
package struct XMLTree {
  private struct Element {
    let name: Bytes
    var members: [Value.Member] = []
    /// How many reading windows have ended while this element was open. Once two have, its members are passed
    /// on without waiting for its end tag.
    var windowsSpanned: Int = 0
  }

  /// The stack of open elements. The first entry represents the document itself.
  private var open: [Element] = [Element(name: Bytes())]
  private var hasClosedElement: Bool = false
  private var isWhole: Bool = true
  private var paragraphs: OfficeParagraphs?

  /// Reads the XML one window of bytes at a time. `visit` receives what was parsed from the window, any
  /// Office paragraphs that were reassembled, and whether the window held the entire, undamaged document.
  ///
  /// - Returns: Whether the parts cover all of `source`, or nil if the tags of the first window do not pair
  ///   up, as in most HTML.
  /// - Throws: If a limit is exceeded.
  package static func read(
    _ source: any ByteSource, windowSize: Int? = nil,
    _ visit: (_ parts: [DocumentPart], _ paragraphs: Bytes, _ isOnePiece: Bool) -> Void
  ) throws(FormatError) -> Bool? {
    var window = try ReadingWindow(source, size: windowSize)
    var tree = XMLTree(paragraphs: OfficeParagraphs(head: window.bytes))
    while true {
      guard let end = try tree.addTokens(of: window) else { return nil }
      if window.isLast, tree.open.count > 1 {
        guard !window.isFirst || (tree.hasClosedElement && !isHTML(window.bytes)) else { return nil }
        tree.isWhole = false
        while tree.open.count > 1 { tree.close() }
      }
      let parts = tree.takeParts(text: window.bytes.slice(upTo: end))
      visit(parts, tree.paragraphs?.take() ?? Bytes(), window.isFirst && window.isLast && tree.isWhole)
      guard !window.isLast else { return tree.isWhole }
      try window.advance(to: end)
    }
  }

  /// Adds a window's tokens to the tree. Returns the offset at which the last complete token ends, or nil if
  /// the text is not well-formed XML.
  private mutating func addTokens(of window: ReadingWindow) throws(FormatError) -> Int? {
    var scanner = XMLScanner(window.bytes)
    var end = 0
    while let token = scanner.next(), scanner.offset < window.bytes.count || window.isLast {
      let isTruncatedTag = scanner.offset == window.bytes.count && !window.bytes.hasSuffix(">")
      end = scanner.offset
      if case .open = token, open.count >= Limits.nesting {
        // HTML's unclosed `<br>` and `<li>` look like deep nesting, but that only means the text is not XML.
        guard !window.isFirst || Self.isBalanced(window.bytes) else { return nil }
        throw .limit("nesting depth")
      }
      paragraphs?.add(token)
      guard !add(token) else { continue }
      guard !window.isFirst || isTruncatedTag else { return nil }
      isWhole = false
      // Past the first window, reading continues: in `<a><b></a>`, the `</a>` closes `b` as well.
      if case .close(let name) = token, let level = open.lastIndex(where: { $0.name == name }), level > 0 {
        while open.count > level { close() }
      }
    }
    return end
  }

  /// Adds a token to the tree. Returns false for a mismatched end tag or attributes that cannot be parsed.
  private mutating func add(_ token: XMLScanner.Token) -> Bool {
    switch token {
    case .open(let name, let attributes, let isEmpty):
      let members = XMLScanner.attributes(in: attributes).map {
        Value.Member($0.name, .text(Escapes.entitiesDecoded($0.value)))
      }
      // Unquoted attributes are not parsed, so accepting this tag would lose their values.
      guard !members.isEmpty || attributes.trimmed.count <= 1 else { return false }
      open.append(Element(name: name, members: members))
      if isEmpty { close() }
    case .close(let name):
      guard open.count > 1, open.last?.name == name else { return false }
      close()
    case .text(let text) where text.trimmed.isEmpty: break
    case .text(let text): addMember("value", .text(Escapes.entitiesDecoded(text.trimmed)))
    case .characterData(let text): addMember("value", .text(text))
    case .other(let text): addMember("#comment", .text(text))
    }
    return true
  }

  private mutating func addMember(_ key: Bytes, _ value: Value) {
    open[open.count - 1].members.append(Value.Member(key, value))
  }

  private mutating func close() {
    let element = open.removeLast()
    let members = element.members
    addMember(
      element.name, members.count == 1 && members[0].key == "value" ? members[0].value : .map(members))
    hasClosedElement = true
  }

  /// Removes and returns the members collected so far. An element that opened in this window keeps its
  /// members for one more, so that `<key>pin</key>` is not separated from the `<value>` after it.
  private mutating func takeParts(text: Bytes) -> [DocumentPart] {
    var parts: [DocumentPart] = []
    for level in open.indices {
      open[level].windowsSpanned += 1
      guard level == 0 || open[level].windowsSpanned > 1 else { continue }
      let path = open[...level].dropFirst().map { DocumentPart.Step.key($0.name) }
      parts.append(DocumentPart(path: path, value: .map(open[level].members)))
      open[level].members = []
    }
    parts[parts.count - 1].text = text
    return parts
  }

  private static func isHTML(_ text: Bytes) -> Bool {
    let start = Bytes(text.prefix(512).map(\.lowered))
    return (["<html", "<!doctype html", "<div", "<p>", "<br"] as [Bytes]).contains { start.find($0) != nil }
  }

  private static func isBalanced(_ bytes: Bytes) -> Bool {
    var scanner = XMLScanner(bytes)
    var depth = 0
    while let token = scanner.next() {
      switch token {
      case .open(_, _, false): depth += 1
      case .close: depth -= 1
      default: continue
      }
    }
    return depth == 0
  }
}
