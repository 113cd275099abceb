import ResidueModel

/// Reads one level of a protobuf message without its schema.
/// Format: https://protobuf.dev/programming-guides/encoding/
package enum Protobuf {
  /// Nil unless the bytes are exactly a message with at least one length-delimited field. Almost anything
  /// parses otherwise.
  package static func fields(of bytes: Bytes) -> [(number: Int, value: Value)]? {
    var reader = ByteReader(bytes)
    var fields: [(number: Int, value: Value)] = []
    while !reader.isAtEnd {
      guard fields.count < 1_000_000, let tag = try? reader.varint(for: "tag"), (8..<1 << 24).contains(tag),
        let value = value(ofType: tag & 7, from: &reader)
      else { return nil }
      fields.append((Int(tag >> 3), value))
    }
    return fields.contains { $0.value.bytes != nil } ? fields : nil
  }

  /// The first field with this number. Nil if there is none, or if `message` is no message.
  package static func field(_ number: Int, of message: Value?) -> Value? {
    message?.bytes.flatMap(fields)?.first { $0.number == number }?.value
  }

  private static func value(ofType type: UInt64, from reader: inout ByteReader) -> Value? {
    switch type {
    case 0: try? .integer(Int64(bitPattern: reader.varint(for: "number")))
    case 1: try? .integer(reader.littleEndian(Int64.self, for: "number"))
    case 2: try? .data(reader.varintPrefixed(for: "field"))
    case 5: try? .integer(Int64(reader.littleEndian(Int32.self, for: "number")))
    default: nil
    }
  }

  /// The messages of a stream that puts each one's length before it; none unless that accounts for all of it.
  package static func delimitedMessages(in bytes: Bytes) -> [Bytes] {
    var reader = ByteReader(bytes)
    var messages: [Bytes] = []
    while !reader.isAtEnd {
      guard let message = try? reader.varintPrefixed(for: "message"), fields(of: message) != nil else {
        return []
      }
      messages.append(message)
    }
    return messages
  }
}
