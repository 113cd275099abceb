import ResidueModel

/// A `-journal` file, which holds copies of pages as they were before a transaction.
///
/// A journal is "hot" if its transaction never finished. SQLite then restores those pages on opening the
/// database.
/// Format: https://www.sqlite.org/fileformat2.html, "The Rollback Journal"
struct SQLiteJournal {
  static let magic: Bytes = .init([0xD9, 0xD5, 0x05, 0xF9, 0x20, 0xA1, 0x63, 0xD7])
  private static let headerSize: Int = 28

  let pageSize: Int
  /// Every page copy in file order, including those left by a finished transaction.
  private(set) var images: [SQLitePageImage] = []
  /// The number of leading `images` that SQLite would restore. Zero unless the journal is hot.
  private(set) var hotCount: Int = 0
  /// The database's size in pages before the unfinished transaction. Nil unless the journal is hot.
  private(set) var originalPageCount: Int?

  /// Returns nil if the page size cannot be determined from `known` (the database's), the journal's header or
  /// the journal's size.
  init?(_ file: SQLitePageFile, pageSize known: Int?) throws(FormatError) {
    let header = try file.read(at: 0, upTo: Self.headerSize)
    let sectorSize = try Self.sectorSize(of: file, header: header)
    let fitting = (9...16).map { 1 << $0 }.filter { (file.size - sectorSize) % ($0 + 8) == 0 }
    guard let size = known ?? ([header.sqliteUInt32(at: 24)] + fitting).first(where: SQLiteHeader.isPageSize)
    else { return nil }
    pageSize = size
    var isHot = header.hasPrefix(Self.magic) && header.sqliteUInt32(at: 24) == pageSize
    if isHot { originalPageCount = header.sqliteUInt32(at: 16) }
    var recordsLeft = header.sqliteUInt32(at: 8)
    var nonce = header.sqliteUInt32(at: 12)
    var offset = sectorSize
    while offset + 4 < file.size {
      // Each time a long transaction syncs, SQLite writes another header at the next sector boundary.
      let boundary = (offset + sectorSize - 1) / sectorSize * sectorSize
      let next = try file.read(at: boundary, upTo: Self.headerSize)
      if next.sqliteUInt32(at: 20) == sectorSize, next.sqliteUInt32(at: 24) == pageSize {
        isHot = isHot && recordsLeft == 0 && next.hasPrefix(Self.magic)
        recordsLeft = next.sqliteUInt32(at: 8)
        nonce = next.sqliteUInt32(at: 12)
        offset = boundary + sectorSize
        continue
      }
      let entry = try file.read(at: offset, upTo: pageSize + 8)
      images.append(SQLitePageImage(number: entry.sqliteUInt32(at: 0), file: file, offset: offset + 4))
      isHot = isHot && recordsLeft > 0 && isIntact(entry, nonce: nonce)
      if isHot {
        hotCount = images.count
        recordsLeft -= 1
      }
      offset += pageSize + 8
    }
  }

  private func isIntact(_ entry: Bytes, nonce: Int) -> Bool {
    guard entry.count == pageSize + 8, entry.sqliteUInt32(at: 0) > 0 else { return false }
    let sum = stride(from: pageSize - 200, to: 0, by: -200).reduce(nonce) { $0 + Int(entry[4 + $1]) }
    return sum & 0xFFFF_FFFF == entry.sqliteUInt32(at: 4 + pageSize)
  }

  /// Returns the sector size, to which the header is padded. A commit zeroes the header, and the size is then
  /// inferred from where the first page number appears.
  private static func sectorSize(of file: SQLitePageFile, header: Bytes) throws(FormatError) -> Int {
    let stated = header.sqliteUInt32(at: 20)
    if SQLiteHeader.isPageSize(stated) { return stated }
    for size in (9...16).map({ 1 << $0 }) where try !file.read(at: size, upTo: 4).isAllZero { return size }
    return 512
  }
}
