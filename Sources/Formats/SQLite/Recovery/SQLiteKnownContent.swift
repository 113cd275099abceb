import ResidueModel

/// Remembers live and already recovered content by its hash, as a log repeats a page hundreds of times.
final class SQLiteKnownContent {
  /// Past this many entries, repeats are recovered again. That costs time but loses nothing.
  private static let capacity: Int = 6 << 20

  /// Bytes that were seen in one role are still new in another.
  enum Role: Int {
    case stretch = -1
    case overflowPage = -2
    case value = -3
  }

  private let pager: SQLitePager
  private let usage: SQLitePageUsage
  private var hashes: HashSet = .init()
  /// The page of a live cell, by its row id and size.
  private var livePages: [UInt64: Int] = [:]
  private var hasLiveContent: Bool = false

  init(_ database: SQLiteDatabase) {
    pager = database.pager
    usage = database.usage
  }

  /// Whether the bytes are neither a live overflow page's nor seen before.
  func isNew(_ bytes: Bytes, as role: Role) throws(FormatError) -> Bool {
    try learnLiveContent()
    return insert(bytes.quickHash(seed: role.rawValue))
  }

  /// Whether the cell is neither a live one, nor the start of one, nor seen before. Where the `root` of its
  /// table is certain, only that table's cells count: the same bytes have other names in another.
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

  /// Put off until something is found, so that a clean database is read once.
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
        // As any cell, as a live one, and as one of its table.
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
