import ResidueModel

/// Walks b-trees, and remembers which tree each page belongs to.
final class SQLiteTreeWalker {
  struct Visit {
    let root: Int
    let walk: Int
  }

  private let pager: SQLitePager
  private var walks: Int = 0
  private(set) var visits: [Int: Visit] = [:]

  init(_ pager: SQLitePager) { self.pager = pager }

  /// Visits the sound records under `root`, in row id order where there are row ids, and then throws if
  /// any was damaged.
  func forEachRecord(root: Int, _ body: (Int64?, inout [Value]) throws -> Void) throws {
    walks += 1
    let visit = Visit(root: root, walk: walks)
    var pending = [root]
    var damage: FormatError?
    while let number = pending.popLast() {
      let page: SQLiteTreePage
      do { page = try treePage(number, visit) } catch {
        damage = damage ?? error
        continue
      }
      if !page.isLeaf { pending += (0...page.cellCount).reversed().map(page.child) }
      // Cells that share bytes could make one page yield gigabytes.
      var room = page.bytes.count
      for index in 0..<(page.hasPayloads ? page.cellCount : 0) {
        var row: (id: Int64?, values: [Value])
        do throws(FormatError) {
          guard let cell = page.cell(index), cell.range.count <= room else {
            throw .because("invalid cell on page", number)
          }
          room -= cell.range.count
          let (values, rest) = SQLiteRecord.decode(
            try payload(of: cell, visit), encoding: pager.header.encoding)
          guard rest == nil else { throw .because("invalid record on page", number) }
          row = (cell.rowID, values)
        } catch {
          damage = damage ?? error
          continue
        }
        try body(row.id, &row.values)
      }
    }
    if let damage { throw damage }
  }

  private func treePage(_ number: Int, _ visit: Visit) throws(FormatError) -> SQLiteTreePage {
    guard
      let page = SQLiteTreePage(try claim(number, visit), number: number, usableSize: pager.header.usableSize)
    else { throw .because("invalid page", number) }
    return page
  }

  /// A page has one place in one tree, which rules out cycles.
  private func claim(_ number: Int, _ visit: Visit) throws(FormatError) -> Bytes {
    let bytes = try pager.page(number)
    if let earlier = visits[number], earlier.root != visit.root || earlier.walk == visit.walk {
      throw .because("second reference to page", number)
    }
    visits[number] = visit
    return bytes
  }

  private func payload(of cell: SQLiteTreePage.Cell, _ visit: Visit) throws(FormatError) -> Bytes {
    guard cell.local.count < cell.payloadSize else { return cell.local }
    guard cell.payloadSize <= Limits.loadedBytes else { throw .limit("bytes held in memory") }
    var parts = [cell.local]
    var (next, missing) = (cell.overflowPage, cell.payloadSize - cell.local.count)
    while missing > 0 {
      let page = try claim(next, visit)
      let part = page.slice(from: 4).slice(upTo: missing)
      // A copy, as a scattered chain would otherwise keep a block alive for each of its pages.
      parts.append(parts.count < 64 ? part : part.detached)
      (next, missing) = (page.sqliteUInt32(at: 0), missing - part.count)
    }
    return Bytes(joining: parts)
  }
}
