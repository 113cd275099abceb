import ResidueModel

/// Reads the top-level fields of a protobuf message without its schema.
///
/// `08 07 12 02 6A 6F` has field 1 with the integer 7, and field 2 with the bytes `jo`.
/// Format: https://protobuf.dev/programming-guides/encoding/
package enum Protobuf {
  /// Returns a message's fields, or nil unless all of the bytes parse. At least one field must be
  /// length-delimited, because almost any bytes parse as a series of numbers.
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

  /// Returns the first field with the given number, or nil if there is none or `message` is not protobuf.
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

  /// Splits a stream of length-prefixed messages. Returns an empty array unless the whole stream parses.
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
