import ResidueModel

extension ByteReader {
  /// Reads one CBOR item. Its first byte has three bits of type, and five bits that hold either a small value
  /// or length, or the width of a larger one that follows.
  /// Format: RFC 8949
  mutating func cborItem() throws(FormatError) -> PackedDocument.Item {
    let first = try byte(for: "type")
    let type = first >> 5
    let size = first & 0x1F
    guard size < 28 else {
      switch (type, size) {
      case (2, 31), (3, 31): return .pieces(isText: type == 3)
      case (4, 31): return .list(count: nil)
      case (5, 31): return .map(count: nil)
      case (7, 31): return .end
      default: throw .invalid("type", offset: offset)
      }
    }
    let operand = size < 24 ? UInt64(size) : try unsigned(width: 1 << Int(size - 24))
    switch (type, size) {
    case (0, _): return .value(Value(unsigned: operand))
    case (1, _): return .value(.integer(~Int64(clamping: operand)))
    case (2, _): return .value(.data(try take(operand, for: "data")))
    case (3, _): return .value(.text(try take(operand, for: "text")))
    case (4, _): return .list(count: operand)
    case (5, _): return .map(count: operand)
    case (6, _): return .tag
    case (_, 20), (_, 21): return .value(.bool(size == 21))
    // A 16-bit float (25) is read as null, since it has too few digits to hold anything sensitive.
    case (_, 22), (_, 23), (_, 25): return .value(.null)
    case (_, 26): return .value(.real(Double(Float(bitPattern: UInt32(operand)))))
    case (_, 27): return .value(.real(Double(bitPattern: operand)))
    default: throw .invalid("simple value", offset: offset)
    }
  }
}
