import ResidueModel

/// Finds deleted cells in one unused region of a SQLite page.
///
/// No pointer leads to these cells, so every offset is tried. A cell is either intact, or was freed and has
/// lost its first four bytes. Those bytes are then reconstructed from the schema and from where the next cell
/// starts.
final class SQLiteFreeSpace {
  typealias Cell = SQLiteTreePage.Cell
  private typealias TypeSum = SQLiteRecord.TypeSum

  enum Piece {
    case cell(Cell, hasRowID: Bool)
    case bytes(Bytes)
  }

  /// The most unused bytes that SQLite leaves between two cells.
  private static let maxPadding: Int = 3
  /// The size of a freeblock's header: the next freeblock's offset and this one's size. Freeing a cell
  /// overwrites the start of the cell with this header.
  private static let freeblockHeaderSize: Int = 4
  /// The maximum size of a "short" cell, whose payload size and row id take one byte each. Freeing such a
  /// cell also overwrites its record header's length and first serial type.
  private static let longestShortCell: Int = 129
  /// The length of the longest text whose serial type takes one byte.
  private static let longestShortText: Int = 57
  /// The size of the overflow page number that ends a cell with a large payload.
  private static let pointerSize: Int = 4

  /// The page's bytes up to the end of the unused region.
  private let page: Bytes
  private let usableSize: Int
  /// The table that the page belongs to now, if known.
  private let owner: SQLiteTable?
  /// False on an index page, where a freed entry has lost too many bytes to be told from a table row.
  private let mayHoldRows: Bool
  private let matcher: SQLiteTableMatcher
  /// The remaining work budget, which bounds the time spent on forged bytes. Once it is spent, the rest of
  /// the region is returned unparsed.
  @exclusivity(unchecked) private var workBudget: Int = 0

  init(page: Bytes, usableSize: Int, owner: SQLiteTable?, mayHoldRows: Bool, matcher: SQLiteTableMatcher) {
    self.page = page
    self.usableSize = usableSize
    self.owner = owner
    self.mayHoldRows = mayHoldRows
    self.matcher = matcher
  }

  /// Splits the region from `start` into recovered cells and the unparsed bytes between them.
  func pieces(from start: Int) -> [Piece] {
    workBudget = 2048 + (page.count - start) * 64
    var pieces: [Piece] = []
    var offset = start
    var unexplained = start
    while offset < page.count {
      guard let (cell, hasRowID) = cell(at: offset) else {
        offset = nextStart(after: offset)
        continue
      }
      pieces.append(.bytes(page.slice(unexplained..<offset)))
      let end = min(startOfLaterCells(within: cell.range) ?? cell.range.upperBound, page.count)
      pieces.append(.cell(cut(cell, at: end, hasRowID: hasRowID), hasRowID: hasRowID))
      offset = end
      unexplained = end
    }
    return pieces + [.bytes(page.slice(from: unexplained))]
  }

  /// Returns the next offset worth trying. Runs of zeros are skipped, since no cell starts with four zeros.
  private func nextStart(after offset: Int) -> Int {
    var next = offset + 1
    while (try? page.littleEndian(UInt64.self, at: next, for: "free space")) == 0 { next += 5 }
    return next
  }

  private func cut(_ cell: Cell, at end: Int, hasRowID: Bool) -> Cell {
    guard end < cell.range.upperBound else { return cell }
    let whole = Cell.localSize(ofPayload: cell.payloadSize, hasRowID: hasRowID, usableSize: usableSize)
    let lost = cell.range.upperBound - end - (whole < cell.payloadSize ? Self.pointerSize : 0)
    return Cell(
      range: cell.range.lowerBound..<end, rowID: cell.rowID, local: cell.local.slice(upTo: whole - lost),
      payloadSize: cell.payloadSize, overflowPage: 0)
  }

  /// Returns the offset at which newer cells have overwritten the end of the cell in `range`, if they have.
  /// SQLite allocates from the end of free space, so a deleted cell loses its tail first.
  private func startOfLaterCells(within range: Range<Int>) -> Int? {
    let end = min(range.upperBound, page.count)
    var offset = range.lowerBound + Self.freeblockHeaderSize
    var runStart = 0
    var runEnd = -Self.maxPadding
    while offset < end {
      guard let later = cell(at: offset)?.0.range, later.upperBound <= page.count else {
        offset = nextStart(after: offset)
        continue
      }
      if offset > runEnd + Self.maxPadding { runStart = offset }
      offset = later.upperBound
      runEnd = later.upperBound
      if runEnd >= end - Self.maxPadding, isBoundary(runEnd) { return runStart }
    }
    return nil
  }

