import ResidueModel

/// Reassembles the paragraphs of a Word, Excel, PowerPoint or OpenDocument file.
///
/// These formats split a paragraph into runs at each change of style, which can cut a value in two.
struct OfficeParagraphs {
  private static let namespaces: [Bytes] = [
    "schemas.openxmlformats.org", "purl.oclc.org/ooxml", ":opendocument:",
  ]
  /// The XML elements that enclose a block of text: a paragraph, a heading, or the string of an Excel cell.
  private static let blocks: [Bytes] = ["p", "h", "si", "is"]
  private static let spaces: [Bytes] = ["tab", "br", "s", "line-break"]

  private var runs: [Bytes] = []
  private var finished: [Bytes] = []

  /// Returns nil unless the XML declares the namespace of an Office or OpenDocument format.
  init?(head: Bytes) {
    guard Self.namespaces.contains(where: { head.slice(upTo: 4096).find($0) != nil }) else { return nil }
  }

  mutating func add(_ token: XMLScanner.Token) {
    switch token {
    case .text(let text) where !text.holds("\n") || !text.trimmed.isEmpty:
      runs.append(Escapes.entitiesDecoded(text))
    case .open(let name, _, true) where Self.spaces.contains(Self.localName(name)): runs.append(" ")
    case .close(let name) where Self.blocks.contains(Self.localName(name)) || name == "row":
      // A paragraph with a single run is skipped, since its text is already searched as part of the XML tree.
      if runs.count > 1, name != "row" { finished += runs + ["\n"] }
      runs = []
    default: break
    }
  }

  /// Removes and returns the paragraphs completed since the last call, one per line.
  mutating func take() -> Bytes {
    defer { finished = [] }
    return Bytes(joining: finished)
  }

  private static func localName(_ name: Bytes) -> Bytes {
    name.slice(from: name.lastIndex(of: ":").map { $0 + 1 } ?? 0)
  }
}
