import ResidueModel

/// Provides a database's pages as the app would see them: the main file, with a hot journal rolled back and
/// the write-ahead log applied.
final class SQLitePager {
  let main: SQLitePageFile
  let log: SQLiteWriteAheadLog?
  /// Whether a write-ahead log exists but its header is too damaged to locate its frames.
  let hasUnreadableLog: Bool
  let journal: SQLiteJournal?
  let header: SQLiteHeader
  let pageCount: Int
  /// The pages whose current version is in the write-ahead log or the journal, by page number.
  let replacements: [Int: SQLitePageImage]
  /// Set if the header is damaged, so that ``header`` is a guess. Also set if the main file is truncated and
  /// neither the write-ahead log nor the journal supplies any page.
  private(set) var damage: FormatError?
  private let cipher: DecryptedDatabase?

  init(_ source: any ByteSource, wal: (any ByteSource)?, journal undo: (any ByteSource)?) throws(FormatError)
  {
    main = SQLitePageFile(source)
    cipher = source as? DecryptedDatabase
    var head = try main.read(at: 0, upTo: SQLiteHeader.size)
    let stated = try? SQLiteHeader(head).pageSize
    log = if let wal { try SQLiteWriteAheadLog(SQLitePageFile(wal), pageSize: stated) } else { nil }
    hasUnreadableLog = log == nil && wal?.size ?? 0 > 0
    let known = stated ?? log?.pageSize
    journal = if let undo { try SQLiteJournal(SQLitePageFile(undo), pageSize: known) } else { nil }

    var replacements: [Int: SQLitePageImage] = [:]
    var count = journal?.originalPageCount
    if let journal {
      for image in journal.images.prefix(journal.hotCount).reversed() { replacements[image.number] = image }
    }
    for frame in log?.frames.prefix(log?.committedCount ?? 0) ?? [] {
      replacements[frame.image.number] = frame.image
      count = frame.commitSize
    }
    self.replacements = replacements
    if let first = replacements[1] {
      head = try first.file.read(at: first.offset, upTo: known ?? SQLiteHeader.size)
      head = try cipher?.decrypt(page: head, number: 1) ?? head
    }

    let pageSize = known ?? journal?.pageSize
    do throws(FormatError) {
      let parsed = try SQLiteHeader(head)
      guard parsed.pageSize == pageSize else { throw .invalid("page size", offset: 16) }
      header = parsed
    } catch {
      let guess = if let pageSize { pageSize } else { try Self.guessPageSize(of: main) }
      guard let size = guess else { throw error }
      header = SQLiteHeader(pageSize: size)
      damage = error
    }
    pageCount = count ?? header.pageCount ?? (main.size + header.pageSize - 1) / header.pageSize
    if replacements.isEmpty, main.size / header.pageSize < pageCount {
      damage = damage ?? .because("truncated at page", main.size / header.pageSize + 1)
    }
  }

  /// Guesses the page size of a database with a damaged header, from the offsets at which leaf pages seem to
  /// start. It is the largest power of two that divides them all: 8192 and 12288 give 4096.
  private static func guessPageSize(of file: SQLitePageFile) throws(FormatError) -> Int? {
    var offsets = 0
    for offset in stride(from: 512, to: min(file.size, 1 << 20), by: 512) {
      let start = try file.read(at: offset, upTo: 10)
      let cells = start.sqliteUInt16(at: 3)
      let content = start.sqliteUInt16(at: 5)
      if start.first == 13, cells > 0, content >= 8 + cells * 2, start.sqliteUInt16(at: 8) >= content,
        start[7] <= 60,
        cells < 2048, start.sqliteUInt16(at: 1) == 0
      {
        offsets |= offset
      }
    }
    return offsets == 0 ? nil : min(1 << offsets.trailingZeroBitCount, 65536)
  }

  func mainImage(of number: Int) -> SQLitePageImage {
    SQLitePageImage(number: number, file: main, offset: (number - 1) * header.pageSize)
  }

  func currentImage(of number: Int) -> SQLitePageImage { replacements[number] ?? mainImage(of: number) }

  /// Returns a page's bytes without the reserved space at its end. The result is shorter if the file is
  /// truncated.
  func read(_ image: SQLitePageImage) throws(FormatError) -> Bytes {
    guard let cipher, image.file !== main else {
      return try image.file.read(at: image.offset, upTo: header.usableSize)
    }
    let page = try image.file.read(at: image.offset, upTo: header.pageSize)
    return try cipher.decrypt(page: page, number: image.number).slice(upTo: header.usableSize)
  }

  func page(_ number: Int) throws(FormatError) -> Bytes {
    guard number >= 1, number <= pageCount else { throw .because("invalid reference to page", number) }
    let bytes = try read(currentImage(of: number))
    guard bytes.count == header.usableSize else { throw .because("truncated at page", number) }
    return bytes
  }
}
