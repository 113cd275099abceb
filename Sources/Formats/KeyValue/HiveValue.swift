import ResidueEssentials
import ResidueModel

/// Decodes Hive's encoding of Dart values, in which a type byte precedes each value.
enum HiveValue {
  /// Reads a key, which is a number or a short string, and returns it as text.
  static func key(from reader: inout ByteReader) throws(FormatError) -> Bytes {
    switch try reader.byte(for: "Hive key") {
    case 0: return Bytes(utf8: String(try reader.littleEndian(UInt32.self, for: "Hive key")))
    case 1: return try reader.take(reader.byte(for: "Hive key"), for: "Hive key")
    default: throw .because("unknown type of Hive key")
    }
  }

  /// Decodes a stored value. Returns nil unless every byte is understood.
  static func decode(_ stored: Bytes) -> Value? {
    var reader = ByteReader(stored)
    guard let value = try? next(from: &reader, depth: 0), reader.isAtEnd else { return nil }
    return value
  }

  /// Returns the raw bytes, and any length-prefixed strings among them. This is the fallback for values
  /// written by an app's custom type adapter.
  static func salvage(_ stored: Bytes) -> Value {
    var values: [Value] = [.data(stored)]
    var offset = 0
    while offset < stored.count - 4 {
      guard let length = try? stored.littleEndian(UInt32.self, at: offset, for: "string"), length > 0,
        let text = try? stored.slice(at: offset + 4, count: length, for: "string"),
        text.allSatisfy({ $0 >= 0x20 || $0.isSpace })
      else {
        offset += 1
        continue
      }
      values.append(.text(text))
      offset += 4 + text.count
    }
    return .list(values)
  }

  private static func next(from reader: inout ByteReader, depth: Int) throws -> Value {
    guard depth < Limits.nesting / 4 else { throw FormatError.limit("nesting depth") }
    let type = try reader.byte(for: "Hive value")
    switch type {
    case 0: return .null
    case 1, 2, 20: return try reader.scriptNumber()
    case 3: return try bool(from: &reader)
    case 4: return .text(try lengthPrefixed(from: &reader))
    case 5: return .data(try lengthPrefixed(from: &reader))
    case 6, 7, 13, 14: return .list(try countPrefixed(from: &reader) { try $0.scriptNumber() })
    case 8: return .list(try countPrefixed(from: &reader, bool))
    case 9, 15: return .list(try countPrefixed(from: &reader) { .text(try lengthPrefixed(from: &$0)) })
    case 10, 19: return .list(try countPrefixed(from: &reader) { try next(from: &$0, depth: depth + 1) })
    case 11: return try map(from: &reader, depth: depth + 1)
    case 12:
      let count = try reader.littleEndian(UInt32.self, for: "Hive list")
      let box = try reader.take(reader.byte(for: "Hive list"), for: "Hive list")
      return .list(try [.text(box)] + repeated(count, from: &reader) { .text(try key(from: &$0)) })
    case 16, 18:
      let date = try reader.scriptDate()
      if type == 18 { _ = try bool(from: &reader) }
      return date
    case 17: return .text(try reader.take(reader.byte(for: "Hive number"), for: "Hive number"))
    case 21, 32...:
      if type == 21 { _ = try reader.take(2, for: "Hive type") }
      return try object(from: &reader, depth: depth + 1)
    default: throw FormatError.invalid("Hive value", offset: reader.offset)
    }
  }

  /// Reads an object written by a generated adapter: a field count, and then numbered fields.
  ///
  /// An enum is a single byte that looks like a field count, so the parent's next fields are read as the
  /// enum's own. Their values are still kept, only nested one level too deep.
  private static func object(from reader: inout ByteReader, depth: Int) throws -> Value {
    var fields: [Value] = []
    for _ in 0..<(try reader.byte(for: "Hive object")) where !reader.isAtEnd {
      _ = try reader.byte(for: "Hive field")
      fields.append(try next(from: &reader, depth: depth))
    }
    return .list(fields)
  }

  private static func map(from reader: inout ByteReader, depth: Int) throws -> Value {
    let pairs = try countPrefixed(from: &reader) {
      (try next(from: &$0, depth: depth), try next(from: &$0, depth: depth))
    }
    return .map(
      pairs.map { key, value in
        let name = key.bytes ?? key.int.map { Bytes(utf8: String($0)) }
        return Value.Member(name ?? "", name == nil ? .list([key, value]) : value)
      })
  }

  private static func bool(from reader: inout ByteReader) throws -> Value {
    .bool(try reader.byte(for: "Hive value") != 0)
  }

  private static func lengthPrefixed(from reader: inout ByteReader) throws -> Bytes {
    try reader.take(reader.littleEndian(UInt32.self, for: "Hive string"), for: "Hive string")
  }

  private static func countPrefixed<Item>(
    from reader: inout ByteReader, _ item: (inout ByteReader) throws -> Item
  )
    throws -> [Item]
  {
    try repeated(reader.littleEndian(UInt32.self, for: "Hive list"), from: &reader, item)
  }

  /// Reads `count` items. No capacity is reserved, so that a forged count cannot exhaust memory.
  private static func repeated<Item>(
    _ count: UInt32, from reader: inout ByteReader, _ item: (inout ByteReader) throws -> Item
  ) throws -> [Item] {
    var items: [Item] = []
    for _ in 0..<count { items.append(try item(&reader)) }
    return items
  }
}
