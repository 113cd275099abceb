import ResidueModel

/// Recovers deleted and unreachable data from old versions of pages, free pages, and the free space and
/// damaged cells of current pages.
///
/// The most reliable data comes first: cells that a page still points to, then free space, then all other
/// bytes. Later copies of the same content are dropped, so a value found both in a row and as loose bytes is
/// reported with its table and column.
final class SQLiteRecovery {
  private typealias Version = SQLitePageHistory.Version
  private typealias Cell = SQLiteTreePage.Cell

  private let pager: SQLitePager
  private let usage: SQLitePageUsage
  private let isDamaged: Bool
  private let history: SQLitePageHistory
  private let output: SQLiteRecoveryOutput
  private var chains: SQLiteOverflowChains

  init(_ database: SQLiteDatabase, isDamaged: Bool, output: SQLiteRecoveryOutput) {
    pager = database.pager
    usage = database.usage
    self.isDamaged = isDamaged
    self.output = output
    history = SQLitePageHistory(pager)
    chains = SQLiteOverflowChains(pager: pager, usage: usage, history: history, known: output.known)
  }

  func run() throws {
    var schema = [Version]()
    var tables = [Version]()
    var indexes = [Version]()
    var others = [Version]()
    for version in try history.oldVersions + currentVersions() {
      let number = version.image.number
      let bytes = try pager.read(version.image)
      if bytes.isAllZero || (pager.header.isPointerMap(page: number) && bytes[0] <= 5) { continue }
      guard let page = treePage(bytes, of: version) else {
        others.append(version)
        continue
      }
      if number == 1 || usage.visits[number]?.root == 1 {
        schema.append(version)
      } else if page.hasRowIDs {
        tables.append(version)
      } else {
        indexes.append(version)
      }
    }
    // Schema pages come first, since they may define dropped tables whose rows are on the other pages.
    for versions in [schema, tables, indexes] {
      try versions.forEach(recoverCells)
      try versions.forEach(recoverFreeSpace)
    }
    try recoverOtherPages(others)
    for (number, start) in usage.overflowTails.sorted(by: <) {
      let version = Version(image: pager.currentImage(of: number), moment: .now, kind: .freeSpace)
      try carve(pager.read(version.image), from: start, of: version)
    }
  }

  /// Returns the current pages worth searching: those that no b-tree reaches, and those with damaged cells or
  /// with data in their free space.
  private func currentVersions() throws(FormatError) -> [Version] {
    let inMain = min(pager.pageCount, pager.main.size / pager.header.pageSize + 1)
    let beyond = pager.replacements.keys.filter { $0 > inMain && $0 <= pager.pageCount }.sorted()
    let free = isDamaged ? try freelist() : nil
    return (stride(from: 1, through: inMain, by: 1) + beyond).compactMap { number in
      let kind: SQLiteOrigin.Kind? =
        if usage.visits[number] == nil {
          free?.contains(number) == false ? .salvaged : .freePage
        } else if usage.brokenCells[number] != nil {
          .salvaged
        } else {
          usage.pagesWithLeftovers.contains(number) ? .freeSpace : nil
        }
      return kind.map { Version(image: pager.currentImage(of: number), moment: .now, kind: $0) }
    }
  }

  private func freelist() throws(FormatError) -> Set<Int> {
    var pages: Set<Int> = []
    var trunk = pager.header.firstFreelistTrunk
    while trunk > 1, pages.insert(trunk).inserted {
      let bytes = try pager.read(pager.currentImage(of: trunk))
      guard let leaves = chains.freelistLeaves(in: bytes) else { break }
      pages.formUnion(leaves)
      trunk = bytes.sqliteUInt32(at: 0)
    }
    return pages
  }

  private func treePage(_ bytes: Bytes, of version: Version) -> SQLiteTreePage? {
    SQLiteTreePage(bytes, number: version.image.number, usableSize: pager.header.usableSize)
  }

  /// Visits the cells that a page points to, by ascending offset, skipping any that overlap an earlier cell.
  private func forEachCell(of page: SQLiteTreePage, _ visit: (Cell) throws -> Void) rethrows {
    // SQLite fills a page from its end, so the reversed pointers are almost sorted already.
    var offsets = (0..<page.cellCount).map { page.cellOffset(page.cellCount - 1 - $0) }
    offsets.sort()
    var end = 0
    for offset in offsets where offset >= end {
      guard let cell = page.cell(at: offset) else { continue }
      end = cell.range.upperBound
      try visit(cell)
    }
  }