  private func cell(at offset: Int) -> (Cell, hasRowID: Bool)? {
    guard workBudget > 0, page.sqliteUInt32(at: offset) != 0 else { return nil }
    if let cell = intactCell(at: offset, hasRowID: true) { return (cell, true) }
    // Three zeros followed by an intact cell also look like the header of a small freeblock. The intact cell
    // at `offset + 3` is then preferred.
    if let cell = freedCell(at: offset),
      intactCell(at: offset + 3, hasRowID: true).map({ isBoundary($0.range.upperBound) }) != true
    {
      return (cell, true)
    }
    return intactCell(at: offset, hasRowID: false).map { ($0, false) }
  }

  /// Returns the intact cell at `start`, if its stated payload size equals the size that its record header
  /// implies.
  private func intactCell(at start: Int, hasRowID: Bool) -> Cell? {
    var offset = start
    guard let size = page.sqliteVarint(at: &offset), size >= 4,
      !hasRowID || page.sqliteVarint(at: &offset) != nil,
      let header = header(at: offset, within: size), header.payloadSize == size,
      let cell = Cell(in: page, at: start, hasRowID: hasRowID, usableSize: usableSize),
      cell.range.upperBound <= usableSize
    else { return nil }
    return isBoundary(cell.range.upperBound) || matchesTable(types(ofHeaderAt: offset), hasRowID: hasRowID)
      ? cell : nil
  }

  /// Reconstructs a table cell whose first four bytes were overwritten by a freeblock header. The result must
  /// match a table's columns, and end where the freeblock ends or another cell starts.
  private func freedCell(at start: Int) -> Cell? {
    guard mayHoldRows, let blockEnd = endOfFreeblock(at: start) else { return nil }
    let block = start..<blockEnd
    let visible = start + Self.freeblockHeaderSize
    // If the payload size and row id took four bytes or more, the record header has survived.
    for offset in visible...visible + 8 {
      guard let header = header(at: offset, within: .max) else { continue }
      if let cell = rebuiltCell(in: block, header.sum, body: header.end, types: { types(ofHeaderAt: offset) })
      {
        return cell
      }
    }
    // Otherwise the record header's length is lost, and in a short cell so is the first serial type. The
    // surviving types are read one at a time, and each is tried as the last.
    var later: [Int] = []
    var sum = TypeSum()
    later.reserveCapacity(16)
    var offset = visible
    while later.count < min(matcher.maxColumnCount, 127), sum.bodySize < 16384 {
      let isShort = offset + sum.bodySize - start <= Self.longestShortCell
      if isShort, let cell = shortCell(in: block, laterTypes: later, body: offset) { return cell }
      guard let type = page.sqliteVarint(at: &offset), sum.add(type) else { break }
      later.append(type)
      // First tries a lost first value of up to three bytes, such as the key `pin`. The guesses below would
      // leave it out, and take the three spare bytes for padding.
      if let cell = shortCell(in: block, laterTypes: later, body: offset, longestFirst: Self.maxPadding) {
        return cell
      }
      func withVisibleTypes() -> Cell? { rebuiltCell(in: block, sum, body: offset) { later } }
      func withLeadingNull() -> Cell? {
        var longer = sum
        _ = longer.add(0)
        return rebuiltCell(in: block, longer, body: offset) { [0] + later }
          .flatMap { isPlausibleGuess($0, types: [0] + later) ? $0 : nil }
      }
      let lacksFirst = owner?.rowIDColumn == 0 && owner?.columns.count == later.count + 1
      let guess =
        lacksFirst ? withLeadingNull() ?? withVisibleTypes() : withVisibleTypes() ?? withLeadingNull()
      if let guess { return guess }
    }
    return nil
  }

  /// Reconstructs a short cell whose first serial type is lost. The size of its first value is found by
  /// trying each size until the cell ends where the next one starts.
  private func shortCell(
    in block: Range<Int>, laterTypes: [Int], body: Int, longestFirst: Int = longestShortText
  ) -> Cell? {
    guard let owner, owner.rowIDColumn != 0, owner.columns.count == laterTypes.count + 1 else { return nil }
    let shortest = laterTypes.reduce(body) { $0 + (SQLiteRecord.size(ofType: $1) ?? 0) }
    let isText = owner.definitions[0].affinity == .text
    // If the lost value is text and no other value has bytes, there is no telling whether it is complete.
    guard shortest > body || !isText else { return nil }
    for size in 0...min(longestFirst, isText ? Self.longestShortText : 4) {
      let end = shortest + size
      guard end <= page.count, end - block.lowerBound <= Self.longestShortCell,
        !isText || size == 0 || page[body + size - 1] >= 0x20
      else { break }
      // SQLite merges adjacent freeblocks but leaves their old headers. So a header at `end` whose freeblock
      // ends where this one does marks the next freed cell.
      if end == block.upperBound || endOfFreeblock(at: end) == block.upperBound
        || intactCell(at: end, hasRowID: true) != nil
      {
        let types = [isText ? size * 2 + 13 : size] + laterTypes
        return rebuiltCell(in: block, TypeSum(of: types), body: body) { types }
          .flatMap { isPlausibleGuess($0, types: types) ? $0 : nil }
      }
    }
    return nil
  }

