import ResidueModel

/// Parses vCard and iCalendar text, in which components are enclosed by `BEGIN` and `END` and each line is a
/// property.
///
/// The lines `BEGIN:VCARD`, `TEL;TYPE=cell:555` and `END:VCARD` become `[{"VCARD": {"TEL": "555"}}]`.
/// Format: RFC 6350, section 3, and RFC 5545, section 3.1
package enum ContentLines {
  private static let maxDepth: Int = 16

  /// Returns the outermost components, each as a map with its name as the only key. Returns nil if the text
  /// is neither vCard nor iCalendar.
  package static func parse(_ text: Bytes) -> Value? {
    guard text.hasPrefix("BEGIN:V") else { return nil }
    var open: [(name: Bytes, members: [Value.Member])] = [("", [])]
    func close() {
      guard open.count > 1, let done = open.popLast() else { return }
      open[open.count - 1].members.append(Value.Member(done.name, .map(done.members)))
    }
    for line in unfolded(text) {
      guard let colon = line.find(":") else { continue }
      // Strips the prefix and the parameters from the property's name: `item1.TEL;TYPE=cell` becomes `TEL`.
      let head = line.slice(upTo: min(colon, line.find(";") ?? colon))
      let name = head.slice(from: head.lastIndex(of: ".").map { $0 + 1 } ?? 0)
      let value = line.slice(from: colon + 1)
      switch name {
      case "BEGIN" where open.count < maxDepth: open.append((value, []))
      case "END": close()
      default: open[open.count - 1].members.append(Value.Member(name, .text(value)))
      }
    }
    while open.count > 1 { close() }
    return .list(open[0].members.map { .map([$0]) })
  }

  /// Splits the text into logical lines. A line that starts with white space continues the previous line.
  private static func unfolded(_ text: Bytes) -> [Bytes] {
    var lines: [[Bytes]] = []
    for part in text.split(whereSeparator: { $0.is("\r") || $0.is("\n") }) {
      let line = text.slice(part.indices)
      if line[0].isSpace, !lines.isEmpty {
        lines[lines.count - 1].append(line.slice(from: 1))
      } else {
        lines.append([line])
      }
    }
    return lines.map { Bytes(joining: $0) }
  }
}