  private func recoverCells(of version: Version) throws {
    guard version.kind != .freeSpace, let page = treePage(try pager.read(version.image), of: version),
      page.hasPayloads
    else { return }
    try forEachCell(of: page) { cell in
      try recover(cell, hasRowID: page.hasRowIDs, of: version, isFreed: version.kind == .freePage)
    }
  }

  private func recoverFreeSpace(of version: Version) throws {
    guard let page = treePage(try pager.read(version.image), of: version) else { return }
    var cells: [Range<Int>] = []
    cells.reserveCapacity(page.cellCount + 1)
    forEachCell(of: page) { cells.append($0.range) }
    // A salvaged page is a live page in a damaged b-tree. If all its cells are readable, the bytes between
    // them are ordinary free space, and so count as deleted data.
    let isDeleted = version.kind == .salvaged && cells.count == page.cellCount
    let version = isDeleted ? Version(image: version.image, moment: .now, kind: .freeSpace) : version
    var start = endOfPointers(in: page.bytes, from: page.pointersEnd)
    cells.append(page.bytes.count..<page.bytes.count)
    for range in cells {
      if range.lowerBound > start {
        try carve(page.bytes.slice(upTo: range.lowerBound), from: start, of: version)
      }
      start = range.upperBound
    }
  }

  /// Returns the offset after any stale cell pointers, which remain from when the page had more cells.
  private func endOfPointers(in page: Bytes, from start: Int) -> Int {
    var offset = start
    // A value of 0x2000 or more is not taken for a pointer, since it could equally be two characters of text.
    let plausible = 256..<min(pager.header.usableSize, 0x2000)
    while plausible.contains(page.sqliteUInt16(at: offset)) {
      offset += 2
    }
    // Backs up by four bytes, since the last two apparent pointers may be the start of a cell.
    return page.sqliteUInt32(at: offset) == 0 ? offset : max(start, offset - 4)
  }

  private func recoverOtherPages(_ versions: [Version]) throws {
    var overflow: [Version] = []
    for version in versions {
      let bytes = try pager.read(version.image)
      if let used = chains.usedLength(of: version.image) {
        try carve(bytes, from: used, of: version)
      } else if let leaves = chains.freelistLeaves(in: bytes) {
        try carve(bytes, from: 8 + leaves.count * 4, of: version)
      } else if bytes.sqliteUInt32(at: 0) > history.lastPage {
        try carve(bytes, from: 0, of: version)
      } else if try output.known.isNew(bytes.slice(from: 4), as: .overflowPage) {
        overflow.append(version)
      }
    }
    try chains.forEachStrayChain(among: overflow) { bytes, first in
      try output.emit(SQLiteFragment(bytes: bytes, origin: first.origin))
    }
  }

  private func owner(of version: Version) -> SQLiteTable? {
    output.matcher.table(rootedAt: usage.visits[version.image.number]?.root ?? version.image.number)
  }

  /// Recovers the cells and fragments in the unused region of `page` that begins at `start`.
  private func carve(_ page: Bytes, from start: Int, of version: Version) throws {
    let region = page.slice(from: start)
    guard region.count > 4, !region.isAllZero, try output.known.isNew(region, as: .freeRegion) else { return }
    let space = SQLiteFreeSpace(
      page: page, usableSize: pager.header.usableSize, owner: owner(of: version),
      mayHoldRows: treePage(page, of: version)?.hasRowIDs != false, matcher: output.matcher)
    for piece in space.pieces(from: start) {
      switch piece {
      case .cell(let cell, let hasRowID): try recover(cell, hasRowID: hasRowID, of: version, isFreed: true)
      case .bytes(let bytes): try output.emit(SQLiteFragment(bytes: bytes, origin: version.origin))
      }
    }
  }

  private func recover(_ cell: Cell, hasRowID: Bool, of version: Version, isFreed: Bool) throws {
    // The cell's table is certain only on a table's root page or in a live page's free space. Any other page
    // may have belonged to another table when the cell was written.
    let root = owner(of: version)?.rootPage
    let isCertain = hasRowID && (version.kind == .freeSpace || root == version.image.number)
    guard try output.known.isNew(cell, root: isCertain ? root : nil) else { return }
    try output.emit(
      payload: chains.payload(of: cell, at: version.moment, isFreed: isFreed), rowID: cell.rowID,
      hasRowID: hasRowID, isFreed: isFreed, owner: owner(of: version), origin: version.origin)
  }
}
