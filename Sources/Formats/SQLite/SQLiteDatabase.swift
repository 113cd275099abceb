import ResidueModel

/// Reads a SQLite database from its b-trees, a few pages at a time.
///
/// It runs no SQL, so it needs none of the collations, tokenizers and functions that a schema names.
/// Format: https://www.sqlite.org/fileformat2.html
package final class SQLiteDatabase {
  package static let magic: Bytes = "SQLite format 3\0"

  /// The table that describes the others. It is not among ``tables``.
  package let schema: SQLiteTable = .init(
    name: "sqlite_master", rootPage: 1, sql: "(type TEXT, name TEXT, tbl_name TEXT, rootpage INT, sql TEXT)")
  package private(set) var tables: [SQLiteTable] = []
  /// Set when the file is cut off or its header or schema is damaged, so that ``tables`` may lack some.
  package private(set) var damage: FormatError?

  /// By the names of the tables that hold their pages. They are empty until a reader adds those tables' rows.
  package private(set) var fullTextIndexes: [String: FullTextIndex] = [:]

  let pager: SQLitePager
  let usage: SQLitePageUsage = .init()
  private var indexRoots: [Int] = []
  private var cursors: [Int: SQLiteCursor] = [:]

  /// Whether `head` starts as a write-ahead log or a hot journal does.
  package static func isCompanion(_ head: Bytes) -> Bool {
    SQLiteWriteAheadLog.hasSignature(head) || head.hasPrefix(SQLiteJournal.magic)
  }

  /// Whether `head` has a database's header, even one that has lost its signature.
  package static func hasHeader(_ head: Bytes) -> Bool {
    head.hasPrefix(magic) || (head.has("@  ", at: 21) && SQLiteHeader.isPageSize(head.sqliteUInt16(at: 16)))
  }

  /// Opens the database as its app would find it. None of the three sources is written to.
  package init(
    _ main: any ByteSource, wal: (any ByteSource)? = nil, journal: (any ByteSource)? = nil
  ) throws(FormatError) {
    pager = try SQLitePager(main, wal: wal, journal: journal)
    damage = pager.damage
    var roots: Set<Int> = [1]
    var virtualTables: [String: Bytes] = [:]
    let cursor = rows(in: schema)
    while let row = cursor.next() {
      guard let root = row.values[3].int, root != 0 else {
        guard row.values[0].bytes == "table", let name = row.values[1].string, let sql = row.values[4].bytes
        else { continue }
        virtualTables[name + "_content"] = sql
        let index = FullTextIndex(name: name, sql: sql)
        for table in index.tableNames { fullTextIndexes[table] = index }
        continue
      }
      if !roots.insert(root).inserted {
        damage = damage ?? .because("second reference to page", root)
      } else if let table = SQLiteTable(schemaRow: row.values) {
        tables.append(table)
      } else {
        indexRoots.append(root)
      }
    }
    damage = damage ?? cursor.damage
    for table in tables { virtualTables[table.name].map(table.takeAliases) }
  }

  /// Why the write-ahead log may lack something. `index` is the start of the `-shm` file.
  package func damageToLog(givenIndex index: Bytes?) -> FormatError? {
    guard let log = pager.log else { return pager.hasUnreadableLog ? SQLiteWriteAheadLog.invalidHeader : nil }
    return log.damage ?? index.flatMap(log.commitsMissing(fromIndex:))
  }

  /// The table of that name, whatever its case.
  package func table(named name: String) -> SQLiteTable? {
    let wanted = name.lowercased()
    return tables.first { $0.name.lowercased() == wanted }
  }

  package func rows(in table: SQLiteTable) -> SQLiteCursor { cursor(root: table.rootPage, table: table) }

  /// Visits what the files hold besides the rows of ``tables``: old and deleted rows, rows that damage cut
  /// off, and bytes that make no row. Copies of live rows and repeats are left out.
  ///
  /// - Throws: `FormatError` after the last of them if any tree is damaged, or what a closure throws.
  package func recover(
    rows: @escaping (SQLiteRow) throws -> Void, fragments: @escaping (SQLiteFragment) throws -> Void
  ) throws {
    var damage = damage
    for root in tables.map(\.rootPage) + indexRoots {
      let cursor = cursors[root] ?? cursor(root: root, table: nil)
      while cursor.next() != nil {}
      damage = damage ?? cursor.damage
    }
    let output = SQLiteRecoveryOutput(self, rows: rows, fragments: fragments)
    try SQLiteRecovery(self, isDamaged: damage != nil, output: output).run()
    if let damage { throw damage }
  }

  private func cursor(root: Int, table: SQLiteTable?) -> SQLiteCursor {
    let cursor = SQLiteCursor(root: root, table: table, pager: pager, usage: usage)
    cursors[root] = cursor
    return cursor
  }
}
