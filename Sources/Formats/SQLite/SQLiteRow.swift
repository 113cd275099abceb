import ResidueModel

/// A row of a table, or what could be recovered of one.
package struct SQLiteRow {
  /// Nil when a recovered row fits no table, or several.
  package let table: SQLiteTable?
  package let id: Int64?
  /// At least one for each of the table's columns, with text as UTF-8.
  package var values: [Value]
  /// Set when the row was not reached through its table.
  package var origin: SQLiteOrigin?

  package var state: DataState { origin?.state ?? .live }

  package subscript(column: String) -> Value? { table?.column(named: column).map { values[$0] } }
}

/// Bytes that make no whole value.
package struct SQLiteFragment {
  package let bytes: Bytes
  package let origin: SQLiteOrigin
  package var table: SQLiteTable?
  /// The column whose value the bytes are the start of.
  package var column: String?
}

/// Where recovered content lay.
package struct SQLiteOrigin: CustomStringConvertible {
  package enum Kind: String {
    case freeSpace = "free space of page"
    case freePage = "free page"
    case replacedPage = "replaced page"
    case log = "write-ahead log copy of page"
    case journal = "journal copy of page"
    /// Never deleted, but cut off from its table by damage.
    case salvaged = "salvaged page"
  }

  package let kind: Kind
  let page: Int

  package var state: DataState { kind == .salvaged ? .live : .remnant }
  package var description: String { "\(kind.rawValue) \(page)" }
}
