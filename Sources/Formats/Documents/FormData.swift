import ResidueModel

/// Reads `name=value` lists: form bodies, URL queries and Cookie headers.
package enum FormData {
  /// The decoded pairs of a form body or a URL's query and fragment, and what stands before them.
  /// Nil unless all of `text` is one of these.
  package static func parse(_ text: Bytes) -> (base: Bytes, pairs: [Value.Member])? {
    guard let equals = text.find(byte: UInt8(ascii: "=")), equals > 0,
      !text.contains(where: { $0 <= 0x20 || $0.is("\"") })
    else { return nil }
    let start = text.slice(upTo: equals).firstIndex { $0.is("?") || $0.is("#") }.map { $0 + 1 } ?? 0
    let isName = text[start..<equals].allSatisfy { $0.isAlphanumeric || "_-.%[]&$".utf8.contains($0) }
    // Base64 ends with `=` too.
    guard isName, text[equals...].contains(where: { !$0.is("=") }) else { return nil }
    let query = text.slice(from: start)
    let sections = start > 0 ? query.parts(separatedBy: "#") : [query]
    let pairs = sections.flatMap { $0.parts(separatedBy: "&") }.map { pair in
      let (name, value) = split(pair)
      return Value.Member(
        Escapes.percentDecoded(name, plusIsSpace: true),
        .data(Escapes.percentDecoded(value, plusIsSpace: !isBase64(value))))
    }
    return (text.slice(upTo: start), pairs)
  }

  /// A writer that leaves `+` unescaped in base64 does not mean a space by it. Between words it is one.
  private static func isBase64(_ value: Bytes) -> Bool {
    guard value.count >= 16, value.holds("+"), value.allSatisfy(\.isBase64) else { return false }
    return !value.parts(separatedBy: "+").allSatisfy { part in
      part.allSatisfy(\.isDigit) || part.dropFirst().allSatisfy(\.isLower)
    }
  }

  /// The cookies of a Cookie or Set-Cookie header. Attributes such as `Path` come along.
  package static func cookies(in header: Bytes) -> [(name: Bytes, value: Bytes)] {
    header.parts(separatedBy: ";").flatMap(splitJoinedHeaders).map { split($0.trimmed) }
  }

  /// Foundation joins repeated Set-Cookie headers with a comma and a space.
  private static func splitJoinedHeaders(_ text: Bytes) -> [Bytes] {
    guard let comma = text.lastIndex(of: 0x2C), text.has(", ", at: comma), text[comma...].contains(0x3D)
    else { return [text] }
    return [text.slice(upTo: comma), text.slice(from: comma + 2)]
  }

  private static func split(_ pair: Bytes) -> (name: Bytes, value: Bytes) {
    guard let equals = pair.find(byte: UInt8(ascii: "=")) else { return (Bytes(), pair) }
    return (pair.slice(upTo: equals), pair.slice(from: equals + 1))
  }
}
