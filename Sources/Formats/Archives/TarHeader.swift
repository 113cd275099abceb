import ResidueModel

/// One 512-byte header of a tar, in its V7, ustar or GNU form.
struct TarHeader {
  static let length: Int = 512

  let size: Int
  private let block: Bytes

  /// Nil unless the checksum holds.
  init?(_ block: Bytes) {
    guard block.count == Self.length, let stated = Self.number(block.slice(148..<156)),
      let size = Self.number(block.slice(124..<136))
    else { return nil }
    // The checksum's own field counts as spaces.
    let sum = block.withBuffer { $0.reduce(0) { $0 &+ Int($1) } - $0[148..<156].reduce(0) { $0 &+ Int($1) } }
    guard stated == sum + 8 * 32 else { return nil }
    self.block = block
    self.size = size
  }

  var type: UInt8 { block[156] }
  var modified: Int? { Self.number(block.slice(136..<148)) }
  var linkTarget: Bytes { block.slice(157..<257).untilNul }
  /// The start of a GNU sparse file's map, and whether more blocks of it follow.
  var sparseFields: (Bytes, continues: Bool) { (block.slice(386..<482), block[482] != 0) }
  var sparseSize: Int? { Self.number(block.slice(483..<495)) }

  var name: Bytes {
    let name = block.slice(0..<100).untilNul
    let prefix = block.has("ustar\0", at: 257) ? block.slice(345..<500).untilNul : Bytes()
    return prefix.isEmpty ? name.detached : Bytes(joining: [prefix, "/", name])
  }

  /// Octal text, or base 256 behind a set high bit. Small enough that adding a few cannot overflow.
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

/// What pax and GNU headers say about the member that follows them.
struct TarExtensions {
  var name: Bytes?
  var linkTarget: Bytes?
  var size: Int?
  var modified: Int?
  var isExcludedFromBackup: Bool = false
  var isSparse: Bool = false
  var sparseSize: Int?
  /// Each part's offset and length in turn.
  var sparseNumbers: [Int?] = []
  private(set) var hasMapInData: Bool = false
  private(set) var sparseName: Bytes?

  /// Each record is its own length in decimal, a space, `key=value` and a line feed.
  mutating func apply(paxRecords: Bytes) throws(FormatError) {
    var rest = paxRecords
    while let first = rest.first, first != 0 {
      guard let space = rest.find(byte: 32), let length = Int(rest.slice(upTo: space).string),
        length <= rest.count, let equals = rest.find("=", from: space), equals + 1 < length
      else { throw .invalid("pax record", offset: paxRecords.count - rest.count) }
      apply(rest.slice(space + 1..<equals), rest.slice(equals + 1..<length - 1))
      rest = rest.slice(from: length)
    }
  }

  private mutating func apply(_ key: Bytes, _ value: Bytes) {
    switch key {
    case "path": name = value.detached
    case "linkpath": linkTarget = value.detached
    case "size": size = Int(value.string).flatMap { (0..<1 << 56).contains($0) ? $0 : nil }
    case "mtime": modified = Int(value.parts(separatedBy: 46)[0].string)
    case "GNU.sparse.name": sparseName = value.detached
    case "GNU.sparse.major": hasMapInData = value == "1"
    case "GNU.sparse.size", "GNU.sparse.realsize": (isSparse, sparseSize) = (true, Int(value.string))
    case "GNU.sparse.map", "GNU.sparse.offset", "GNU.sparse.numbytes":
      sparseNumbers += value.parts(separatedBy: ",").map { Int($0.string) }
    default:
      let isAttribute = key.hasPrefix("SCHILY.xattr.") || key.hasPrefix("LIBARCHIVE.xattr.")
      if isAttribute, BackupExclusion.isNamed(in: key) { isExcludedFromBackup = true }
    }
  }
}
