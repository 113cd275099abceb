import ResidueModel

/// The facts from a database's first 100 bytes that reading its pages depends on.
struct SQLiteHeader {
  static let size: Int = 100

  enum Encoding { case utf8, utf16LittleEndian, utf16BigEndian }

  let pageSize: Int
  /// The page size without the bytes that an extension reserves at the end of each page.
  private(set) var usableSize: Int
  private(set) var encoding: Encoding = .utf8
  /// Nil when the writer did not keep the count up to date.
  private(set) var pageCount: Int?
  private(set) var firstFreelistTrunk: Int = 0
  private var hasPointerMaps: Bool = false

  static func isPageSize(_ size: Int) -> Bool { (512...65536).contains(size) && size.nonzeroBitCount == 1 }

  /// Auto-vacuum keeps its bookkeeping on page 2 and at fixed steps after it.
  func isPointerMap(page number: Int) -> Bool { hasPointerMaps && (number - 2) % (usableSize / 5 + 1) == 0 }

  /// The usual settings, for pages whose header is lost.
  init(pageSize: Int) {
    self.pageSize = pageSize
    usableSize = pageSize
  }

  init(_ page: Bytes) throws(FormatError) {
    let bytes = try page.slice(at: 0, count: Self.size, for: "database header")
    guard bytes.hasPrefix(SQLiteDatabase.magic) else { throw .invalid("database signature", offset: 0) }
    pageSize = bytes.sqliteUInt16(at: 16) == 1 ? 65536 : bytes.sqliteUInt16(at: 16)
    usableSize = pageSize - Int(bytes[20])
    guard Self.isPageSize(pageSize), usableSize >= 480 else { throw .invalid("page size", offset: 16) }
    if bytes.sqliteUInt32(at: 24) == bytes.sqliteUInt32(at: 92), bytes.sqliteUInt32(at: 28) > 0 {
      pageCount = bytes.sqliteUInt32(at: 28)
    }
    firstFreelistTrunk = bytes.sqliteUInt32(at: 32)
    hasPointerMaps = bytes.sqliteUInt32(at: 52) != 0
    encoding = bytes[59] == 2 ? .utf16LittleEndian : bytes[59] == 3 ? .utf16BigEndian : .utf8
  }
}

/// SQLite's integers. Past the end they read as zero, which the format takes for "none".
extension Bytes {
  func sqliteUInt16(at offset: Int) -> Int {
    offset >= 0 && offset <= count - 2 ? Int(self[offset]) << 8 | Int(self[offset + 1]) : 0
  }

  func sqliteUInt32(at offset: Int) -> Int {
    offset <= count - 4 ? sqliteUInt16(at: offset) << 16 | sqliteUInt16(at: offset + 2) : 0
  }

  /// Reads up to nine bytes, high group first, and moves `offset` past them. Nil if they are cut off.
  @inline(__always)
  func sqliteVarint(at offset: inout Int) -> Int? {
    var (value, length) = (0, 0)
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
