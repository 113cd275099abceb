import ResidueModel

/// Reads `name=value` lists: form bodies, URL queries and Cookie headers.
package enum FormData {
  /// Parses a form body, or the query and fragment of a URL. Returns nil unless all of `text` is one of
  /// those.
  ///
  /// `https://a.com/?q=x%20y` gives the base `https://a.com/?` and the pair `q`, `x y`.
  package static func parse(_ text: Bytes) -> (base: Bytes, pairs: [Value.Member])? {
    guard let equals = text.find(byte: UInt8(ascii: "=")), equals > 0,
      !text.contains(where: { $0 <= 0x20 || $0.is("\"") })
    else { return nil }
    let start = text.slice(upTo: equals).firstIndex { $0.is("?") || $0.is("#") }.map { $0 + 1 } ?? 0
    let isName = text[start..<equals].allSatisfy { $0.isAlphanumeric || "_-.%[]&$".utf8.contains($0) }
    // Something other than `=` must follow the first `=`, or padded base64 would be taken for a form.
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

  /// Returns whether a value with `+` in it is base64, as opposed to words such as `New+York+City+Hall`. Some
  /// apps leave base64 unescaped, and decoding its `+` as a space would corrupt it.
  private static func isBase64(_ value: Bytes) -> Bool {
    guard value.count >= 16, value.holds("+"), value.allSatisfy(\.isBase64) else { return false }
    return !value.parts(separatedBy: "+").allSatisfy { part in
      part.allSatisfy(\.isDigit) || part.dropFirst().allSatisfy(\.isLower)
    }
  }

  /// Splits a Cookie or Set-Cookie header into names and values, including attributes such as `Path`. An item
  /// with no `=`, such as `Secure`, has an empty name.
  package static func cookies(in header: Bytes) -> [(name: Bytes, value: Bytes)] {
    header.parts(separatedBy: ";").flatMap(splitJoinedHeaders).map { split($0.trimmed) }
  }

  /// Separates two Set-Cookie headers that Foundation has joined with a comma, as in `Path=/, id=7`.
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
