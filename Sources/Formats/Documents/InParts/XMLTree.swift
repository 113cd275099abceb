import ResidueModel

/// Reads well-nested XML of any size into trees keyed by element and attribute names.
package struct XMLTree {
  private struct Element {
    let name: Bytes
    var members: [Value.Member] = []
    /// How many windows have ended inside it. From the second on, it is visited in parts.
    var age: Int = 0
  }

  /// The document itself is the first.
  private var open: [Element] = [Element(name: Bytes())]
  private var hasClosedElement: Bool = false
  private var isWhole: Bool = true
  private var paragraphs: OfficeParagraphs?

  /// `visit` gets the parts of one window at a time, with any paragraphs that an Office file split into runs,
  /// and whether they are an intact document in one piece.
  ///
  /// - Returns: Whether the parts hold all of the source, or nil when tags do not pair up, as in most HTML.
  /// - Throws: Past a limit.
  package static func read(
    _ source: any ByteSource, windowSize: Int? = nil,
    _ visit: (_ parts: [DocumentPart], _ paragraphs: Bytes, _ isOnePiece: Bool) -> Void
  ) throws(FormatError) -> Bool? {
    var window = try ReadingWindow(source, size: windowSize)
    var tree = XMLTree(paragraphs: OfficeParagraphs(head: window.bytes))
    while true {
      guard let end = try tree.read(window) else { return nil }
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

  /// Returns where the window's last whole token ends.
  private mutating func read(_ window: ReadingWindow) throws(FormatError) -> Int? {
    var scanner = XMLScanner(window.bytes)
    var end = 0
    while let token = scanner.next(), scanner.offset < window.bytes.count || window.isLast {
      let isTornTag = scanner.offset == window.bytes.count && !window.bytes.hasSuffix(">")
      end = scanner.offset
      if case .open = token, open.count >= Limits.nesting {
        // HTML's `<br>` and `<li>` pile up without being nested.
        guard !window.isFirst || Self.isBalanced(window.bytes) else { return nil }
        throw .limit("nesting depth")
      }
      paragraphs?.add(token)
      guard !add(token) else { continue }
      guard !window.isFirst || isTornTag else { return nil }
      isWhole = false
      // Damage far into a document costs the elements that it left open, and no more.
      if case .close(let name) = token, let level = open.lastIndex(where: { $0.name == name }), level > 0 {
        while open.count > level { close() }
      }
    }
    return end
  }

  /// False for a token that does not fit.
  private mutating func add(_ token: XMLScanner.Token) -> Bool {
    switch token {
    case .open(let name, let attributes, let isEmpty):
      let members = XMLScanner.attributes(in: attributes).map {
        Value.Member($0.name, .text(Escapes.entitiesDecoded($0.value)))
      }
      // An attribute without quotes would be lost.
      guard !members.isEmpty || attributes.trimmed.count <= 1 else { return false }
      open.append(Element(name: name, members: members))
      if isEmpty { close() }
    case .close(let name):
      guard open.count > 1, open.last?.name == name else { return false }
      close()
    case .text(let text) where text.trimmed.isEmpty: break
    case .text(let text): add("value", .text(Escapes.entitiesDecoded(text.trimmed)))
    case .characterData(let text): add("value", .text(text))
    case .other(let text): add("#comment", .text(text))
    }
    return true
  }

  private mutating func add(_ key: Bytes, _ value: Value) {
    open[open.count - 1].members.append(Value.Member(key, value))
  }

  private mutating func close() {
    let element = open.removeLast()
    let members = element.members
    add(element.name, members.count == 1 && members[0].key == "value" ? members[0].value : .map(members))
    hasClosedElement = true
  }

  /// An element that the window's end cuts for the first time keeps its members, which may name each other.
  private mutating func takeParts(text: Bytes) -> [DocumentPart] {
    var parts: [DocumentPart] = []
    for level in open.indices {
      open[level].age += 1
      guard level == 0 || open[level].age > 1 else { continue }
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
