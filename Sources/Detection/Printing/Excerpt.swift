@_spi(Printing) import ResidueModel

/// One value of the record around a match. A report's excerpts and `residue show` are both made of these.
///
/// Unless values are revealed, only this much of it is printed:
///
/// - names, masked as in a report;
/// - a record's own metadata: a request's method, URL, status and type, and when a row was written or expires;
/// - in a line of a log, its time and a reference to the code such as `Login.swift:88`.
package enum ExcerptValue {
  /// The found value, in the running text that holds it.
  case passage(Passage, isLog: Bool)
  /// `time` is the value read as the time at which its record was written or expires.
  case text(String, time: String? = nil, isMetadata: Bool = false)
  case data(size: Int)
  /// A value that was not kept, or that is the finding's own.
  case withheld
}

extension Printer {
  /// How much of a long text is revealed on either side of a match, or twice that from its start.
  package static let margin: Int = 160

  package var isRevealing: Bool { scrubber == nil }

  package func text(of value: ExcerptValue) -> String {
    switch value {
    case .withheld: return Scrubber.mask
    case .data(let size): return "(\(size) bytes of data)"
    case .passage(let (text, range), let isLog):
      let before = text.slice(max(range.lowerBound - 8 * Self.margin, 0)..<range.lowerBound)
      guard isRevealing else {
        return isLog ? logLine(before: before, isFromStart: before.count == range.lowerBound) : Scrubber.mask
      }
      let (whole, after) = (
        before.string, text.slice(from: range.upperBound).slice(upTo: 8 * Self.margin).string
      )
      let lead: String = whole.count > Self.margin ? "…\(whole.suffix(Self.margin))" : whole
      return lead + text.slice(range).string + Self.start(of: after, length: Self.margin)
    case .text(let plain, let time, let isMetadata):
      let note = time.map { $0 == plain ? "" : " (\($0))" } ?? ""
      guard let scrubber else { return Self.start(of: plain, length: 2 * Self.margin) + note }
      if isMetadata { return place([.part(plain)]).wrappedValue }
      let isFound = scrubber.disclosures(in: .part(plain), after: nil).contains { $0.kind == .value }
      return time != nil && !isFound ? plain + note : Scrubber.mask
    }
  }

  /// The lines that a report has for a match, from what the walk kept of its record.
  package func excerpt(of match: Match) -> Printable<[String]>? {
    guard let outline = match.annotations.outline else { return nil }
    func line(_ name: String, _ value: ExcerptValue, isFound: Bool = false) -> String {
      (isFound ? "→ " : "  ") + (name.isEmpty ? "" : "\(name): ") + text(of: value)
    }
    let alias = outline.aliases.first { [$0[0]] == match.keyPath.map(\.text) }?[1]
    let way = place(match.keyPath).wrappedValue + (alias.map { " (\(place([.key($0)]).wrappedValue))" } ?? "")
    let found = outline.lead.map { line("", .passage(($0, $0.count..<$0.count), isLog: true), isFound: true) }
    let others = outline.names.filter { $0 != alias ?? match.keyPath.last?.text }.compactMap {
      steps(match.keyPath.dropLast().suffix(1) + [.key($0)]).wrappedValue.last?.text
    }
    let metadata = outline.metadata.prefix(3).map {
      line(key($0[0]).wrappedValue, .text($0[1], isMetadata: true))
    }
    return Printable(
      masked: metadata + [found ?? line(way, .withheld, isFound: true)] + others.map { line($0, .withheld) })
  }

  private static func start(of text: String, length: Int) -> String {
    text.count > length ? "\(text.prefix(length))…" : text
  }

  /// The printable parts of the line that `before` ends in, and one mask for all else.
  private func logLine(before: Bytes, isFromStart: Bool) -> String {
    guard let start = before.lastIndex(of: "\n").map({ $0 + 1 }) ?? (isFromStart ? 0 : nil) else {
      return Scrubber.mask
    }
    let line = before.slice(from: start)
    let parts = ((try? scrubber?.printableInLog?.ranges(in: line)) ?? []).prefix(2)
    return (parts.map { text(line.slice($0).string).wrappedValue } + [Scrubber.mask]).joined(separator: " ")
  }
}
