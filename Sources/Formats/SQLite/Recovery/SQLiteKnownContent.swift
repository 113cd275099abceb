import ResidueModel

/// Remembers the hashes of live and already recovered content, so that recovery reports nothing twice. A
/// write-ahead log can hold hundreds of copies of one page.
final class SQLiteKnownContent {
  /// The most hashes that are kept. Beyond it, duplicates are recovered again, which costs time but loses
  /// nothing.
  private static let capacity: Int = 6 << 20

  /// What the bytes were found as. The role seeds the hash, so bytes seen as a free region are
  /// still new as a value.
  enum Role: Int {
    case freeRegion = -1
    case overflowPage = -2
    case value = -3
  }

  private let pager: SQLitePager
  private let usage: SQLitePageUsage
  private var hashes: HashSet = .init()
  /// The page number of each live cell, keyed by the cell's row id and payload size.
  private var livePages: [UInt64: Int] = [:]
  private var hasLiveContent: Bool = false

  init(_ database: SQLiteDatabase) {
    pager = database.pager
    usage = database.usage
  }

  /// Returns whether the bytes are new in this role, and remembers them. Live overflow pages count as seen.
  func isNew(_ bytes: Bytes, as role: Role) throws(FormatError) -> Bool {
    try learnLiveContent()
    return insert(bytes.quickHash(seed: role.rawValue))
  }

  /// Returns whether a cell is new, and remembers it. A whole or truncated copy of a live cell is not new.
  ///
  /// Pass `root`, the root page of the cell's table, if that table is certain. An identical live cell of
  /// another table then does not count, because the same bytes have different column names there.
  func isNew(_ cell: SQLiteTreePage.Cell, root: Int?) throws(FormatError) -> Bool {
    try learnLiveContent()
    let hash = cell.local.quickHash(seed: cell.overflowPage)
    let isNewAnywhere = insert(hash)
    guard
      isNewAnywhere || root.map({ hashes.contains(~hash) && insert(Self.hash(hash, inTable: $0)) }) == true
    else {
      return false
    }
    guard cell.spills, cell.overflowPage == 0, let page = livePages[Self.key(cell)] else { return true }
    return try pager.page(page).find(cell.local) == nil
  }

  func contains(_ bytes: Bytes, as role: Role) -> Bool {
    hashes.contains(bytes.quickHash(seed: role.rawValue))
  }

  func remember(_ bytes: Bytes, as role: Role) { _ = insert(bytes.quickHash(seed: role.rawValue)) }

  private func insert(_ hash: UInt64) -> Bool {
    hashes.count < Self.capacity ? hashes.insert(hash) : !hashes.contains(hash)
  }

  /// Hashes all live cells and overflow pages. This runs on first use, so a database with no deleted data is
  /// read only once.
  private func learnLiveContent() throws(FormatError) {
    guard !hasLiveContent else { return }
    hasLiveContent = true
    for number in usage.visits.keys.sorted() where hashes.count < Self.capacity / 2 {
      let bytes = try pager.page(number)
      guard let page = SQLiteTreePage(bytes, number: number, usableSize: pager.header.usableSize) else {
        remember(bytes.slice(from: 4), as: .overflowPage)
        continue
      }
      let broken = usage.brokenCells[number] ?? []
      for index in 0..<(page.hasPayloads ? page.cellCount : 0) where !broken.contains(index) {
        guard let cell = page.cell(index) else { continue }
        let hash = cell.local.quickHash(seed: cell.overflowPage)
        // Three hashes record that the cell was seen, that it is live, and which table it belongs to.
        for form in [hash, ~hash, Self.hash(hash, inTable: usage.visits[number]?.root ?? 0)] {
          hashes.insert(form)
        }
        livePages[Self.key(cell)] = number
      }
    }
  }

  private static func key(_ cell: SQLiteTreePage.Cell) -> UInt64 {
    UInt64(bitPattern: cell.rowID ?? 0) << 24 ^ UInt64(cell.payloadSize)
  }

  private static func hash(_ hash: UInt64, inTable root: Int) -> UInt64 {
    hash &+ UInt64(truncatingIfNeeded: root) &* 0x9E37_79B9_7F4A_7C15
  }
}
