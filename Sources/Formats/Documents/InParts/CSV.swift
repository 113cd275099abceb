import ResidueModel

/// Reads text whose columns are separated by commas, semicolons, tabs or bars, and named in a header.
/// Format: RFC 4180, with what spreadsheets and exporters add to it
package struct CSV {
  /// A title, a date or Excel's `sep=` may stand above the header.
  private static let mostLeadingLines: Int = 20
  private static let longestHeader: Int = 256 << 10
  private static let standIns: Set<Bytes> = [
    "-", "?", "n/a", "na", "nan", "none", "null", "nil", "unknown", "pending",
  ]

  package let header: [Bytes]
  private let separator: UInt8
  /// Where the header starts.
  private let start: Int

  /// Nil unless one of the first lines could be a header, and either has a column that is wanted or plainly is one.
  package init?(head text: Bytes, wantsColumn: (Bytes) -> Bool = { _ in true }) {
    var (rest, lines) = (text.slice(upTo: Self.longestHeader), 0)
    let size = rest.count
    // Below a line with as many cells, a line of words is one more row.
    var widest = 0
    while lines <= Self.mostLeadingLines, let end = rest.firstIndex(where: Self.endsLine) {
      guard Self.isLineBreak(rest[end]), !rest.hasPrefix("<") else { return nil }
      let line = rest.slice(upTo: end)
      let reading = Self.header(in: line)
      if let (names, separator) = reading,
        names.contains(where: { !Self.isAssignment($0) && wantsColumn($0) })
          || names.count > widest
            && Self.isPlainlyHeader(names, above: rest.slice(from: end + 1), separator: separator)
      {
        (header, self.separator, start) = (names, separator, size - rest.count)
        return
      }
      widest = max(widest, reading?.names.count ?? 0)
      lines += line.isEmpty ? 0 : 1
      rest = rest.slice(from: end + 1)
    }
    return nil
  }

  /// Whether a line is a header in any language: it has three short names or more, and the next rows have as many cells
  /// and numbers in the same columns. A row of data must not pass, since a report prints the names of columns.
  private static func isPlainlyHeader(_ names: [Bytes], above rest: Bytes, separator: UInt8) -> Bool {
    func isNumber(_ cell: Bytes) -> Bool { cell.count(where: \.isDigit) * 2 > cell.count }
    func isName(_ cell: Bytes) -> Bool {
      (1...80).contains(cell.count) && cell.count(where: \.isDigit) <= 1 && !isNumber(cell)
        && !cell.holds("@")
    }
    guard names.count >= 3, names.allSatisfy(isName) else { return false }
    let below = rows(of: rest.slice(upTo: 4096), separator: separator, isLast: rest.count <= 4096).rows
      .prefix(4)
    guard below.allSatisfy({ (names.count...names.count + 1).contains($0.count) }) else { return false }
    let numeric = names.indices.filter { column in below.allSatisfy { isNumber($0[column]) } }
    // A row of data may have `n/a` where the others have numbers, and often shares a cell with one of them.
    return numeric.count * below.count >= 3 && !numeric.contains { standIns.contains(names[$0].lowered) }
      && Set(numeric.map { names[$0] }).count == numeric.count
      && !names.indices.contains { column in below.contains { $0[column] == names[column] } }
  }

  private static func isLineBreak(_ byte: UInt8) -> Bool { byte.is("\n") || byte.is("\r") }

  /// A line break, or a sign that this is binary data or JSON.
  private static func endsLine(_ byte: UInt8) -> Bool {
    byte < 0x20 && byte != 0 && !byte.is("\t") || byte.is("{")
  }

  /// A log's `user: jo, password: x` is no header, but `Time (HH:mm)` may be in one.
  private static func isAssignment(_ cell: Bytes) -> Bool {
    cell.dropLast().contains { $0.is("=") || $0.is(":") }
  }

  private static func header(in line: Bytes) -> (names: [Bytes], separator: UInt8)? {
    let readings = ",;\t|".utf8.compactMap { separator -> (names: [Bytes], separator: UInt8)? in
      guard line.find(byte: separator) != nil else { return nil }
      return rows(of: line, separator: separator, isLast: true).rows.first.map { ($0, separator) }
    }
    guard var best = readings.max(by: { $0.names.count < $1.names.count }) else { return nil }
    while best.names.last?.isEmpty == true { best.names.removeLast() }
    return best.names.count >= 2 && best.names.count(where: isAssignment) * 2 < best.names.count ? best : nil
  }

  /// Writers add a last separator, or leave out empty last cells. In any other row, a cell could come under the wrong name.
  private func fits(_ row: [Bytes]) -> Bool {
    row.count * 2 > header.count && row.dropFirst(header.count).allSatisfy(\.isEmpty)
  }

  /// Visits the rows that fit the header, as lists of maps.
  ///
  /// - Returns: Whether all rows fit, or nil if so few do that this is no table.
  package func read(
    _ source: any ByteSource, windowSize: Int? = nil, _ visit: (DocumentPart) -> Void
  )
    throws(FormatError) -> Bool?
  {
    var window = try ReadingWindow(SourceWindow(source, offset: start, size: .max), size: windowSize)
    var (count, isRegular) = (0, start == 0)
    while true {
      let (all, end) = Self.rows(of: window.bytes, separator: separator, isLast: window.isLast)
      let rows = all.dropFirst(window.isFirst ? 1 : 0)
      var fitting = rows.filter(fits)
      if count == 0, !rows.isEmpty,
        fitting.isEmpty || fitting.count * 2 < rows.count(where: { $0.count > 1 })
          || fitting.count * 8 < rows.count
      {
        return nil
      }
      isRegular = isRegular && window.bytes.find(byte: 0) == nil && fitting.count == rows.count
      if window.isLast, let torn = rows.last, torn.count < header.count, !fits(torn) { fitting.append(torn) }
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

  /// `end` is where the last of the rows ends. Unless `isLast`, more text follows and may finish another.
  private static func rows(of text: Bytes, separator: UInt8, isLast: Bool) -> (rows: [[Bytes]], end: Int) {
    var rows: [[Bytes]] = []
    var row: [Bytes] = []
    var cell: [UInt8] = []
    var (position, end, isQuoted) = (0, 0, false)
    let quote = UInt8(ascii: text.hasPrefix("'") ? "'" : "\"")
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
          (row, end) = ([], position + 1)
        }
      } else if byte != 0 {
        cell.append(byte)
      }
      position += 1
    }
    return (rows, end)
  }
}
