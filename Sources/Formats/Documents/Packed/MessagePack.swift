import ResidueModel

extension ByteReader {
  /// Reads one MessagePack item: a scalar value, or the header of a list or map.
  /// Format: https://github.com/msgpack/msgpack, `spec.md`
  mutating func messagePackItem() throws(FormatError) -> PackedDocument.Item {
    let type = try byte(for: "type")
    /// Returns the width in bytes of the number that follows. It doubles with each type code after `first`:
    /// 0xCC has one byte, 0xCD two and 0xCE four.
    func width(after first: UInt8, from smallest: Int = 1) -> Int { smallest << Int(type - first) }
    switch type {
    case 0x00...0x7F, 0xE0...0xFF: return .value(.integer(Int64(Int8(bitPattern: type))))
    case 0x80...0x8F: return .map(count: UInt64(type & 0x0F))
    case 0x90...0x9F: return .list(count: UInt64(type & 0x0F))
    case 0xA0...0xBF: return .value(.text(try take(type & 0x1F, for: "text")))
    case 0xC0: return .value(.null)
    case 0xC2, 0xC3: return .value(.bool(type == 0xC3))
    case 0xC4...0xC6: return .value(.data(try take(unsigned(width: width(after: 0xC4)), for: "data")))
    case 0xC7...0xC9: return try messagePackExtension(size: unsigned(width: width(after: 0xC7)))
    case 0xCA: return .value(.real(Double(Float(bitPattern: try bigEndian(UInt32.self, for: "number")))))
    case 0xCB: return .value(.real(Double(bitPattern: try unsigned(width: 8))))
    case 0xCC...0xCF: return .value(Value(unsigned: try unsigned(width: width(after: 0xCC))))
    case 0xD0...0xD3:
      let unused = 64 - width(after: 0xD0) * 8
      return .value(.integer(Int64(bitPattern: try unsigned(width: width(after: 0xD0)) << unused) >> unused))
    case 0xD4...0xD8: return try messagePackExtension(size: UInt64(width(after: 0xD4)))
    case 0xD9...0xDB: return .value(.text(try take(unsigned(width: width(after: 0xD9)), for: "text")))
    case 0xDC, 0xDD: return .list(count: try unsigned(width: width(after: 0xDC, from: 2)))
    case 0xDE, 0xDF: return .map(count: try unsigned(width: width(after: 0xDE, from: 2)))
    default: throw .invalid("type", offset: offset)
    }
  }

  private mutating func messagePackExtension(size: UInt64) throws(FormatError) -> PackedDocument.Item {
    _ = try byte(for: "extension type")
    return .value(.data(try take(size, for: "extension")))
  }
}
