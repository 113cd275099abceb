import ResidueModel

/// vCard and iCalendar: components between `BEGIN` and `END`, with one property on each line.
/// Format: RFC 6350, section 3, and RFC 5545, section 3.1
package enum ContentLines {
  private static let deepest: Int = 16

  /// A list of the outermost components, each under its name. Nil if the text is not this.
  package static func parse(_ text: Bytes) -> Value? {
    guard text.hasPrefix("BEGIN:V") else { return nil }
    var open: [(name: Bytes, members: [Value.Member])] = [("", [])]
    func close() {
      guard open.count > 1, let done = open.popLast() else { return }
      open[open.count - 1].members.append(Value.Member(done.name, .map(done.members)))
    }
    for line in unfolded(text) {
      guard let colon = line.find(":") else { continue }
      // A group stands before the name, and parameters after it.
      let head = line.slice(upTo: min(colon, line.find(";") ?? colon))
      let (name, value) = (
        head.slice(from: head.lastIndex(of: ".").map { $0 + 1 } ?? 0), line.slice(from: colon + 1)
      )
      switch name {
      case "BEGIN" where open.count < deepest: open.append((value, []))
      case "END": close()
      default: open[open.count - 1].members.append(Value.Member(name, .text(value)))
      }
    }
    while open.count > 1 { close() }
    return .list(open[0].members.map { .map([$0]) })
  }

  /// A line that starts with a blank goes on with the one before it.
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
