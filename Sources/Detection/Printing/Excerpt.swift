import ResidueFormats
@_spi(Printing) import ResidueModel

/// One value from the record around a match. Both a report's excerpts and `residue show` are built from these
/// values.
///
/// Unless values are revealed, only the following are printed:
///
/// - keys and other names, masked as in a report;
/// - a record's metadata: a request's method, URL, status and type, and when a row was written or expires;
/// - a log line's timestamp and its reference to source code, such as `Login.swift:88`.
package enum ExcerptValue {
  /// The found value, with the text around it.
  case passage(Passage, isLog: Bool)
  /// A text value. `time` is the value formatted as a date, if it says when the record was written or
  /// expires.
  case text(String, time: String? = nil, isMetadata: Bool = false)
  case data(size: Int)
  /// A value that is never printed here, because it was not kept or is the finding's own value.
  case withheld
}

extension Printer {
  /// When values are revealed, how many characters are printed on each side of a match. A text without a
  /// match is cut at twice this length.
  package static let margin: Int = 160

  /// The number of characters at which an excerpt cuts a revealed value. ``Occurrence/value`` has the whole
  /// value.
  private static let longestValue: Int = 4096

  package var isRevealing: Bool { scrubber == nil }

  /// Returns the text to print for `value`. `standIn` replaces anything that may not be shown.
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
      let whole = before.string
      let after = text.slice(from: range.upperBound).slice(upTo: 8 * Self.margin).string
      let lead: String = whole.count > Self.margin ? "…\(whole.suffix(Self.margin))" : whole
      return lead + text.slice(range).string + Self.start(of: after, length: Self.margin)
    case .text(let plain, let time, let isMetadata):
      let note = time.map { $0 == plain ? "" : " (\($0))" } ?? ""
      guard let scrubber else { return Self.start(of: plain, length: 2 * Self.margin) + note }
      if isMetadata { return location([.part(plain)]).wrappedValue }
      let isFound = scrubber.disclosures(in: .part(plain), after: nil).contains { $0.kind == .value }
      return time != nil && !isFound ? plain + note : standIn
    }
  }

  /// Returns the lines of a match's excerpt, or nil if the walker kept no outline of its record. For example:
  ///
  /// ```
  ///   method: POST
  /// → request body › password: ‹canary “password”›
  ///   request body › plan: ‹redacted›
  /// ```
  package func excerpt(of match: Match, with standIns: ValuePlaceholders) -> Printable<[String]>? {
    guard let outline = match.annotations.outline else { return nil }
    func line(_ name: String, _ text: String, isFound: Bool = false) -> String {
      (isFound ? "→ " : "  ") + (name.isEmpty ? "" : "\(name): ") + text
    }
    func alias(of column: String?) -> String? { outline.aliases.first { $0[0] == column }?[1] }
    let metadata = outline.metadata.prefix(3).map {
      line(key($0[0]).wrappedValue, text(of: .text($0[1], isMetadata: true)))
    }
    let keyPath = location(match.keyPath).wrappedValue
    let found: String
    if let log = outline.line {
      // The ellipsis stands for the log line's other words, which are left out.
      let standIn = "… " + (keyPath.isEmpty ? "" : "\(keyPath): ") + standIns.text(for: match)
      let shown =
        isRevealing
        ? log.lead.string + log.rest.string : logLine(before: log.lead, isFromStart: true, standIn: standIn)
      found = line("", shown, isFound: true)
    } else {
      let column = match.keyPath.count == 1 ? alias(of: match.keyPath[0].text) : nil
      let name = keyPath + (column.map { " (\(location([.key($0)]).wrappedValue))" } ?? "")
      found = line(name, isRevealing ? Self.revealed(match) : standIns.text(for: match), isFound: true)
    }
    let others = outline.neighbours.filter { neighbour in
      let own = match.keyPath.dropFirst(neighbour.depth).first?.text
      return neighbour.name != own && neighbour.name != alias(of: own)
    }.map { neighbour in
      line(
        location(match.keyPath.prefix(neighbour.depth) + [.key(neighbour.name)]).wrappedValue,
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

  /// Returns a redacted log line: its timestamp and source reference, followed by `standIn`. `before` is the
  /// text that precedes the value, and `isFromStart` says that nothing precedes `before`.
  private func logLine(before: Bytes, isFromStart: Bool, standIn: String) -> String {
    guard let start = before.lastIndex(of: "\n").map({ $0 + 1 }) ?? (isFromStart ? 0 : nil) else {
      return standIn
    }
    let line = before.slice(from: start)
    let parts = ((try? scrubber?.printableInLog?.ranges(in: line)) ?? []).prefix(2)
    return (parts.map { text(line.slice($0).string).wrappedValue } + [standIn]).joined(separator: " ")
  }
}
