import ResidueFormats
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

  /// An excerpt cuts a revealed value here. ``Occurrence/value`` has all of it.
  private static let longestValue: Int = 4096

  package var isRevealing: Bool { scrubber == nil }

  /// `standIn` is printed in place of a value that may not be shown.
  package func text(of value: ExcerptValue, standIn: String = Scrubber.mask) -> String {
    switch value {
    case .withheld: return standIn
    case .data(let size): return "(\(size) bytes of data)"
    case .passage(let (text, range), let isLog):
      let before = text.slice(max(range.lowerBound - 8 * Self.margin, 0)..<range.lowerBound)
      guard isRevealing else {
        return isLog
          ? logLine(before: before, isFromStart: before.count == range.lowerBound, standIn: standIn) : standIn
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
      return time != nil && !isFound ? plain + note : standIn
    }
  }

  /// The lines that a report has for a match, from what the walk kept of its record:
  ///
  /// ```
  ///   method: POST
  /// → request body › password: ‹canary “password”›
  ///   request body › plan: ‹redacted›
  /// ```
  package func excerpt(of match: Match, with standIns: StandIns) -> Printable<[String]>? {
    guard let outline = match.annotations.outline else { return nil }
    func line(_ name: String, _ text: String, isFound: Bool = false) -> String {
      (isFound ? "→ " : "  ") + (name.isEmpty ? "" : "\(name): ") + text
    }
    func alias(of column: String?) -> String? { outline.aliases.first { $0[0] == column }?[1] }
    let metadata = outline.metadata.prefix(3).map {
      line(key($0[0]).wrappedValue, text(of: .text($0[1], isMetadata: true)))
    }
    let found: String
    if let log = outline.line {
      // The stand-in is for the value alone, so the line shows that its other words are left out.
      let name = place(match.keyPath).wrappedValue
      let standIn = "… " + (name.isEmpty ? "" : "\(name): ") + standIns.text(for: match)
      let shown =
        isRevealing
        ? log.lead.string + log.rest.string : logLine(before: log.lead, isFromStart: true, standIn: standIn)
      found = line("", shown, isFound: true)
    } else {
      let column = match.keyPath.count == 1 ? alias(of: match.keyPath[0].text) : nil
      let way =
        place(match.keyPath).wrappedValue + (column.map { " (\(place([.key($0)]).wrappedValue))" } ?? "")
      found = line(way, isRevealing ? Self.revealed(match) : standIns.text(for: match), isFound: true)
    }
    let others = outline.neighbours.filter { neighbour in
      let own = match.keyPath.dropFirst(neighbour.depth).first?.text
      return neighbour.name != own && neighbour.name != alias(of: own)
    }.map { neighbour in
      line(
        place(match.keyPath.prefix(neighbour.depth) + [.key(neighbour.name)]).wrappedValue,
        isRevealing ? neighbour.text : standIns.text(forNeighbour: neighbour.text))
    }
    return Printable(masked: metadata + [found] + others)
  }

  private static func revealed(_ match: Match) -> String {
    match.noting(
      hashOf: start(of: match.value.isUTF8 ? match.value.string : match.value.hex, length: longestValue))
  }

  private static func start(of text: String, length: Int) -> String {
    text.count > length ? "\(text.prefix(length))…" : text
  }

  /// The printable parts of the line that `before` ends in, and the stand-in for all else.
  private func logLine(before: Bytes, isFromStart: Bool, standIn: String) -> String {
    guard let start = before.lastIndex(of: "\n").map({ $0 + 1 }) ?? (isFromStart ? 0 : nil) else {
      return standIn
    }
    let line = before.slice(from: start)
    let parts = ((try? scrubber?.printableInLog?.ranges(in: line)) ?? []).prefix(2)
    return (parts.map { text(line.slice($0).string).wrappedValue } + [standIn]).joined(separator: " ")
  }
}
