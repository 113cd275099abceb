import ResidueModel

/// Reads Apple System Log stores (`.asl`).
/// Format: https://github.com/libyal/dtformats, "Apple System Log (ASL) file format"
package struct SystemLogStore {
  package struct Message {
    package let sender: Bytes
    package let text: Bytes
    /// The message's host, facility, referring process and session.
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
      throw FormatError.because("this version of the Apple System Log format is not supported")
    }
    var next = try header.bigEndian(UInt64.self, for: "link to the first log message")
    var store = SystemLogStore(bytes: bytes)
    var damage: FormatError?
    while next != 0 {
      var reader = try ByteReader(bytes, at: next, for: "log message")
      try reader.expect("\0\0", for: "log message type")
      let record = try reader.take(reader.bigEndian(UInt32.self, for: "log message"), for: "log message")
      do { try visit(store.message(record)) } catch let error as FormatError { damage = damage ?? error }
      next = try record.bigEndian(UInt64.self, at: 0, for: "link to the next log message")
      // Messages are only ever appended, so a link that points backwards is damage and could cause a loop.
      guard next == 0 || next >= reader.offset else {
        throw FormatError.invalid("link to the next log message", offset: reader.offset)
      }
    }
    if let damage { throw damage }
  }

  private mutating func message(_ record: Bytes) throws(FormatError) -> Message {
    var reader = try ByteReader(record, at: 56, for: "log message header")
    let attributeCount = try reader.bigEndian(UInt32.self, for: "attribute count") / 2
    let host = try string(&reader)
    let sender = try string(&reader)
    let facility = try string(&reader)
    let text = try string(&reader)
    let process = try string(&reader)
    let session = try string(&reader)
    var attributes: [Value.Member] = []
    for _ in 0..<attributeCount {
      try attributes.append(Value.Member(string(&reader), .text(string(&reader))))
    }
    return Message(
      sender: sender, text: text, origin: [host, facility, process, session], attributes: attributes)
  }

  /// Reads a string, which is inline or shared between messages. A long shared string is returned only the
  /// first time and is empty afterwards, so that the output stays near the file's size.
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
