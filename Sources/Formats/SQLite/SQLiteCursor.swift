import ResidueModel

/// Iterates over the readable rows of one b-tree, in row id order if the table has row ids. Damaged rows and
/// pages are skipped.
package final class SQLiteCursor {
  private let pager: SQLitePager
  private let usage: SQLitePageUsage
  private let table: SQLiteTable?
  private let visit: SQLitePageUsage.Traversal
  private var pending: [Int]
  private var current: (number: Int, page: SQLiteTreePage)?
  private var cells: Range<Int> = 0..<0
  /// The bytes of the current page that no cell has used yet. Without this limit, overlapping cells could
  /// make one page yield gigabytes.
  private var unusedBytes: Int = 0
  /// The first error that made the cursor skip a row or a page, if any.
  package private(set) var damage: FormatError?

  /// Creates a cursor. If `table` is nil, the cursor returns no rows and only marks the tree's pages as used.
  init(root: Int, table: SQLiteTable?, pager: SQLitePager, usage: SQLitePageUsage) {
    self.pager = pager
    self.usage = usage
    self.table = table
    visit = usage.startTraversal(root: root)
    pending = [root]
  }

  package func next() -> SQLiteRow? {
    while true {
      if let index = cells.popFirst(), let current {
        do { if let row = try row(index, of: current.page, number: current.number) { return row } } catch {
          usage.brokenCells[current.number, default: []].insert(index)
          damage = damage ?? error
        }
      } else if let number = pending.popLast() {
        do { try enter(number) } catch { damage = damage ?? error }
      } else {
        return nil
      }
    }
  }

  private func enter(_ number: Int) throws(FormatError) {
    let bytes = try pager.page(number)
    guard let page = SQLiteTreePage(bytes, number: number, usableSize: pager.header.usableSize) else {
      throw .because("invalid page", number)
    }
    try usage.claim(number, for: visit)
    if page.hasLeftovers { usage.pagesWithLeftovers.insert(number) }
    if !page.isLeaf { pending += (0...page.cellCount).reversed().map(page.child) }
    current = (number, page)
    cells = 0..<(page.hasPayloads ? page.cellCount : 0)
    unusedBytes = bytes.count
  }

  private func row(_ index: Int, of page: SQLiteTreePage, number: Int) throws(FormatError) -> SQLiteRow? {
    guard let cell = page.cell(index), cell.range.count <= unusedBytes else {
      throw .because("invalid cell on page", number)
    }
    unusedBytes -= cell.range.count
    let payload = try payload(of: cell)
    guard let table else { return nil }
    var (values, rest) = SQLiteRecord.decode(payload, encoding: pager.header.encoding)
    guard rest == nil else { throw .because("invalid record on page", number) }
    table.arrange(&values, rowID: cell.rowID)
    return SQLiteRow(table: table, id: cell.rowID, values: values)
  }

  private func payload(of cell: SQLiteTreePage.Cell) throws(FormatError) -> Bytes {
    guard cell.spills else { return cell.local }
    guard cell.payloadSize <= Limits.loadedBytes else { throw .limit("bytes held in memory") }
    var parts = [cell.local]
    var next = cell.overflowPage
    var missing = cell.payloadSize - cell.local.count
    while missing > 0 {
      let page = try pager.page(next)
      guard page.sqliteUInt32(at: 0) <= pager.pageCount else { throw .because("invalid overflow page", next) }
      try usage.claim(next, for: visit)
      let part = page.slice(from: 4).slice(upTo: missing)
      if !page.slice(from: 4 + part.count).isAllZero { usage.overflowTails[next] = 4 + part.count }
      // Past 64 pages, each page's bytes are copied, since a slice would keep its whole 64 KB cache
      // block in memory.
      parts.append(parts.count < 64 ? part : part.detached)
      next = page.sqliteUInt32(at: 0)
      missing -= part.count
    }
    return Bytes(joining: parts)
  }
}
