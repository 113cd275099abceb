import ResidueModel

/// Reads a SQLite database from its b-trees, a few pages at a time.
///
/// It runs no SQL, so it needs none of the collations, tokenizers and functions that a schema names.
package final class SQLiteDatabase {
  package static let magic: Bytes = "SQLite format 3\0"

  /// The table that describes the others. It is not among ``tables``.
  package let schema: SQLiteTable = SQLiteTable(
    name: "sqlite_master", rootPage: 1, sql: "(type TEXT, name TEXT, tbl_name TEXT, rootpage INT, sql TEXT)")
  package private(set) var tables: [SQLiteTable] = []
  /// Set when the header or the schema is damaged, so that ``tables`` may lack some.
  package private(set) var damage: FormatError?

  let pager: SQLitePager
  let walker: SQLiteTreeWalker

  /// Opens the database as its app would find it. None of the three sources is written to.
  package init(
    _ main: any ByteSource, wal: (any ByteSource)? = nil, journal: (any ByteSource)? = nil
  ) throws(FormatError) {
    pager = try SQLitePager(main, wal: wal, journal: journal)
    walker = SQLiteTreeWalker(pager)
    damage = pager.headerDamage
    var roots: Set<Int> = [1]
    do {
      try forEachRow(in: schema) { _, row in
        guard let root = row[3].int, root != 0, row[0].bytes == "table" else { return }
        guard roots.insert(root).inserted else {
          damage = damage ?? .because("second reference to page", root)
          return
        }
        tables.append(SQLiteTable(name: row[1].string ?? "", rootPage: root, sql: row[4].bytes ?? Bytes()))
      }
    } catch {
      damage = damage ?? error as? FormatError
    }
  }

  /// The table of that name, whatever its case.
  package func table(named name: String) -> SQLiteTable? {
    tables.first { $0.name.lowercased() == name.lowercased() }
  }

  /// Visits a table's rows. `values` has at least one for each of the table's columns, with text as UTF-8.
  ///
  /// - Throws: `FormatError` once the intact rows are visited, or what `visit` throws.
  package func forEachRow(
    in table: SQLiteTable, _ visit: (_ rowID: Int64?, _ values: [Value]) throws -> Void
  ) throws {
    try walker.forEachRecord(root: table.rootPage) { rowID, values in
      table.arrange(&values, rowID: rowID)
      try visit(rowID, values)
    }
  }
}
