import ResidueModel

/// A tolerant JSON parser that keeps everything before a truncation, and accepts lone surrogates and invalid
/// UTF-8.
///
/// The truncated `{"a": 1, "b": "xy` gives `{"a": 1, "b": "xy"}`, with `isComplete` set to false.
/// Format: RFC 8259
package struct JSONDocument {
  private let bytes: Bytes
  private var position: Int = 0
  private var isBroken: Bool = false
  private var isTooDeep: Bool = false

  /// Parses all of `bytes`. Consecutive documents, as in JSON Lines, become a list. A run of more than 18
  /// digits, or one with a leading zero, is kept as text so that no digit is lost.
  package static func parse(_ bytes: Bytes) -> ParseResult {
    var reader = JSONDocument(bytes: bytes)
    var documents: [Value] = []
    while !reader.isBroken, reader.peek() != nil { documents.append(reader.value(depth: 0)) }
    if documents.isEmpty { reader.isBroken = true }
    return reader.result(of: documents.count == 1 ? documents[0] : .list(documents))
  }

  package struct ParseResult {
    package let value: Value
    /// The number of bytes consumed. Parsing stops at the first damage.
    package let length: Int
    package let isComplete: Bool
    package let isTooDeep: Bool
  }

  /// Parses only the first value in `bytes`. `depth` is the number of containers that already enclose it.
  package static func first(in bytes: Bytes, depth: Int = 0) -> ParseResult {
    var reader = JSONDocument(bytes: bytes)
    let value = reader.value(depth: depth)
    return reader.result(of: value)
  }

  private func result(of value: Value) -> ParseResult {
    ParseResult(value: value, length: position, isComplete: !isBroken, isTooDeep: isTooDeep)
  }

  @inline(__always)
  private mutating func peek() -> UInt8? {
    var next = position
    while next < bytes.count, bytes[next].isSpace { next &+= 1 }
    position = next
    return next < bytes.count ? bytes[next] : nil
  }

  @inline(__always)
  private mutating func consume(_ character: Unicode.Scalar) -> Bool {
    guard peek()?.is(character) == true else { return false }
    position += 1
    return true
  }

  private mutating func value(depth: Int) -> Value {
    isTooDeep = depth >= Limits.nesting
    guard !isTooDeep, let first = peek() else { return markBroken() }
    switch first {
    case "{": return object(depth: depth)
    case "[": return array(depth: depth)
    case "\"": return .text(string())
    default: return literal()
    }
  }

  private mutating func markBroken() -> Value {
    isBroken = true
    return .null
  }

  private mutating func object(depth: Int) -> Value {
    position += 1
    var members: [Value.Member] = []
    while !isBroken, !consume("}") {
      guard peek()?.is("\"") == true else {
        isBroken = true
        break
      }
      if members.isEmpty { members.reserveCapacity(8) }
      let key = string()
      members.append(Value.Member(key, consume(":") ? value(depth: depth + 1) : markBroken()))
      if !consume(","), peek()?.is("}") != true { isBroken = true }
    }
    return .map(members)
  }

  private mutating func array(depth: Int) -> Value {
    position += 1
    var items: [Value] = []
    while !isBroken, !consume("]") {
      items.append(value(depth: depth + 1))
      if !consume(","), peek()?.is("]") != true { isBroken = true }
    }
    return .list(items)
  }

  private mutating func string() -> Bytes {
    let start = position + 1
    var end = bytes.find(byte: UInt8(ascii: "\""), from: start)
    while let quote = end, bytes[quote - 1].is("\\"),
      bytes[start..<quote].reversed().prefix(while: { $0.is("\\") }).count % 2 == 1
    {
      end = bytes.find(byte: UInt8(ascii: "\""), from: quote + 1)
    }
    if end == nil { isBroken = true }
    position = min((end ?? bytes.count) + 1, bytes.count)
    return Escapes.backslashDecoded(bytes.slice(start..<(end ?? bytes.count)))
  }

  private mutating func literal() -> Value {
    let start = position
    var number: Int64 = 0
    var isWhole = true
    while position < bytes.count {
      let byte = bytes[position]
      guard byte.isAlphanumeric || byte.is("-") || byte.is("+") || byte.is(".") else { break }
      isWhole = isWhole && byte.isDigit
      number = number &* 10 &+ Int64(byte & 15)
      position += 1
    }
    let word = bytes.slice(start..<position)
    if isWhole, !word.isEmpty {
      return word.count > 18 || (word.count > 1 && word[0].is("0")) ? .text(word) : .integer(number)
    }
    if word == "null" { return .null }
    if word == "true" || word == "false" { return .bool(word.count == 4) }
    let text = word.string
    return Int64(text).map(Value.integer) ?? Double(text).map(Value.real) ?? markBroken()
  }

  /// Returns whether a file of any size has as many `}` as `{` outside strings. A truncated file does not.
  package static func hasBalancedBraces(_ source: any ByteSource) throws -> Bool {
    var depth = 0
    var isInString = false
    var isEscaped = false
    for offset in stride(from: 0, to: source.size, by: 1 << 20) {
      for byte in try source.read(at: offset, upTo: 1 << 20) {
        if byte.is("\""), !isEscaped { isInString.toggle() }
        if !isInString { depth += byte.is("{") ? 1 : byte.is("}") ? -1 : 0 }
        isEscaped = isInString && !isEscaped && byte.is("\\")
      }
    }
    return depth == 0
  }
}
