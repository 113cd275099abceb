import ResidueModel

/// The fields of a SQLite database's 100-byte header that are needed to read its pages.
struct SQLiteHeader {
  static let size: Int = 100

  enum Encoding { case utf8, utf16LittleEndian, utf16BigEndian }

  let pageSize: Int
  /// The page size without the bytes that an extension reserves at the end of each page.
  private(set) var usableSize: Int
  private(set) var encoding: Encoding = .utf8
  /// The database's size in pages, or nil if the writer did not keep this field up to date.
  private(set) var pageCount: Int?
  private(set) var firstFreelistTrunk: Int = 0
  private var hasPointerMaps: Bool = false

  static func isPageSize(_ size: Int) -> Bool { (512...65536).contains(size) && size.nonzeroBitCount == 1 }

  /// Returns whether a page is a pointer map. Auto-vacuum keeps one on page 2 and at fixed intervals after
  /// it.
  func isPointerMap(page number: Int) -> Bool { hasPointerMaps && (number - 2) % (usableSize / 5 + 1) == 0 }

  /// Creates a header with SQLite's default settings, for a database whose own header is lost.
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
