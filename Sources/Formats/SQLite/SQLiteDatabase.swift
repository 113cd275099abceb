import ResidueModel

/// Reads a SQLite database directly from its b-trees, a few pages at a time.
///
/// Use ``rows(in:)`` for the live rows of each of ``tables``, and then ``recover(rows:fragments:)`` for
/// deleted data. No SQL is run, so the collations, tokenizers and functions that a schema names are not
/// needed.
/// Format: https://www.sqlite.org/fileformat2.html
package final class SQLiteDatabase {
  package static let magic: Bytes = "SQLite format 3\0"

  /// The `sqlite_master` table, which describes the others. It is not included in ``tables``.
  package let schema: SQLiteTable = .init(
    name: "sqlite_master", rootPage: 1, sql: "(type TEXT, name TEXT, tbl_name TEXT, rootpage INT, sql TEXT)")
  package private(set) var tables: [SQLiteTable] = []
  /// Set if the file is truncated or its header or schema is damaged, in which case ``tables`` may be
  /// incomplete.
  package private(set) var damage: FormatError?

  /// The full-text indexes, keyed by the names of the tables that store them, such as `notes_data` for the
  /// index `notes`. An index has no terms until the caller adds the rows of those tables to it.
  package private(set) var fullTextIndexes: [String: FullTextIndex] = [:]

  let pager: SQLitePager
  let usage: SQLitePageUsage = .init()
  private var indexRoots: [Int] = []
  private var cursors: [Int: SQLiteCursor] = [:]

  /// Returns whether `head` is the start of a write-ahead log or a hot journal.
  package static func isCompanion(_ head: Bytes) -> Bool {
    SQLiteWriteAheadLog.hasSignature(head) || head.hasPrefix(SQLiteJournal.magic)
  }

  /// Returns whether `head` is a database header, even if its signature has been overwritten.
  package static func hasHeader(_ head: Bytes) -> Bool {
    head.hasPrefix(magic) || (head.has("@  ", at: 21) && SQLiteHeader.isPageSize(head.sqliteUInt16(at: 16)))
  }

  /// Opens the database in the state that its app would see. None of the three files is modified.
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
    for table in tables { virtualTables[table.name].map(table.setAliases) }
  }

  /// Returns the reason why the write-ahead log may be incomplete, if any. `index` is the start of the `-shm`
  /// file.
  package func damageToLog(givenIndex index: Bytes?) -> FormatError? {
    guard let log = pager.log else { return pager.hasUnreadableLog ? SQLiteWriteAheadLog.invalidHeader : nil }
    return log.damage ?? index.flatMap(log.commitsMissing(fromIndex:))
  }

  /// Returns the table with the given name, ignoring case.
  package func table(named name: String) -> SQLiteTable? {
    let wanted = name.lowercased()
    return tables.first { $0.name.lowercased() == wanted }
  }

  package func rows(in table: SQLiteTable) -> SQLiteCursor { cursor(root: table.rootPage, table: table) }

  /// Visits everything in the files besides the live rows: old and deleted rows, rows that damage made
  /// unreachable, and bytes that form no row. Duplicates and copies of live rows are left out.
  ///
  /// - Throws: Whatever a closure throws, or a `FormatError` after the last visit if any b-tree is damaged.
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
