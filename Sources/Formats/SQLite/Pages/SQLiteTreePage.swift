import ResidueModel

/// One page of a table's or an index's b-tree: a header, an array of cell pointers, free space, and the
/// cells.
struct SQLiteTreePage {
  struct Cell {
    /// The cell's byte range within its page.
    let range: Range<Int>
    let rowID: Int64?
    /// The part of the payload that is stored on this page.
    let local: Bytes
    let payloadSize: Int
    /// The first overflow page, which holds the payload after ``local``. Zero if there is none.
    let overflowPage: Int

    var spills: Bool { local.count < payloadSize }
  }

  let bytes: Bytes
  let isLeaf: Bool
  /// Whether cells are keyed by row id. Indexes and WITHOUT ROWID tables are keyed by their payload.
  let hasRowIDs: Bool
  let cellCount: Int
  let headerOffset: Int
  private let usableSize: Int

  /// Returns nil if the bytes do not start with the header of a b-tree page.
  init?(_ bytes: Bytes, number: Int, usableSize: Int) {
    headerOffset = number == 1 ? SQLiteHeader.size : 0
    guard bytes.count >= headerOffset + 12 else { return nil }
    let kind = bytes[headerOffset]
    guard kind & ~8 == 2 || kind & ~8 == 5 else { return nil }
    self.bytes = bytes
    self.usableSize = usableSize
    isLeaf = kind & 8 != 0
    hasRowIDs = kind & 1 != 0
    cellCount = bytes.sqliteUInt16(at: headerOffset + 3)
    guard pointersEnd <= usableSize else { return nil }
  }

  var hasPayloads: Bool { isLeaf || !hasRowIDs }
  var pointersEnd: Int { pointer(cellCount) }

  /// Whether the page may hold deleted data: it has a freeblock (the space of a deleted cell), or nonzero
  /// bytes between its pointers and cells.
  var hasLeftovers: Bool {
    let contentStart = bytes.sqliteUInt16(at: headerOffset + 5)
    return bytes.sqliteUInt16(at: headerOffset + 1) != 0
      || !bytes.slice(upTo: contentStart == 0 ? 65536 : contentStart).slice(from: pointersEnd).isAllZero
  }

  private func pointer(_ index: Int) -> Int { headerOffset + (isLeaf ? 8 : 12) + index * 2 }

  func cellOffset(_ index: Int) -> Int { bytes.sqliteUInt16(at: pointer(index)) }

  /// Returns the page number of a cell's left child. Pass `cellCount` for the rightmost child.
  func child(_ index: Int) -> Int {
    bytes.sqliteUInt32(at: index == cellCount ? headerOffset + 8 : cellOffset(index))
  }

  func cell(_ index: Int) -> Cell? { cell(at: cellOffset(index)) }

  func cell(at offset: Int) -> Cell? {
    guard offset >= pointersEnd else { return nil }
    guard hasPayloads else {
      var end = offset + 4
      guard bytes.sqliteVarint(at: &end) != nil else { return nil }
      return Cell(range: offset..<end, rowID: nil, local: Bytes(), payloadSize: 0, overflowPage: 0)
    }
    let cell = Cell(
      in: bytes, at: offset, skipping: isLeaf ? 0 : 4, hasRowID: hasRowIDs, usableSize: usableSize)
    return cell.flatMap { $0.range.upperBound <= bytes.count ? $0 : nil }
  }
}

extension SQLiteTreePage.Cell {
  /// Parses the cell at `start`. The cell may extend past the end of `page`, so callers must check ``range``.
  init?(in page: Bytes, at start: Int, skipping childSize: Int = 0, hasRowID: Bool, usableSize: Int) {
    var offset = start + childSize
    guard let size = page.sqliteVarint(at: &offset), size >= 0, size <= Int32.max else { return nil }
    if hasRowID {
      guard let key = page.sqliteVarint(at: &offset) else { return nil }
      rowID = Int64(key)
    } else {
      rowID = nil
    }
    let localEnd = offset + Self.localSize(ofPayload: size, hasRowID: hasRowID, usableSize: usableSize)
    let spills = localEnd - offset < size
    range = start..<localEnd + (spills ? 4 : 0)
    local = page.slice(upTo: localEnd).slice(from: offset)
    payloadSize = size
    overflowPage = spills ? page.sqliteUInt32(at: localEnd) : 0
  }

  /// Returns how many bytes of a payload SQLite keeps on the b-tree page. The rest goes to overflow pages.
  static func localSize(ofPayload size: Int, hasRowID: Bool, usableSize: Int) -> Int {
    let most = hasRowID ? usableSize - 35 : (usableSize - 12) * 64 / 255 - 23
    guard size > most else { return size }
    let least = (usableSize - 12) * 32 / 255 - 23
    let fitted = least + (size - least) % (usableSize - 4)
    return fitted <= most ? fitted : least
  }
}
