import ResidueModel

/// A row of a table, or what could be recovered of one.
package struct SQLiteRow {
  /// The row's table, or nil if a recovered row matches no table or several.
  package let table: SQLiteTable?
  /// The row id. Nil in a WITHOUT ROWID table or an index, or if the id was overwritten.
  package let id: Int64?
  /// The row's values, with text as UTF-8. There is at least one for each of the table's columns.
  package var values: [Value]
  /// Where the row was recovered from. Nil for a live row that was read through its table.
  package var origin: SQLiteOrigin?

  package var state: DataState { origin?.state ?? .live }

  package subscript(column: String) -> Value? { table?.column(named: column).map { values[$0] } }
}

/// Recovered bytes that do not form a complete value.
package struct SQLiteFragment {
  package let bytes: Bytes
  package let origin: SQLiteOrigin
  package var table: SQLiteTable?
  /// If the bytes are the start of a known column's value, the name of that column.
  package var column: String?
}

/// The page that recovered content was found on. Its description is a location such as `free page 12`.
package struct SQLiteOrigin: CustomStringConvertible {
  package enum Kind: String {
    case freeSpace = "free space of page"
    case freePage = "free page"
    case replacedPage = "replaced page"
    case log = "write-ahead log copy of page"
    case journal = "journal copy of page"
    /// A page that was never deleted, but that damage has disconnected from its table.
    case salvaged = "salvaged page"
  }

  package let kind: Kind
  let page: Int

  package var state: DataState { kind == .salvaged ? .live : .remnant }
  package var description: String { "\(kind.rawValue) \(page)" }
}
