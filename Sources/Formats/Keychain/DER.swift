import ResidueModel

/// Parses the DER-encoded property lists of the Security framework, in which a dictionary is a SET of pairs.
/// Format: ITU-T X.690
package enum DER {
  private static let maxDepth: Int = 16
  private static let part: StaticString = "Keychain attribute"

  /// Parses the first value in `bytes`, ignoring anything after it, such as padding.
  package static func value(of bytes: Bytes) throws(FormatError) -> Value {
    var reader = ByteReader(bytes)
    return try next(in: &reader, depth: 0)
  }

  /// Consumes one element: a tag, a length of up to four bytes, and a body of that length.
  static func element(in reader: inout ByteReader) throws(FormatError) -> (tag: UInt8, body: Bytes) {
    let tag = try reader.byte(for: part)
    let size = try reader.byte(for: part)
    guard size <= 0x84 else { throw .invalid(part, offset: reader.offset) }
    return (
      tag, try reader.take(size < 0x80 ? UInt64(size) : reader.unsigned(width: Int(size & 7)), for: part)
    )
  }

  private static func next(in reader: inout ByteReader, depth: Int) throws(FormatError) -> Value {
    let (tag, body) = try element(in: &reader)
    guard depth < maxDepth else { throw .invalid(part, offset: reader.offset) }
    switch tag {
    case 0x01: return .bool(!body.isAllZero)
    case 0x02: return .integer(body.reduce(0) { $0 << 8 | Int64($1) })
    case 0x0C, 0x18: return .text(body)
    case 0x30, 0x31:
      var inner = ByteReader(body)
      var items = [Value]()
      while !inner.isAtEnd { items.append(try next(in: &inner, depth: depth + 1)) }
      guard tag == 0x31 else { return .list(items) }
      return .map(items.compactMap { pair in pair[0]?.bytes.map { Value.Member($0, pair[1] ?? .null) } })
    default: return .data(body)
    }
  }
}