  /// Returns whether guessed serial types match a table, with no text or blob in a numeric column. Without
  /// this check, plain text could pass for a record header, since every letter is a valid serial type.
  private func isPlausibleGuess(_ cell: Cell, types: [Int]) -> Bool {
    cell.range.count <= Self.longestShortCell
      && matcher.tables(fitting: types, hasRowID: true, owner: owner).contains { table in
        zip(types, table.definitions).allSatisfy { $0 < 12 || $1.affinity == .text || $1.affinity == .none }
      }
  }

  /// Builds a cell from guessed serial types, if it fits the freeblock and a table. `types` is a closure
  /// because most guesses fail on size before the list is needed.
  private func rebuiltCell(in block: Range<Int>, _ sum: TypeSum, body: Int, types: () -> [Int]) -> Cell? {
    workBudget -= sum.count
    let bodySize = sum.bodySize
    guard bodySize <= block.upperBound - body || bodySize > usableSize / 2 else { return nil }
    let size = sum.headerSize + bodySize
    let localSize = Cell.localSize(ofPayload: size, hasRowID: true, usableSize: usableSize)
    let spills = localSize < size
    let localEnd = body + localSize - (size - bodySize)
    let end = localEnd + (spills ? Self.pointerSize : 0)
    let fitsBlock = localEnd > body && end <= min(block.upperBound, page.count) && size <= Int32.max
    let fillsBlock = end >= block.upperBound - Self.maxPadding
    guard fitsBlock, fillsBlock || isBoundary(end) else { return nil }
    let isExactFit = end == block.upperBound && !spills
    let types = types()
    guard matchesTable(types, hasRowID: true) || isExactFit && predatesAColumn(types) else { return nil }
    return Cell(
      range: block.lowerBound..<end, rowID: nil,
      local: Bytes(joining: [SQLiteRecord.header(for: types), page.slice(body..<localEnd)]),
      payloadSize: size, overflowPage: spills ? page.sqliteUInt32(at: localEnd) : 0)
  }

  private func matchesTable(_ types: [Int], hasRowID: Bool) -> Bool {
    workBudget -= 64
    return matcher.tables(fitting: types, hasRowID: hasRowID, owner: owner).first?.columns.count
      == types.count
  }

  /// Returns whether the types could be a row of the page's table from before a migration added columns.
  private func predatesAColumn(_ types: [Int]) -> Bool {
    types.count >= 3 && types.contains { $0 >= 12 }
      && matcher.tables(fitting: types, hasRowID: true, owner: owner).first === owner && owner != nil
  }

  /// Returns the end of the freeblock at `start`, or nil if the bytes there are not a plausible freeblock
  /// header.
  private func endOfFreeblock(at start: Int) -> Int? {
    let end = start + page.sqliteUInt16(at: start + 2)
    guard end > start + Self.freeblockHeaderSize, end <= usableSize else { return nil }
    let next = page.sqliteUInt16(at: start)
    return next == 0 || (next >= end && next < usableSize) ? end : nil
  }

  /// Returns whether the region ends at `offset`, or another cell or freeblock seems to start there.
  private func isBoundary(_ offset: Int) -> Bool {
    guard offset < page.count - Self.maxPadding else { return offset <= page.count }
    return (offset...offset + Self.maxPadding).contains { start in
      var next = start
      guard endOfFreeblock(at: start) == nil else { return start == offset }
      guard let size = page.sqliteVarint(at: &next) else { return false }
      if header(at: next, within: size)?.payloadSize == size { return true }
      return page.sqliteVarint(at: &next) != nil && header(at: next, within: size)?.payloadSize == size
    }
  }

  /// Parses a record header. Returns nil unless it describes a nonempty body and a payload of at most `limit`
  /// bytes.
  private func header(at start: Int, within limit: Int) -> (sum: TypeSum, end: Int, payloadSize: Int)? {
    var offset = start
    guard let length = page.sqliteVarint(at: &offset), length >= 2, length < limit,
      length <= min(max(matcher.maxColumnCount * 2 + 8, 32), 600), length <= page.count - start
    else { return nil }
    var sum = TypeSum()
    while offset < start + length {
      guard let type = page.sqliteVarint(at: &offset), sum.add(type), length + sum.bodySize <= limit else {
        return nil
      }
      workBudget -= 1
    }
    return offset == start + length && sum.bodySize > 0 ? (sum, offset, length + sum.bodySize) : nil
  }

  private func types(ofHeaderAt start: Int) -> [Int] { SQLiteRecord.types(in: page.slice(from: start)) }
}
