import ResidueModel

/// Reads SQLite's big-endian integers. A fixed-size read past the end gives zero, which the format uses for
/// "none".
extension Bytes {
  func sqliteUInt16(at offset: Int) -> Int {
    offset >= 0 && offset <= count - 2 ? Int(self[offset]) << 8 | Int(self[offset + 1]) : 0
  }

  func sqliteUInt32(at offset: Int) -> Int {
    offset <= count - 4 ? sqliteUInt16(at: offset) << 16 | sqliteUInt16(at: offset + 2) : 0
  }

  /// Reads a varint of up to nine bytes, and moves `offset` past it. Returns nil if the varint is truncated.
  @inline(__always)
  func sqliteVarint(at offset: inout Int) -> Int? {
    var value = 0
    var length = 0
    while offset < count {
      let byte = Int(self[offset])
      offset += 1
      length += 1
      if length == 9 { return value << 8 | byte }
      value = value << 7 | byte & 0x7F
      if byte < 0x80 { return value }
    }
    return nil
  }
}
