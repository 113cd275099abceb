import ResidueModel

/// Works out which table a recovered record came from, by the number and types of its values.
final class SQLiteTableMatcher {
  private static let maxTablesPerWidth: Int = 256

  private var byWidth: [Int: [SQLiteTable]] = [:]
  private var byRoot: [Int: SQLiteTable] = [:]
  private var names: Set<String> = []
  /// The largest number of columns in any table.
  private(set) var maxColumnCount: Int = 0

  init(_ tables: [SQLiteTable]) { tables.forEach(add) }

  /// Adds a table, such as a dropped one whose `CREATE TABLE` statement was recovered.
  func add(_ table: SQLiteTable) {
    guard names.insert(table.name).inserted else { return }
    byRoot[table.rootPage] = byRoot[table.rootPage] ?? table
    if byWidth[table.columns.count, default: []].count < Self.maxTablesPerWidth {
      byWidth[table.columns.count, default: []].append(table)
    }
    maxColumnCount = max(maxColumnCount, table.columns.count)
  }

  func table(rootedAt page: Int) -> SQLiteTable? { byRoot[page] }

  /// Returns the tables that best match a record's serial types. `owner`, the table that the page belongs to
  /// now, is preferred but not assumed, because SQLite reuses pages.
  func tables(fitting types: [Int], hasRowID: Bool, owner: SQLiteTable?) -> [SQLiteTable] {
    // A record with no row id is compared only with `owner`. It may be an index entry, which could match a
    // WITHOUT ROWID table by chance.
    let candidates = hasRowID ? byWidth[types.count] ?? [] : []
    let ownScore = owner.flatMap { $0.hasRowIDs == hasRowID ? Self.score(types, in: $0) : nil }
    if let owner, ownScore != nil, owner.columns.count == types.count { return [owner] }
    let scored = candidates.filter(\.hasRowIDs).compactMap { table in
      Self.score(types, in: table).map { (table, $0) }
    }
    let best = scored.map(\.1).max()
    // A row written before a column was added has fewer values than its table has columns.
    if let owner, let ownScore, types.count * 2 > owner.columns.count, ownScore > best ?? .min {
      return [owner]
    }
    return scored.filter { $0.1 == best }.map(\.0)
  }

  /// Scores how well the serial types agree with a table's column types. Returns nil if the table cannot hold
  /// them.
  private static func score(_ types: [Int], in table: SQLiteTable) -> Int? {
    guard types.count <= table.columns.count else { return nil }
    var score = 0
    for (type, column) in zip(types, table.storageOrder) {
      if column == table.rowIDColumn {
        guard type == 0 else { return nil }
        score += 1
      } else if type != 0 {
        switch table.definitions[column].affinity {
        case .text where type < 12: return nil
        case .text: score += type & 1
        case .numeric, .real: score += type < 12 ? 1 : -1
        case .none: score += type >= 12 && type & 1 == 0 ? 1 : 0
        }
      }
    }
    return score
  }
}
