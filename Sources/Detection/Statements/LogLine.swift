import ResidueModel

/// Picks the tokens of the log statement that printed a value.
///
/// For the address in `[main] login failed for jo@example.org pin=4821`, they are `login failed for pin 00000`: the
/// thread's name is left out, and each other value is one placeholder, whatever it holds.
package final class LogLine {
  /// Stands for a value. It has no letter, so it counts as an id.
  static let placeholder: String = "00000"
  private static let reach: Int = 4096
  private static let mostWords: (before: Int, after: Int) = (16, 4)
  private static let threads: [Bytes] = ["thread", "queue", "worker", "qos", "com.apple."]
  private static let threadNames: Set<Bytes> = [
    "main", "background", "bg", "default", "utility", "unnamed", "global",
  ]
  /// The value of such a key names the statement.
  private static let namingKeys: Set<Bytes> = [
    "event", "event_name", "eventName", "action", "msg", "message",
  ]

  private let canaries: CanarySet
  /// What follows `name=`. A URL's path and a collection are left to be read, since their words are the code's.
  private lazy var assignedValues: Pattern? = Pattern(
    #"(?<![=!<>])= ?+(?![=>/]|\w+://)(?:Optional\()?("(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|[^\s&,;"'(){}\[\]]++)"#
  )

  init(canaries: CanarySet) { self.canaries = canaries }

  /// `values` are the ranges of all that was found in `text`, in order and not overlapping.
  func tokens(around range: Range<Int>, in text: Bytes, hiding values: [Range<Int>] = []) -> [Bytes] {
    let lead = Self.fromStartOfStatement(text.slice(max(range.lowerBound - Self.reach, 0)..<range.lowerBound))
    let rest = text.slice(from: range.upperBound).slice(upTo: Self.reach)
    let start = range.lowerBound - lead.count
    let line = text.slice(start..<range.upperBound + (rest.find("\n") ?? rest.count))
    let found = values[values.partitionPoint { $0.upperBound <= start }...]
      .prefix { $0.lowerBound < start + line.count }
      .map { ($0.lowerBound - start..<$0.upperBound - start).clamped(to: line.indices) }
    let (before, after) = hiding(found, in: line, around: lead.count..<lead.count + range.count)
    let (head, collection) = Self.split(before)
    let first = Array(Self.tokens(in: head).suffix(Self.mostWords.before))
    guard let collection else {
      return first + Self.tokens(in: Self.split(after.slice(upTo: 240)).head).prefix(Self.mostWords.after)
    }
    // Its own key, or its own text, starts after the last comma or line break.
    let own = collection.slice(from: collection.lastIndex { ",\n{[".utf8.contains($0) } ?? 0)
    let all = Self.tokens(in: collection) + Self.tokens(in: after)
    let names = zip(all, all.dropFirst()).filter { Self.namingKeys.contains($0.0) }.map(\.1)
    return first + Self.tokens(in: own).suffix(Self.mostWords.before) + names
  }

  /// The text before and after `own`, with a placeholder for each found value, canary and assigned value.
  private func hiding(_ found: [Range<Int>], in line: Bytes, around own: Range<Int>) -> (Bytes, Bytes) {
    let typed =
      canaries.matches(inText: line, hasDigits: true, allowingShort: true)
      + canaries.loose.matches(in: line, allowingShort: true).hits
    let assigned = ((try? assignedValues?.ranges(in: line)) ?? []).filter {
      !Self.namingKeys.contains(Assignment.name(beforeValueAt: $0.lowerBound, in: line) ?? "")
    }
    var (before, parts, next): (Bytes, [Bytes], Int) = (Bytes(), [], 0)
    for range in (found + typed.map(\.range) + assigned + [own]).united {
      parts.append(line.slice(next..<range.lowerBound))
      next = range.upperBound
      if range.contains(own.lowerBound) {
        before = Bytes(joining: parts)
        parts = []
      } else {
        // A placeholder is a token of its own, even where the value was part of a word.
        parts.append(Bytes(utf8: "'\(Self.placeholder)'"))
      }
    }
    return (before, Bytes(joining: parts + [line.slice(from: next)]))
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

  package static func tokens(in text: Bytes) -> [Bytes] {
    text.split { $0.isSpace || "[](){}<>,;:=\"'/?&|".utf8.contains($0) }.filter { word in
      let isThread =
        text.has("[", at: word.startIndex - 1) && threads.contains { Bytes(word).lowered.find($0) != nil }
      return !isThread && word.contains { $0.isAlphanumeric || $0 >= 0x80 }
    }.map { Bytes($0) }
  }
}
