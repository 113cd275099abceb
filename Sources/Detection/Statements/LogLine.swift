import ResidueModel

/// Extracts the tokens that identify the log statement which printed a value.
///
/// For the address in `[main] login failed for jo@example.org pin=4821`, the tokens are
/// `login failed for pin 00000`. The address and the thread's name are left out, and any other value becomes
/// `00000`.
package final class LogLine {
  /// The token that replaces a value. It has no letters, so ``StatementWords`` counts it as an id.
  static let placeholder: String = "00000"
  /// The most bytes that are examined on each side of a value.
  private static let reach: Int = 4096
  private static let mostWords: (before: Int, after: Int) = (16, 4)
  private static let threads: [Bytes] = ["thread", "queue", "worker", "qos", "com.apple."]
  private static let threadNames: Set<Bytes> = [
    "main", "background", "bg", "default", "utility", "unnamed", "global",
  ]
  /// The keys whose values identify the statement, as in `event=login`, and so are kept as tokens.
  private static let namingKeys: Set<Bytes> = [
    "event", "event_name", "eventName", "action", "msg", "message",
  ]

  private let canaries: CanarySet
  /// Matches the value in `name=value`. URLs and collections are not matched, because their words come from
  /// the app's code and help to identify the statement.
  private lazy var assignedValues: CompiledRegex? = CompiledRegex(
    #"(?<![=!<>])= ?+(?![=>/]|\w+://)(?:Optional\()?("(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|[^\s&,;"'(){}\[\]]++)"#
  )

  init(canaries: CanarySet) { self.canaries = canaries }

  /// Returns the tokens of the statement that printed the value at `range`. `values` are the ranges of all
  /// the values found in `text`, sorted and not overlapping.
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
    // The value is inside a printed dictionary or array. Only its own entry is used, which starts at the last
    // comma, line break or opening bracket.
    let own = collection.slice(from: collection.lastIndex { ",\n{[".utf8.contains($0) } ?? 0)
    let all = Self.tokens(in: collection) + Self.tokens(in: after)
    let names = zip(all, all.dropFirst()).filter { Self.namingKeys.contains($0.0) }.map(\.1)
    return first + Self.tokens(in: own).suffix(Self.mostWords.before) + names
  }

  /// Returns the text of `line` before and after the range `own`, with a placeholder for each found value,
  /// canary and assigned value.
  private func hiding(_ found: [Range<Int>], in line: Bytes, around own: Range<Int>) -> (Bytes, Bytes) {
    let typed =
      canaries.hits(inText: line, hasDigits: true, allowingShort: true)
      + canaries.loose.hits(in: line, allowingShort: true).hits
    let assigned = ((try? assignedValues?.ranges(in: line)) ?? []).filter {
      !Self.namingKeys.contains(Assignment.name(beforeValueAt: $0.lowerBound, in: line) ?? "")
    }
    var before = Bytes()
    var parts: [Bytes] = []
    var next = 0
    for range in (found + typed.map(\.range) + assigned + [own]).merged {
      parts.append(line.slice(next..<range.lowerBound))
      next = range.upperBound
      if range.contains(own.lowerBound) {
        before = Bytes(joining: parts)
        parts = []
      } else {
        // The quotes make the placeholder a separate token, even if the value was part of a word.
        parts.append(Bytes(utf8: "'\(Self.placeholder)'"))
      }
    }
    return (before, Bytes(joining: parts + [line.slice(from: next)]))
  }

  /// Returns the last log statement in `text`, which may span several lines. A line continues the previous
  /// one if it is indented, or starts with a quote or with a bracket that does not open a tag like `[INFO]`.
  private static func fromStartOfStatement(_ text: Bytes) -> Bytes {
    var start = text.lastIndex(of: "\n").map { $0 + 1 } ?? 0
    while start > 0,
      start == text.count || " \t{}()]\"\n".utf8.contains(text[start]) || text.has("[\n", at: start)
    {
      // In a JSON Lines log, each line is a separate statement.
      guard start < text.count, !text.has("{\"", at: start) else { break }
      start = text.slice(upTo: start - 1).lastIndex(of: "\n").map { $0 + 1 } ?? 0
    }
    return text.slice(from: start)
  }

  /// Splits a statement's text. For `[main] sent {"id": 1} to {"user": `, `head` has the words `sent` and
  /// `to`, and `collection` is the unclosed `{"user": `. Any lines after the first also count as
  /// `collection`.
  private static func split(_ text: Bytes) -> (head: Bytes, collection: Bytes?) {
    var parts: [Bytes] = []
    var start = 0
    var depth = 0
    for (index, byte) in text.enumerated() {
      if byte.is("\n"), depth == 0 {
        return (Bytes(joining: parts + [text.slice(start..<index)]), text.slice(from: index))
      }
      if byte.is("[") || byte.is("{") {
        if depth == 0 {
          parts.append(text.slice(start..<index))
          start = index
        }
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
