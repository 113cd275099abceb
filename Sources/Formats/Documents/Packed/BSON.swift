import ResidueModel

/// Parses BSON. A document starts with its size, and each element has a type, a name and a value.
/// Format: https://bsonspec.org/spec.html
package struct BSON {
  private static let part: StaticString = "BSON element"

  package private(set) var value: Value = .null
  /// The error that stopped parsing early, if any.
  package private(set) var damage: FormatError?

  private var elements: Int = 0

  /// Returns whether `head` starts with a plausible document size, element type and element name. Cheap
  /// enough to run on every binary value.
  package static func mayStart(_ head: Bytes) -> Bool {
    guard head.count >= 12, head[3] <= 1, (1...0x13).contains(head[4]),
      head[5].isAlphanumeric || head[5].is("_") || head[5].is("$")
    else { return false }
    return head.slice(from: 5).slice(upTo: 128).untilNul.allSatisfy { $0 >= 0x20 }
  }

  /// Parses one or more documents, and returns nil if the bytes are not BSON. Since BSON has no signature,
  /// damaged bytes are accepted only if two elements were read before the damage.
  package init?(_ bytes: Bytes) {
    var reader = ByteReader(bytes)
    var documents: [Value] = []
    while damage == nil, !reader.rest.isAllZero { documents.append(.map(members(&reader, depth: 0))) }
    guard elements >= (damage == nil ? 1 : 2) else { return nil }
    value = documents.count == 1 ? documents[0] : .list(documents)
  }

  private mutating func members(_ reader: inout ByteReader, depth: Int) -> [Value.Member] {
    var members: [Value.Member] = []
    do throws(FormatError) {
      guard depth < Limits.nesting else { throw .limit("nesting depth") }
      let end = try reader.offset + Int(reader.littleEndian(UInt32.self, for: Self.part))
      while damage == nil, case let type = try reader.byte(for: Self.part), type != 0 {
        guard elements < Limits.values else { throw .limit("values in one document") }
        let name = try reader.nulTerminated(for: Self.part)
        members.append(Value.Member(name, try value(ofType: type, &reader, depth: depth)))
        if damage == nil { elements += 1 }
      }
      guard reader.offset == end else { throw .invalid(Self.part, offset: reader.offset) }
    } catch { damage = damage ?? error }
    return members
  }

  private mutating func value(ofType type: UInt8, _ reader: inout ByteReader, depth: Int) throws(FormatError)
    -> Value
  {
    let part = Self.part
    switch type {
    case 0x01: return .real(Double(bitPattern: try reader.littleEndian(UInt64.self, for: part)))
    case 0x02, 0x0D, 0x0E:
      let text = try reader.take(reader.littleEndian(UInt32.self, for: part), for: part)
      guard text.last == 0 else { throw .invalid(part, offset: reader.offset) }
      return .text(text.slice(upTo: text.count - 1))
    case 0x03: return .map(members(&reader, depth: depth + 1))
    case 0x04: return .list(members(&reader, depth: depth + 1).map(\.value))
    case 0x05:
      return .data(
        try reader.take(Int(reader.littleEndian(UInt32.self, for: part)) + 1, for: part).slice(from: 1))
    case 0x06, 0x0A, 0x7F, 0xFF: return .null
    case 0x07, 0x13: return .data(try reader.take(type == 0x07 ? 12 : 16, for: part))
    case 0x08: return .bool(try reader.byte(for: part) != 0)
    case 0x09:
      return .date(
        Double(try reader.littleEndian(Int64.self, for: part)) / 1000 - Double(Timestamp.startOf2001))
    case 0x0B:
      return .list([.text(try reader.nulTerminated(for: part)), .text(try reader.nulTerminated(for: part))])
    case 0x10: return .integer(Int64(try reader.littleEndian(Int32.self, for: part)))
    case 0x11, 0x12: return .integer(try reader.littleEndian(Int64.self, for: part))
    default: throw .invalid(part, offset: reader.offset)
    }
  }
}
