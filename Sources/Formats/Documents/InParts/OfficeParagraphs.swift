import ResidueModel

/// Joins the runs that Word, Excel, PowerPoint and OpenDocument cut a paragraph into at each change of style.
struct OfficeParagraphs {
  private static let namespaces: [Bytes] = [
    "schemas.openxmlformats.org", "purl.oclc.org/ooxml", ":opendocument:",
  ]
  /// Paragraphs, headings, and a cell's shared or inline string.
  private static let blocks: [Bytes] = ["p", "h", "si", "is"]
  private static let spaces: [Bytes] = ["tab", "br", "s", "line-break"]

  private var runs: [Bytes] = []
  private var finished: [Bytes] = []

  /// Nil for any other XML.
  init?(head: Bytes) {
    guard Self.namespaces.contains(where: { head.slice(upTo: 4096).find($0) != nil }) else { return nil }
  }

  mutating func add(_ token: XMLScanner.Token) {
    switch token {
    case .text(let text) where !text.holds("\n") || !text.trimmed.isEmpty:
      runs.append(Escapes.entitiesDecoded(text))
    case .open(let name, _, true) where Self.spaces.contains(Self.local(name)): runs.append(" ")
    case .close(let name) where Self.blocks.contains(Self.local(name)) || name == "row":
      // One run has been searched as it stands.
      if runs.count > 1, name != "row" { finished += runs + ["\n"] }
      runs = []
    default: break
    }
  }

  /// The paragraphs that have ended since the last call, one on each line.
  mutating func take() -> Bytes {
    defer { finished = [] }
    return Bytes(joining: finished)
  }

  private static func local(_ name: Bytes) -> Bytes {
    name.slice(from: name.lastIndex(of: ":").map { $0 + 1 } ?? 0)
  }
}
