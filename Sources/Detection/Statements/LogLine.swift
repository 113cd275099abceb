import ResidueModel

/// Picks the words of the statement that printed a value: without its thread, and without the rest of a collection.
struct LogLine {
  private static let reach: Int = 4096
  private static let mostWords: (before: Int, after: Int) = (16, 4)
  private static let threads: [Bytes] = ["thread", "queue", "worker", "qos", "com.apple."]
  private static let threadNames: Set<Bytes> = [
    "main", "background", "bg", "default", "utility", "unnamed", "global",
  ]
  /// In a printed collection, the value of such a key names the statement.
  private static let namingKeys: Set<Bytes> = [
    "event", "event_name", "eventName", "action", "msg", "message",
  ]

  let canaries: CanarySet

  func words(around range: Range<Int>, in text: Bytes) -> StatementWords {
    let before = Self.fromStartOfStatement(
      text.slice(max(range.lowerBound - Self.reach, 0)..<range.lowerBound))
    let rest = text.slice(from: range.upperBound).slice(upTo: Self.reach)
    let after = rest.slice(upTo: rest.find("\n") ?? rest.count)
    let (head, collection) = Self.split(before)
    let lead = Array(tokens(in: head).suffix(Self.mostWords.before))
    guard let collection else {
      let tail = Self.split(after.slice(upTo: 240)).head
      return StatementWords(lead + Array(tokens(in: tail).prefix(Self.mostWords.after)))
    }
    // Its own key, or its own text, starts after the last comma or line break.
    let start = collection.lastIndex { ",\n{[".utf8.contains($0) } ?? 0
    let all = tokens(in: collection) + tokens(in: after)
    let names = zip(all, all.dropFirst()).filter { Self.namingKeys.contains($0.0) }.map(\.1)
    return StatementWords(
      lead + tokens(in: collection.slice(from: start)).suffix(Self.mostWords.before) + names)
  }

  /// A statement's further lines are indented, or start with a bracket that is no tag.
  private static func fromStartOfStatement(_ text: Bytes) -> Bytes {
    var start = text.lastIndex(of: "\n").map { $0 + 1 } ?? 0
    while start > 0,
      start == text.count || " \t{}()]\"\n".utf8.contains(text[start]) || text.has("[\n", at: start)
    {
      // Each line of a log in JSON is a statement of its own.
      guard start < text.count, !text.has("{\"", at: start) else { break }
      start = text.slice(upTo: start - 1).lastIndex(of: "\n").map { $0 + 1 } ?? 0
    }
    return text.slice(from: start)
  }

  /// The first line's text outside collections, and the collection or the further lines in which the text ends.
  private static func split(_ text: Bytes) -> (head: Bytes, collection: Bytes?) {
    var (parts, start, depth): ([Bytes], Int, Int) = ([], 0, 0)
    for (index, byte) in text.enumerated() {
      if byte.is("\n"), depth == 0 {
        return (Bytes(joining: parts + [text.slice(start..<index)]), text.slice(from: index))
      }
      if byte.is("[") || byte.is("{") {
        if depth == 0 { (parts, start) = (parts + [text.slice(start..<index)], index) }
        depth += 1
      } else if depth > 0, byte.is("]") || byte.is("}") {
        depth -= 1
        guard depth == 0 else { continue }
        let group = text.slice(start..<index + 1)
        if !group.contains(where: ",:=\"".utf8.contains),
          !threadNames.contains(Bytes(group.filter(\.isLetter).map(\.lowered)))
        {
          parts.append(group)
        }
        start = index + 1
      }
    }
    return depth > 0
      ? (Bytes(joining: parts), text.slice(from: start))
      : (Bytes(joining: parts + [text.slice(from: start)]), nil)
  }

  static func isSeparator(_ byte: UInt8) -> Bool { byte.isSpace || "[](){}<>,;:=\"'/?&|".utf8.contains(byte) }

  private func tokens(in text: Bytes) -> [Bytes] {
    // Other canaries change with each run too.
    let typed =
      canaries.matches(inText: text, hasDigits: true, allowingShort: true).map(\.range)
      + canaries.loose.matches(in: text, allowingShort: true).hits.map(\.range)
    return text.split(whereSeparator: Self.isSeparator).compactMap { word in
      let lowered = Bytes(word.map(\.lowered))
      let isThread =
        text.has("[", at: word.startIndex - 1) && Self.threads.contains { lowered.find($0) != nil }
      guard !isThread, word.contains(where: { $0.isAlphanumeric || $0 >= 0x80 }),
        !typed.prefix(64).contains(where: { $0.overlaps(word.indices) })
      else { return nil }
      // What is assigned to a name varies, whatever it looks like.
      return text.has("=", at: word.startIndex - 1)
        && !Self.namingKeys.contains(Assignment.name(beforeValueAt: word.startIndex, in: text) ?? "")
        ? "00000" : Bytes(word)
    }
  }
}
