import ResidueDetection
import ResidueModel

/// Words the values of an excerpt. Unless values are revealed, it prints only what is on this list:
///
/// - names, masked as in a report;
/// - a record's own metadata: a request's method, URL, status and type, and when a row was written or expires;
/// - in a line of a log, its time and a reference to the code such as `Login.swift:88`.
struct ExcerptMask {
  /// How much of a long text is revealed on either side of a match, or twice that from its start.
  private static let margin: Int = 160

  /// Nil when values are revealed.
  let scrubber: Scrubber?
  private let printableInLog: Pattern? = Pattern(
    #"^\[?+\K(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d:\d\d:\d\d(?:[.,:]\d{3}(?:\d{3})?)?(?![\d.])"#
      + #"|(?<![\w.+-])[A-Za-z][\w+]{0,60}\.(?:swift|mm?|c|cpp|kt|dart|[jt]sx?):\d{1,5}\b"#)

  func name(_ path: String) -> String { scrubber?.scrub(path) ?? path }

  func words(_ steps: [Step]) -> String { Place(scrubber?.printable(steps) ?? steps).printed }

  func text(ofFound leaf: Walker.Leaf, at passage: Passage?) -> String {
    if let passage { return text(around: passage, isLog: leaf.isLog) }
    return scrubber == nil ? text(ofNeighbour: leaf) : Scrubber.mask
  }

  func text(ofNeighbour leaf: Walker.Leaf) -> String {
    if case .data(let bytes) = leaf.value { return "(\(bytes.count) bytes of data)" }
    let plain = leaf.value.plainText.slice(upTo: 8 * Self.margin).string
    let time = leaf.name.flatMap { RecordTime.reading(of: leaf.value, named: $0) }
    let note = time.map { $0 == plain ? "" : " (\($0))" } ?? ""
    guard let scrubber else {
      return Self.start(of: plain, length: 2 * Self.margin) + note
    }
    if leaf.isMetadata { return words([.part(plain)]) }
    let isFound = scrubber.disclosures(in: .part(plain), after: nil).contains { $0.kind == .value }
    return time != nil && !isFound ? plain + note : Scrubber.mask
  }

  func text(around passage: Passage, isLog: Bool) -> String {
    let (text, range) = passage
    let before = text.slice(max(range.lowerBound - 8 * Self.margin, 0)..<range.lowerBound)
    let after = text.slice(from: range.upperBound).slice(upTo: 8 * Self.margin)
    guard scrubber == nil else {
      return isLog ? logLine(before: before, isFromStart: before.count == range.lowerBound) : Scrubber.mask
    }
    let whole = before.string
    let lead: String = whole.count > Self.margin ? "…\(whole.suffix(Self.margin))" : whole
    return lead + text.slice(range).string + Self.start(of: after.string, length: Self.margin)
  }

  private static func start(of text: String, length: Int) -> String {
    text.count > length ? "\(text.prefix(length))…" : text
  }

  /// For a report, in which values are always masked.
  func lines(of outline: RecordOutline, around match: Match) -> [String] {
    let alias = outline.aliases.first { [$0[0]] == match.keyPath.map(\.text) }?[1]
    let way = words(match.keyPath) + (alias.map { " (\(words([.key($0)])))" } ?? "")
    let found = outline.lead.map { logLine(before: $0, isFromStart: true) } ?? Scrubber.mask
    let parent = match.keyPath.dropLast().suffix(1)
    let others = outline.names.filter { $0 != alias ?? match.keyPath.last?.text }.compactMap {
      scrubber?.printable(parent + [.key($0)]).last?.text
    }
    return outline.metadata.prefix(3).map { "  \($0[0]): \(words([.part($0[1])]))" } + [
      "→ " + (way.isEmpty || outline.lead != nil ? found : "\(way): \(found)")
    ]
      + others.map { "  \($0): \(Scrubber.mask)" }
  }

  /// The printable parts of the line that `before` ends in, and one mask for all else.
  private func logLine(before: Bytes, isFromStart: Bool) -> String {
    guard let start = before.lastIndex(of: "\n").map({ $0 + 1 }) ?? (isFromStart ? 0 : nil) else {
      return Scrubber.mask
    }
    let line = before.slice(from: start)
    let parts = ((try? printableInLog?.ranges(in: line)) ?? []).prefix(2).map { name(line.slice($0).string) }
    return (parts + [Scrubber.mask]).joined(separator: " ")
  }
}
