import ResidueModel

/// Reads a table of text with a header line, whose cells are separated by commas, semicolons, tabs or `|`.
///
/// The lines `name,email` and `Jo,jo@example.com` become `[{"name": "Jo", "email": "jo@example.com"}]`.
/// Format: RFC 4180, with what spreadsheets and exporters add to it
package struct CSV {
  /// The number of lines allowed above the header, such as a title, a date or Excel's `sep=`.
  private static let maxLeadingLines: Int = 20
  private static let maxHeaderSize: Int = 256 << 10
  /// The words that exports write in place of a missing number.
  private static let missingValueWords: Set<Bytes> = [
    "-", "?", "n/a", "na", "nan", "none", "null", "nil", "unknown", "pending",
  ]

  package let header: [Bytes]
  private let separator: UInt8
  /// The byte offset of the header line.
  private let start: Int

  /// Looks for a header among the first lines of `text`, and returns nil if there is none.
  ///
  /// A line is the header if `wantsColumn` accepts one of its cells as a column name, or if it has words
  /// where the rows below it have numbers.
  package init?(head text: Bytes, wantsColumn: (Bytes) -> Bool = { _ in true }) {
    var rest = text.slice(upTo: Self.maxHeaderSize)
    var lines = 0
    let size = rest.count
    // The most cells in any earlier line. A line with no more cells than that is probably a data row.
    var widest = 0
    while lines <= Self.maxLeadingLines, let end = rest.firstIndex(where: Self.endsLine) {
      guard Self.isLineBreak(rest[end]), !rest.hasPrefix("<") else { return nil }
      let line = rest.slice(upTo: end)
      let candidate = Self.header(in: line)
      if let (names, separator) = candidate,
        names.contains(where: { !Self.isAssignment($0) && wantsColumn($0) })
          || names.count > widest
            && Self.isHeaderByStructure(
              names, above: rest.slice(from: end + 1), separator: separator, quote: Self.quote(inHeader: line)
            )
      {
        header = names
        self.separator = separator
        start = size - rest.count
        return
      }
      widest = max(widest, candidate?.names.count ?? 0)
      lines += line.isEmpty ? 0 : 1
      rest = rest.slice(from: end + 1)
    }
    return nil
  }

  /// Returns whether a line is a header in any language, like `Name,Alter,PLZ` above `Jo,41,10115`. It needs
  /// at least three short names, and the next rows need as many cells, with some columns all numbers.
  ///
  /// The check is strict because a report prints column names, so a row mistaken for a header would
  /// leak data.
  private static func isHeaderByStructure(_ names: [Bytes], above rest: Bytes, separator: UInt8, quote: UInt8)
    -> Bool
  {
    func isNumber(_ cell: Bytes) -> Bool { cell.count(where: \.isDigit) * 2 > cell.count }
    func isName(_ cell: Bytes) -> Bool {
      (1...80).contains(cell.count) && cell.count(where: \.isDigit) <= 1 && !isNumber(cell)
        && !cell.holds("@")
    }
    guard names.count >= 3, names.allSatisfy(isName) else { return false }
    let below = rows(
      of: rest.slice(upTo: 4096), separator: separator, quote: quote, isLast: rest.count <= 4096
    ).rows
      .prefix(4)
    guard below.allSatisfy({ (names.count...names.count + 1).contains($0.count) }) else { return false }
    let numeric = names.indices.filter { column in below.allSatisfy { isNumber($0[column]) } }
    // The line is a data row if it has a word like `n/a` above numbers, the same word above two numeric
    // columns, or a cell that recurs lower in its column.
    return numeric.count * below.count >= 3
      && !numeric.contains { missingValueWords.contains(names[$0].lowered) }
      && Set(numeric.map { names[$0] }).count == numeric.count
      && !names.indices.contains { column in below.contains { $0[column] == names[column] } }
  }

  /// Returns the character that quotes cells: `'` if the header line starts with one, and otherwise `"`.
  private static func quote(inHeader line: Bytes) -> UInt8 { UInt8(ascii: line.hasPrefix("'") ? "'" : "\"") }

  private static func isLineBreak(_ byte: UInt8) -> Bool { byte.is("\n") || byte.is("\r") }

  /// Returns whether a byte is a line break, or a sign that the text is binary data or JSON.
  private static func endsLine(_ byte: UInt8) -> Bool {
    byte < 0x20 && byte != 0 && !byte.is("\t") || byte.is("{")
  }

  /// Returns whether a cell looks like `name: value` or `name=value`. Every cell of the log line
  /// `user: jo, password: x` does, while a real header has few, such as `Time (HH:mm)`.
  private static func isAssignment(_ cell: Bytes) -> Bool {
    cell.dropLast().contains { $0.is("=") || $0.is(":") }
  }

  /// Splits a line at the separator that gives the most cells. Returns nil if the line cannot be a header.
  private static func header(in line: Bytes) -> (names: [Bytes], separator: UInt8)? {
    let candidates = ",;\t|".utf8.compactMap { separator -> (names: [Bytes], separator: UInt8)? in
      guard line.find(byte: separator) != nil else { return nil }
      return rows(of: line, separator: separator, quote: quote(inHeader: line), isLast: true).rows.first.map {
        ($0, separator)
      }
    }
    guard var best = candidates.max(by: { $0.names.count < $1.names.count }) else { return nil }
    while best.names.last?.isEmpty == true { best.names.removeLast() }
    return best.names.count >= 2 && best.names.count(where: isAssignment) * 2 < best.names.count ? best : nil
  }

  /// Returns whether a row's cells line up with the header. A row may have extra empty cells, or lack fewer
  /// than half of its cells. Otherwise a cell could be reported under the wrong column.
  private func fits(_ row: [Bytes]) -> Bool {
    row.count * 2 > header.count && row.dropFirst(header.count).allSatisfy(\.isEmpty)
  }

  /// Visits the rows that line up with the header, in batches. Each row is a map from column name to cell.
  ///
  /// - Returns: Whether the visited rows cover the whole text, or nil if too few line up for it to be CSV.
  package func read(
    _ source: any ByteSource, windowSize: Int? = nil, _ visit: (DocumentPart) -> Void
  )
    throws(FormatError) -> Bool?
  {
    var window = try ReadingWindow(SourceWindow(source, offset: start, size: .max), size: windowSize)
    var count = 0
    var isRegular = start == 0
    let quote = Self.quote(inHeader: try source.read(at: start, upTo: 1))
    while true {
      let (all, end) = Self.rows(of: window.bytes, separator: separator, quote: quote, isLast: window.isLast)
      let rows = all.dropFirst(window.isFirst ? 1 : 0)
      var fitting = rows.filter(fits)
      if count == 0, !rows.isEmpty,
        fitting.isEmpty || fitting.count * 2 < rows.count(where: { $0.count > 1 })
          || fitting.count * 8 < rows.count
      {
        return nil
      }
      isRegular = isRegular && window.bytes.find(byte: 0) == nil && fitting.count == rows.count
      if window.isLast, let truncated = rows.last, truncated.count < header.count, !fits(truncated) {
        fitting.append(truncated)
      }
      let items = fitting.map { row in Value.map(zip(header, row).map { Value.Member($0, .text($1)) }) }
      if !items.isEmpty {
        let text = window.bytes.slice(upTo: end)
        visit(DocumentPart(path: [], value: .list(items), firstIndex: count, text: text))
      }
      count += rows.count
      guard !window.isLast else { return count == 0 ? nil : isRegular }
      try window.advance(to: end)
    }
  }

  /// Splits text into rows of cells, and returns the offset at which the last complete row ends. Unless
  /// `isLast` is set, an unfinished last row is left for the next call.
  private static func rows(of text: Bytes, separator: UInt8, quote: UInt8, isLast: Bool) -> (
    rows: [[Bytes]], end: Int
  ) {
    var rows: [[Bytes]] = []
    var row: [Bytes] = []
    var cell: [UInt8] = []
    var position = 0
    var end = 0
    var isQuoted = false
    while position < text.count + (isLast ? 1 : 0) {
      let byte = position < text.count ? text[position] : 0x0A
      if byte == quote, isQuoted, text.slice(from: position + 1).first == quote {
        cell.append(byte)
        position += 1
      } else if byte == quote, isQuoted || cell.allSatisfy(\.isSpace) {
        isQuoted.toggle()
      } else if (!isQuoted || position == text.count) && (byte == separator || isLineBreak(byte)) {
        row.append(Bytes(cell).trimmed)
        cell.removeAll(keepingCapacity: true)
        if byte != separator {
          if row != [Bytes()] { rows.append(row) }
          row = []
          end = position + 1
        }
      } else if byte != 0 {
        cell.append(byte)
      }
      position += 1
    }
    return (rows, end)
  }
}
