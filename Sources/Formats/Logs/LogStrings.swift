import ResidueModel

/// A `uuidtext` file, which holds a binary's path and the format strings that the unified log refers to.
package struct LogStrings {
  package let path: Bytes
  /// The blocks of format strings, each with its offset in the binary, sorted by that offset.
  private var ranges: [(offset: Int, strings: Bytes)] = []

  package init(_ file: Bytes) throws(FormatError) {
    let part: StaticString = "uuidtext file"
    var table = ByteReader(file)
    try table.expect(Bytes([0x99, 0x88, 0x77, 0x66]), for: part)
    _ = try table.take(8, for: part)
    let count = Int(try table.littleEndian(UInt32.self, for: part))
    var strings = try ByteReader(file, at: 16 + count * 8, for: part)
    for _ in 0..<count {
      let offset = Int(try table.littleEndian(UInt32.self, for: part))
      ranges.append((offset, try strings.take(table.littleEndian(UInt32.self, for: part), for: part)))
    }
    ranges.sort { $0.offset < $1.offset }
    path = strings.rest.untilNul
  }

  /// Returns the message's text, with its arguments substituted into its format string: `token: %{public}@`
  /// and `abc` give `token: abc`. Returns nil if this file does not have the format string.
  package func text(of message: LogMessage) -> Bytes? {
    let offset = message.formatOffset
    guard let range = ranges[..<ranges.partitionPoint(isBefore: { $0.offset <= offset })].last,
      offset - range.offset < range.strings.count
    else { return nil }
    var format = range.strings.slice(from: offset - range.offset).slice(upTo: 1024).untilNul
    var parts: [Bytes] = []
    var arguments = message.arguments[...]
    while let start = format.find("%") {
      // Skips an annotation such as `{public}`, whose letters would be mistaken for the conversion character.
      let afterBraces = format.has("{", at: start + 1) ? format.find("}", from: start) ?? start : start
      guard let end = format[(afterBraces + 1)...].firstIndex(where: "@%diouxXeEfFgGaAcCsSpPm".utf8.contains)
      else { break }
      parts += [format.slice(upTo: start), format[end].is("%") ? "%" : arguments.popFirst() ?? ""]
      format = format.slice(from: end + 1)
    }
    return Bytes(joining: parts + [format])
  }
}
