import ResidueModel

extension ByteReader {
  /// Consumes `length` characters of Latin-1 or UTF-16, and returns them as UTF-8.
  mutating func webKitText(length: UInt32, isLatin1: Bool) throws(FormatError) -> Bytes {
    let stored = try take(Int(length) * (isLatin1 ? 1 : 2), for: "string")
    return isLatin1
      ? TextEncoding.utf8(fromLatin1: stored) : TextEncoding.utf8(fromUTF16: stored, bigEndian: false)
  }

  /// Consumes a string in the format of WebKit's persistent encoder, and returns it as UTF-8.
  mutating func persistedString() throws(FormatError) -> Bytes {
    let length = try littleEndian(UInt32.self, for: "string length")
    guard length != .max else { return Bytes() }
    let width = try byte(for: "string width")
    guard width <= 1 else { throw .invalid("string width", offset: offset - 1) }
    return try webKitText(length: length, isLatin1: width == 1)
  }
}
