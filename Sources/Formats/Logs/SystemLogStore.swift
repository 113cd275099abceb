import ResidueModel

/// Reads Apple System Log stores (`.asl`).
/// Format: https://github.com/libyal/dtformats, "Apple System Log (ASL) file format"
package struct SystemLogStore {
  package struct Message {
    package let sender: Bytes
    package let text: Bytes
    /// The host, facility, referring process and session.
    package let origin: [Bytes]
    package let attributes: [Value.Member]
  }

  package static let magic: Bytes = "ASL DB\0\0\0\0\0\0"
  private static let longestRepeatedString: Int = 1024

  private let bytes: Bytes
  private var longStrings: Set<UInt64> = []
  private var longStringBytes: Int = 0

  /// Visits every intact message in order, then throws if any was damaged.
  package static func forEachMessage(in bytes: Bytes, _ visit: (Message) throws -> Void) throws {
    var header = ByteReader(bytes)
    try header.expect(magic, for: "log store signature")
    guard try header.bigEndian(UInt32.self, for: "log store version") == 2 else {
      throw FormatError.because("a log store version that is not supported")
    }
    var next = try header.bigEndian(UInt64.self, for: "first message")
    var store = SystemLogStore(bytes: bytes)
    var damage: FormatError?
    while next != 0 {
      var reader = try ByteReader(bytes, at: next, for: "message")
      try reader.expect("\0\0", for: "message type")
      let record = try reader.take(reader.bigEndian(UInt32.self, for: "message"), for: "message")
      do { try visit(store.message(record)) } catch let error as FormatError { damage = damage ?? error }
      next = try record.bigEndian(UInt64.self, at: 0, for: "next message")
      // Messages are only ever appended, so a link that points back is a loop.
      guard next == 0 || next >= reader.offset else {
        throw FormatError.invalid("next message", offset: reader.offset)
      }
    }
    if let damage { throw damage }
  }

  private mutating func message(_ record: Bytes) throws(FormatError) -> Message {
    var reader = try ByteReader(record, at: 56, for: "message header")
    let attributeCount = try reader.bigEndian(UInt32.self, for: "attribute count") / 2
    let (host, sender, facility) = try (string(&reader), string(&reader), string(&reader))
    let (text, process, session) = try (string(&reader), string(&reader), string(&reader))
    var attributes: [Value.Member] = []
    for _ in 0..<attributeCount {
      try attributes.append(Value.Member(string(&reader), .text(string(&reader))))
    }
    return Message(
      sender: sender, text: text, origin: [host, facility, process, session], attributes: attributes)
  }

  /// Messages share strings. A long one is returned only once, so that the output stays near the file's size.
  private mutating func string(_ reader: inout ByteReader) throws(FormatError) -> Bytes {
    let field = try reader.take(8, for: "string reference")
    guard field[0] < 0x80 else { return try field.slice(at: 1, count: field[0] & 15, for: "inline string") }
    let offset = try field.bigEndian(UInt64.self, at: 0, for: "string reference")
    guard offset != 0, !longStrings.contains(offset) else { return Bytes() }
    var stored = try ByteReader(bytes, at: offset, for: "string")
    try stored.expect("\0\u{1}", for: "string type")
    let text = try stored.take(stored.bigEndian(UInt32.self, for: "string"), for: "string")
    if text.count > Self.longestRepeatedString {
      longStrings.insert(offset)
      longStringBytes += text.count
      guard longStringBytes <= bytes.count else { throw .invalid("string length", offset: stored.offset) }
    }
    return text.last == 0 ? text.slice(upTo: text.count - 1) : text
  }
}
