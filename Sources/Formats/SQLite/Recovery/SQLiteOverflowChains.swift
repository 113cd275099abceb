import ResidueModel

/// Follows the overflow pages of recovered cells, allowing for pages that have since been reused.
struct SQLiteOverflowChains {
  private let pager: SQLitePager
  private let usage: SQLitePageUsage
  private let history: SQLitePageHistory
  private let known: SQLiteKnownContent
  /// For each overflow page, the number of bytes that a recovered cell used, and how many cells have led to
  /// it.
  private var used: [SQLitePageImage: (length: Int, cells: Int)] = [:]
  /// How many more pages may be followed. Without a limit, many forged cells could all lead into one long
  /// chain.
  private var pagesLeft: Int

  init(pager: SQLitePager, usage: SQLitePageUsage, history: SQLitePageHistory, known: SQLiteKnownContent) {
    self.known = known
    pagesLeft =
      16
      * (64 + pager.main.size / pager.header.pageSize + pager.replacements.count + history.oldVersions.count)
    self.pager = pager
    self.usage = usage
    self.history = history
  }

  func usedLength(of image: SQLitePageImage) -> Int? { used[image]?.length }

  /// Returns the free pages that a freelist trunk page lists, or nil if `page` does not look like a trunk.
  func freelistLeaves(in page: Bytes) -> [Int]? {
    let count = page.sqliteUInt32(at: 4)
    guard page.sqliteUInt32(at: 0) <= history.lastPage, 8 + count * 4 <= page.count else { return nil }
    let leaves = (0..<count).lazy.map { page.sqliteUInt32(at: 8 + $0 * 4) }
    return leaves.allSatisfy { $0 >= 2 && $0 <= history.lastPage } ? Array(leaves) : nil
  }

  /// Returns a cell's payload, stopping at the first overflow page that no longer belongs to the cell.
  mutating func payload(
    of cell: SQLiteTreePage.Cell, at moment: SQLitePageHistory.Moment, isFreed: Bool
  ) throws(FormatError) -> Bytes {
    var parts = [cell.local]
    var links: [(image: SQLitePageImage, length: Int)] = []
    var seen: Set<Int> = []
    var next = cell.overflowPage
    var missing = cell.payloadSize - cell.local.count
    while missing > 0, pagesLeft > 0, cell.payloadSize - missing < Limits.loadedBytes,
      seen.insert(next).inserted,
      let image = history.image(of: next, at: moment), isAvailable(image, isFreed: isFreed)
    {
      pagesLeft -= 1
      let page = try pager.read(image)
      let part = page.slice(from: 4).slice(upTo: missing)
      next = page.sqliteUInt32(at: 0)
      missing -= part.count
      guard !part.isEmpty, next <= history.lastPage, !isTrunk(page, image),
        !isFreed || !(page.isAllZero || known.contains(page.slice(from: 4), as: .overflowPage))
      else {
        break
      }
      // If the chain ends before the payload does, or goes on after it, its pages now belong to another row.
      guard (next == 0) == (missing == 0) || page.count < pager.header.usableSize else { return cell.local }
      parts.append(part.detached)
      links.append((image, 4 + part.count))
      if page.count < pager.header.usableSize { break }
    }
    for link in links { used[link.image] = (link.length, (used[link.image]?.cells ?? 0) + 1) }
    return Bytes(joining: parts)
  }

  /// Returns whether a page is a freelist trunk, which lists free pages. A trunk with an empty list looks
  /// like an overflow page, so it is recognised only if the database header points to it.
  private func isTrunk(_ page: Bytes, _ image: SQLitePageImage) -> Bool {
    image == pager.currentImage(of: pager.header.firstFreelistTrunk)
      || freelistLeaves(in: page)?.isEmpty == false
  }

  private func isAvailable(_ image: SQLitePageImage, isFreed: Bool) -> Bool {
    // Versions of a row that was updated in place share overflow pages, so up to eight cells may use a page.
    guard isFreed else { return used[image]?.cells ?? 0 < 8 }
    return used[image] == nil
      && (usage.visits[image.number] == nil || image != pager.currentImage(of: image.number))
  }

  /// Visits the chains of overflow pages whose cell is gone. Each chain is joined, so that a value that
  /// crosses pages stays in one piece.
  func forEachStrayChain(
    among versions: [SQLitePageHistory.Version], _ visit: (Bytes, SQLitePageHistory.Version) throws -> Void
  ) throws {
    var successors: [SQLitePageImage: SQLitePageImage] = [:]
    for version in versions {
      let next = try pager.read(version.image).sqliteUInt32(at: 0)
      successors[version.image] = history.image(of: next, at: version.moment)
    }
    let followers = Set(successors.values)
    var waiting = Set(versions.map(\.image))
    for first in versions.filter({ !followers.contains($0.image) }) + versions {
      var parts: [Bytes] = []
      var next: SQLitePageImage? = first.image
      while let image = next, parts.count * pager.header.pageSize < 16 << 20, waiting.remove(image) != nil {
        parts.append(try pager.read(image).slice(from: 4).detached)
        next = successors[image]
      }
      if !parts.isEmpty { try visit(Bytes(joining: parts), first) }
    }
  }
}
