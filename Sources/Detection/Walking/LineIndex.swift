import ResidueModel

/// Converts offsets in a text to line numbers. The line breaks are found on first use, since most texts have
/// no match.
struct LineIndex {
  /// Whether the line numbers may appear in a report. See ``SearchMode/showsLines``.
  let isShown: Bool
  private let text: Bytes
  private var breaks: [Int]?

  init(_ text: Bytes, isShown: Bool) {
    self.text = text
    self.isShown = isShown
  }

  mutating func line(at offset: Int) -> Int {
    let breaks = breaks ?? Array(sequence(first: -1) { [text] in text.find("\n", from: $0 + 1) })
    self.breaks = breaks
    return breaks.partitionPoint { $0 < offset }
  }
}
