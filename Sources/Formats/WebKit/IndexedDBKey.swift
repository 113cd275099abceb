import ResidueModel

/// Decodes the key of a record in WebKit's IndexedDB: a number, date, string, binary value or array of keys.
/// Format: https://github.com/WebKit/WebKit, `IDBSerialization.cpp`
package enum IndexedDBKey {
  package static func parse(_ bytes: Bytes) throws(FormatError) -> Value {
    var reader = ByteReader(bytes)
    guard try reader.byte(for: "IndexedDB key version") == 0 else {
      throw .invalid("IndexedDB key version", offset: 0)
    }
    let key = try key(&reader, depth: 0)
    guard reader.isAtEnd else { throw .invalid("IndexedDB key", offset: reader.offset) }
    return key
  }

  private static func key(_ reader: inout ByteReader, depth: Int) throws(FormatError) -> Value {
    guard depth < Limits.nesting else { throw .limit("nesting depth") }
    switch try reader.byte(for: "IndexedDB key type") {
    case 0x00, 0xFF: return .null
    case 0x20: return try reader.scriptNumber()
    case 0x40: return try reader.scriptDate()
    case 0x60:
      let length = try reader.littleEndian(UInt32.self, for: "IndexedDB key length")
      return .text(try reader.webKitText(length: length, isLatin1: false))
    case 0x80:
      let length = try reader.littleEndian(UInt64.self, for: "IndexedDB key length")
      return .data(try reader.take(length, for: "IndexedDB key"))
    case 0xA0:
      var items: [Value] = []
      for _ in 0..<(try reader.littleEndian(UInt64.self, for: "IndexedDB key length")) {
        items.append(try key(&reader, depth: depth + 1))
      }
      return .list(items)
    default: throw .invalid("IndexedDB key type", offset: reader.offset - 1)
    }
  }
}
