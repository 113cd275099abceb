import ResidueModel

extension Bytes {
  /// The bytes as a big-endian number: `01 02` is 258. Eight bytes or more may give a negative result.
  package var bigEndianNumber: Int { reduce(0) { $0 << 8 | Int($1) } }
  /// The bytes as a little-endian number: `01 02` is 513.
  package var littleEndianNumber: Int { reversed().reduce(0) { $0 << 8 | Int($1) } }

  init(littleEndian number: some FixedWidthInteger) {
    self = Swift.withUnsafeBytes(of: number.littleEndian) { Bytes($0) }
  }
}

extension ByteReader {
  /// Consumes a big-endian unsigned integer of one to eight bytes.
  mutating func unsigned(width: Int) throws(FormatError) -> UInt64 {
    UInt64(truncatingIfNeeded: try take(width, for: "number").bigEndianNumber)
  }

  /// Consumes a varint length and then that many bytes.
  mutating func varintPrefixed(for part: StaticString) throws(FormatError) -> Bytes {
    try take(varint(for: part), for: part)
  }

  /// Consumes a JavaScript or Dart number, which is stored as a double. A whole number is returned as an
  /// integer.
  mutating func scriptNumber() throws(FormatError) -> Value {
    let number = Double(bitPattern: try littleEndian(UInt64.self, for: "number"))
    return Int64(exactly: number).map(Value.integer) ?? .real(number)
  }

  /// Consumes a JavaScript or Dart date, which is stored as a double of milliseconds since 1970.
  mutating func scriptDate() throws(FormatError) -> Value {
    .date(
      Double(bitPattern: try littleEndian(UInt64.self, for: "date")) / 1000 - Double(Timestamp.startOf2001))
  }
}
