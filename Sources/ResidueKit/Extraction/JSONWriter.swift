import ResidueEssentials
import ResidueModel

/// Writes values as JSON into a byte buffer.
struct JSONWriter {
  /// The dates that ISO 8601 can express, years 1 to 9999, in seconds since 2001.
  private static let writableDates: Range<Double> = -63_113_904_000..<252_423_993_600

  let isIndented: Bool
  var output: [UInt8] = []

  /// Writes JSON punctuation, such as brackets and commas, without escaping it.
  mutating func write(_ syntax: StaticString) { syntax.withUTF8Buffer { output += $0 } }

  mutating func write(_ value: Value, depth: Int = 0) {
    switch value {
    case .null, .stream: output += "null".utf8
    case .bool(let flag): output += String(flag).utf8
    case .integer(let number): output += String(number).utf8
    case .real(let number): output += (number.isFinite ? "\(number)" : "\"\(number)\"").utf8
    case .date(let seconds) where Self.writableDates.contains(seconds):
      write(text: Bytes(utf8: Date(timeIntervalSinceReferenceDate: seconds).formatted(.iso8601)))
    case .date(let seconds): write(.real(seconds), depth: depth)
    case .reference(let index): write(.object(["$ref": .integer(Int64(index))]), depth: depth)
    case .text(let text), .data(let text): write(text: text)
    case .list(let items): write(items, between: "[]", depth: depth) { $0.write($1, depth: depth + 1) }
    case .map(let members) where Self.hasDistinctKeys(members):
      write(members, between: "{}", depth: depth) { $0.write($1, depth: depth + 1) }
    case .map(let members):
      // Number repeated keys, as in `key (2)`, since most JSON parsers keep only the last one.
      var uses: [String: Int] = [:]
      write(members, between: "{}", depth: depth) { writer, member in
        let key = member.key.string
        uses[key, default: 0] += 1
        let name = uses[key] == 1 ? member.key : Bytes(utf8: "\(key) (\(uses[key, default: 0]))")
        writer.write(Value.Member(name, member.value), depth: depth + 1)
      }
    }
  }

  private mutating func write(_ member: Value.Member, depth: Int) {
    write(text: member.key)
    write(isIndented ? ": " : ":")
    write(member.value, depth: depth)
  }

  /// Returns true if the keys are certainly distinct. For speed, a large map or a non-ASCII key gives false.
  private static func hasDistinctKeys(_ members: [Value.Member]) -> Bool {
    members.count <= 32
      && members.indices.allSatisfy { index in
        members[index].key.allSatisfy { $0 < 0x80 }
          && !members[..<index].contains { $0.key == members[index].key }
      }
  }

  private mutating func write<Item>(
    _ items: [Item], between brackets: Bytes, depth: Int, each: (inout JSONWriter, Item) -> Void
  ) {
    output.append(brackets[0])
    for (index, item) in items.enumerated() {
      if index > 0 { output.append(UInt8(ascii: ",")) }
      startLine(depth: depth + 1)
      each(&self, item)
    }
    if !items.isEmpty { startLine(depth: depth) }
    output.append(brackets[1])
  }

  private mutating func startLine(depth: Int) {
    if isIndented { output += [0x0A] + repeatElement(0x20, count: 2 * min(depth, 24)) }
  }

  private mutating func write(text: Bytes) {
    output.append(UInt8(ascii: "\""))
    if text.allSatisfy({ $0 &- 0x20 < 0x5F && !$0.is("\"") && !$0.is("\\") }) {
      text.withBuffer { output += $0 }
    } else {
      for scalar in text.string.unicodeScalars { write(scalar) }
    }
    output.append(UInt8(ascii: "\""))
  }

  private mutating func write(_ scalar: Unicode.Scalar) {
    switch scalar {
    case "\"", "\\": output += [0x5C, UInt8(ascii: scalar)]
    case "\n": output += "\\n".utf8
    // Escape characters that would move a terminal's cursor, reorder its text or split a line of JSON Lines.
    case "\0"..<" ", "\u{7F}"..."\u{9F}", "\u{2028}"..."\u{202E}", "\u{2066}"..."\u{2069}":
      output += ("\\u" + String(0x10000 + scalar.value, radix: 16).dropFirst()).utf8
    default: UTF8.encode(scalar) { output.append($0) }
    }
  }
}
