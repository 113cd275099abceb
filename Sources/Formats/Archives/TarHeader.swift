import ResidueModel

/// One 512-byte header of a tar, in its V7, ustar or GNU form.
struct TarHeader {
  static let length: Int = 512

  let size: Int
  private let block: Bytes

  /// Parses a header block. Fails if its checksum is wrong or its size field is invalid.
  init?(_ block: Bytes) {
    guard block.count == Self.length, let stated = Self.number(block.slice(148..<156)),
      let size = Self.number(block.slice(124..<136))
    else { return nil }
    // The checksum is computed as if its own eight bytes were spaces.
    let sum = block.withBuffer { $0.reduce(0) { $0 &+ Int($1) } - $0[148..<156].reduce(0) { $0 &+ Int($1) } }
    guard stated == sum + 8 * 32 else { return nil }
    self.block = block
    self.size = size
  }

  var type: UInt8 { block[156] }
  var modified: Int? { Self.number(block.slice(136..<148)) }
  var linkTarget: Bytes { block.slice(157..<257).untilNul }
  /// The first entries of a GNU sparse file's map, and whether more blocks of the map follow the header.
  var sparseFields: (Bytes, continues: Bool) { (block.slice(386..<482), block[482] != 0) }
  var sparseSize: Int? { Self.number(block.slice(483..<495)) }

  var name: Bytes {
    let name = block.slice(0..<100).untilNul
    let prefix = block.has("ustar\0", at: 257) ? block.slice(345..<500).untilNul : Bytes()
    return prefix.isEmpty ? name.detached : Bytes(joining: [prefix, "/", name])
  }

  /// Parses a numeric field, which is octal text, or base 256 if its first byte is 0x80. Returns nil for an
  /// invalid number, or one so large that sums of sizes could overflow.
  static func number(_ field: Bytes) -> Int? {
    let isBinary = field[0] == 0x80
    var value = 0
    for byte in isBinary ? field.slice(from: 1) : field.untilNul.trimmed {
      guard value < 1 << 48, isBinary || byte &- 48 < 8 else { return nil }
      value = isBinary ? value << 8 | Int(byte) : value << 3 | Int(byte - 48)
    }
    return value
  }
}
