import ResidueModel

extension Bytes {
  /// The bytes as one number, high byte first: `01 02` is 258. Eight bytes or more may give a negative one.
  package var bigEndianNumber: Int { reduce(0) { $0 << 8 | Int($1) } }
  /// The same with the low byte first: `01 02` is 513.
  package var littleEndianNumber: Int { reversed().reduce(0) { $0 << 8 | Int($1) } }

  init(littleEndian number: some FixedWidthInteger) {
    self = Swift.withUnsafeBytes(of: number.littleEndian) { Bytes($0) }
  }
}

extension ByteReader {
  /// Consumes an integer of one to eight bytes, with its high byte first.
  mutating func unsigned(width: Int) throws(FormatError) -> UInt64 {
    UInt64(truncatingIfNeeded: try take(width, for: "number").bigEndianNumber)
  }

  /// Consumes a varint and as many bytes as it says.
  mutating func varintPrefixed(for part: StaticString) throws(FormatError) -> Bytes {
    try take(varint(for: part), for: part)
  }

  /// Consumes a number of JavaScript or Dart, which is a double. A whole one becomes an integer, as the app wrote it.
  mutating func scriptNumber() throws(FormatError) -> Value {
    let number = Double(bitPattern: try littleEndian(UInt64.self, for: "number"))
    return Int64(exactly: number).map(Value.integer) ?? .real(number)
  }

  /// Consumes a date of JavaScript or Dart, which counts milliseconds since 1970.
  mutating func scriptDate() throws(FormatError) -> Value {
    .date(
      Double(bitPattern: try littleEndian(UInt64.self, for: "date")) / 1000 - Double(Timestamp.startOf2001))
  }
}
