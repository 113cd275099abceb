import ResidueModel

/// Reads comma-, semicolon- or tab-separated text whose first line names the columns.
package enum CSV {
  /// The header's names, if the first line could be one.
  package static func header(of text: Bytes) -> (names: [Bytes], separator: UInt8)? {
    guard let end = text.slice(upTo: 2048).find(byte: UInt8(ascii: "\n")) else { return nil }
    let line = text.slice(upTo: end)
    guard !line.contains(where: { $0.is("=") || $0.is(":") || $0.is("{") }),
      let separator = ",;\t".utf8.first(where: { line.find(byte: $0) != nil })
    else { return nil }
    return rows(of: line, separator: separator).first.map { ($0, separator) }
  }

  package static func rows(of text: Bytes, separator: UInt8) -> [[Bytes]] {
    var rows: [[Bytes]] = []
    var row: [Bytes] = []
    var cell: [UInt8] = []
    var (position, isQuoted) = (0, false)
    while position <= text.count {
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
          row = []
        }
      } else {
        cell.append(byte)
      }
      position += 1
    }
    return rows
  }
}
