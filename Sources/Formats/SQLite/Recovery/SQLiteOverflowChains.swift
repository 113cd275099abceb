import ResidueModel

/// Follows the overflow pages of recovered cells, which may since have been put to other use.
struct SQLiteOverflowChains {
  private let pager: SQLitePager
  private let usage: SQLitePageUsage
  private let history: SQLitePageHistory
  private let known: SQLiteKnownContent
  /// How much of each image a recovered cell accounts for, and how many cells have led to it.
  private var used: [SQLitePageImage: (length: Int, cells: Int)] = [:]
  /// How many more pages may be followed, as forged cells could all lead into one long chain.
  private var steps: Int

  init(pager: SQLitePager, usage: SQLitePageUsage, history: SQLitePageHistory, known: SQLiteKnownContent) {
    self.known = known
    steps =
      16
      * (64 + pager.main.size / pager.header.pageSize + pager.replacements.count + history.oldVersions.count)
    self.pager = pager
    self.usage = usage
    self.history = history
  }

  func usedLength(of image: SQLitePageImage) -> Int? { used[image]?.length }

  /// The pages listed on a trunk page of the free list, if `page` looks like one.
  func freelistLeaves(in page: Bytes) -> [Int]? {
    let count = page.sqliteUInt32(at: 4)
    guard page.sqliteUInt32(at: 0) <= history.lastPage, 8 + count * 4 <= page.count else { return nil }
    let leaves = (0..<count).lazy.map { page.sqliteUInt32(at: 8 + $0 * 4) }
    return leaves.allSatisfy { $0 >= 2 && $0 <= history.lastPage } ? Array(leaves) : nil
  }

  /// The cell's payload, up to the first page that is no longer its own.
  mutating func payload(
    of cell: SQLiteTreePage.Cell, at moment: SQLitePageHistory.Moment, isFreed: Bool
  ) throws(FormatError) -> Bytes {
    var parts = [cell.local]
    var links: [(image: SQLitePageImage, length: Int)] = []
    var seen: Set<Int> = []
    var (next, missing) = (cell.overflowPage, cell.payloadSize - cell.local.count)
    while missing > 0, steps > 0, cell.payloadSize - missing < Limits.loadedBytes, seen.insert(next).inserted,
      let image = history.image(of: next, at: moment), isAvailable(image, isFreed: isFreed)
    {
      steps -= 1
      let page = try pager.read(image)
      let part = page.slice(from: 4).slice(upTo: missing)
      (next, missing) = (page.sqliteUInt32(at: 0), missing - part.count)
      guard !part.isEmpty, next <= history.lastPage, !isTrunk(page, image),
        !isFreed || !(page.isAllZero || known.contains(page.slice(from: 4), as: .overflowPage))
      else {
        break
      }
      // A chain of another length is another row's.
      guard (next == 0) == (missing == 0) || page.count < pager.header.usableSize else { return cell.local }
      parts.append(part.detached)
      links.append((image, 4 + part.count))
      if page.count < pager.header.usableSize { break }
    }
    for link in links { used[link.image] = (link.length, (used[link.image]?.cells ?? 0) + 1) }
    return Bytes(joining: parts)
  }

  /// A trunk that lists nothing looks like an overflow page that starts with zeros.
  private func isTrunk(_ page: Bytes, _ image: SQLitePageImage) -> Bool {
    image == pager.currentImage(of: pager.header.firstFreelistTrunk)
      || freelistLeaves(in: page)?.isEmpty == false
  }

  private func isAvailable(_ image: SQLitePageImage, isFreed: Bool) -> Bool {
    // Versions of a row that was updated in place share pages; a few of them are enough.
    guard isFreed else { return used[image]?.cells ?? 0 < 8 }
    return used[image] == nil
      && (usage.visits[image.number] == nil || image != pager.currentImage(of: image.number))
  }

  /// Joins overflow pages whose cell is gone, so that a value which crosses pages is still in one piece.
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
