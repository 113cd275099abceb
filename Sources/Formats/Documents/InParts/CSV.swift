import ResidueModel

/// Reads comma-, semicolon- or tab-separated text whose first line names the columns.
/// Format: RFC 4180
package struct CSV {
  package let header: [Bytes]
  private let separator: UInt8

  /// Nil unless the first line could be a header.
  package init?(head text: Bytes) {
    guard let end = text.slice(upTo: 2048).find(byte: UInt8(ascii: "\n")) else { return nil }
    let line = text.slice(upTo: end)
    guard !line.contains(where: { $0.is("=") || $0.is(":") || $0.is("{") }),
      let separator = ",;\t".utf8.first(where: { line.find(byte: $0) != nil }),
      let names = Self.rows(of: line, separator: separator, isLast: true).rows.first
    else { return nil }
    header = names
    self.separator = separator
  }

  /// Visits the rows that fit the header, as lists of maps.
  ///
  /// - Returns: Whether all rows fit, or nil if so few do that this is no table.
  package func read(
    _ source: any ByteSource, windowSize: Int? = nil, _ visit: (DocumentPart) -> Void
  )
    throws(FormatError) -> Bool?
  {
    var window = try ReadingWindow(source, size: windowSize)
    var (count, isRegular) = (0, true)
    while true {
      let (all, end) = Self.rows(of: window.bytes, separator: separator, isLast: window.isLast)
      let rows = all.dropFirst(window.isFirst ? 1 : 0)
      // In any other row, a cell could come under the wrong name.
      var fitting = rows.filter { $0.count == header.count }
      if count == 0, !rows.isEmpty, fitting.count * 2 < rows.count { return nil }
      isRegular = isRegular && fitting.count == rows.count
      if window.isLast, let torn = rows.last, torn.count < header.count { fitting.append(torn) }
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
    while position < text.count + (isLast ? 1 : 0) {
      let byte = position < text.count ? text[position] : 0x0A
      if byte.is("\""), isQuoted, text.has("\"", at: position + 1) {
        cell.append(byte)
        position += 1
      } else if byte.is("\""), isQuoted || cell.isEmpty {
        isQuoted.toggle()
      } else if (!isQuoted || position == text.count) && (byte == separator || byte == 0x0A) {
        row.append(Bytes(cell).trimmed)
        cell.removeAll(keepingCapacity: true)
        if byte == 0x0A {
          if row != [Bytes()] { rows.append(row) }
          (row, end) = ([], position + 1)
        }
      } else {
        cell.append(byte)
      }
      position += 1
    }
    return (rows, end)
  }
}
