import ResidueModel

extension ByteReader {
  /// Consumes `length` characters of Latin-1 or UTF-16, and returns them as UTF-8.
  mutating func webKitText(length: UInt32, isLatin1: Bool) throws(FormatError) -> Bytes {
    let stored = try take(Int(length) * (isLatin1 ? 1 : 2), for: "string")
    return isLatin1
      ? TextEncoding.utf8(fromLatin1: stored) : TextEncoding.utf8(fromUTF16: stored, bigEndian: false)
  }

  /// Consumes a JavaScript number. A whole one becomes an integer, as the app wrote it.
  mutating func scriptNumber() throws(FormatError) -> Value {
    let number = Double(bitPattern: try littleEndian(UInt64.self, for: "number"))
    return Int64(exactly: number).map(Value.integer) ?? .real(number)
  }

  /// Consumes a JavaScript date, which counts milliseconds since 1970.
  mutating func scriptDate() throws(FormatError) -> Value {
    .date(
      Double(bitPattern: try littleEndian(UInt64.self, for: "date")) / 1000 - Double(Timestamp.startOf2001))
  }
}
