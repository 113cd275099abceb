import ResidueModel

/// The schema of a table that stores rows. Virtual tables are not represented, since SQLite keeps their data
/// in ordinary tables.
package final class SQLiteTable {
  private static let constraints: Set<String> = ["CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN"]

  package let name: String
  /// The names of the stored columns, in declaration order.
  package let columns: [String]
  /// For the content table of a full-text index, maps the columns `c0`, `c1` and so on to the app's names for
  /// them.
  package internal(set) var aliases: [String: String] = [:]
  let rootPage: Int
  let hasRowIDs: Bool
  let definitions: [SQLiteColumn]
  /// The index of the column that is an alias for the row id, if any. Records store NULL for it.
  let rowIDColumn: Int?
  /// The column index of each value in a record. A WITHOUT ROWID table stores its primary key first.
  let storageOrder: [Int]
  private lazy var counters: [Int] = columns.indices.filter {
    $0 == rowIDColumn || ["Z_ENT", "Z_OPT", "Z_MAX"].contains(columns[$0]) || name == "sqlite_sequence"
  }
  private let realColumns: [Int]
  private let positions: [String: Int]

  /// Creates a table from the five values of a `sqlite_master` row. Returns nil for an index, view, trigger
  /// or virtual table.
  convenience init?(schemaRow row: [Value]) {
    guard row[0].bytes == "table", let root = row[3].int, root != 0 else { return nil }
    self.init(name: row[1].string ?? "", rootPage: root, sql: row[4].bytes ?? Bytes())
  }

  init(name: String, rootPage: Int, sql: Bytes) {
    let tokens = SQLToken.split(sql)
    let body = tokens.drop { $0.depth < 1 }.prefix { $0.depth >= 1 }
    var definitions: [SQLiteColumn] = []
    var keyNames: [String] = []
    for part in body.split(whereSeparator: { $0.depth == 1 && $0.keyword == "," }).prefix(2000) {
      if !Self.constraints.contains(part[part.startIndex].keyword) {
        definitions.append(SQLiteColumn(part))
      } else if part.contains(where: { $0.keyword == "PRIMARY" }) {
        let list = part.drop { $0.keyword != "PRIMARY" }.drop { $0.depth < 2 }.prefix { $0.depth >= 2 }
        keyNames = list.split { $0.keyword == "," }.prefix(2000).compactMap { $0.first?.text.lowercased() }
      }
    }
    definitions.removeAll { !$0.isStored }
    let names = definitions.map { $0.name.lowercased() }
    var key = definitions.indices.filter { definitions[$0].isPrimaryKey }
    for column in keyNames.compactMap(names.firstIndex) where !key.contains(column) { key.append(column) }

    self.name = name
    self.rootPage = rootPage
    self.definitions = definitions
    columns = definitions.map(\.name)
    positions = Dictionary(zip(names, names.indices)) { first, _ in first }
    hasRowIDs = !tokens[body.endIndex...].contains { $0.keyword == "WITHOUT" }
    rowIDColumn = hasRowIDs && key.count == 1 && definitions[key[0]].canAliasRowID ? key[0] : nil
    storageOrder = hasRowIDs ? Array(names.indices) : key + names.indices.filter { !key.contains($0) }
    realColumns = definitions.indices.filter { definitions[$0].affinity == .real }
  }

  /// Sets ``aliases`` from a `CREATE VIRTUAL TABLE` statement. `USING fts5(title,
  /// prefix=2)` maps `c0` to `title`, and `prefix=2` is skipped as an option.
  func setAliases(fromVirtualTable sql: Bytes) {
    let arguments = SQLToken.split(sql).drop { $0.depth < 1 }.prefix { $0.depth >= 1 }
      .split { $0.depth == 1 && $0.keyword == "," }
    let names = arguments.prefix(2000).filter { !$0.contains { $0.keyword == "=" } }.compactMap(\.first?.text)
    aliases = Dictionary(uniqueKeysWithValues: names.enumerated().map { ("c\($0)", $1) })
  }

  /// Returns whether a column is a counter that SQLite or Core Data maintains, such as the row id or `Z_OPT`.
  package func isCounter(column index: Int) -> Bool { counters.contains(index) }

  /// Returns the index of the column with the given name, ignoring case.
  package func column(named name: String) -> Int? { positions[name.lowercased()] }

  /// Puts a record's values in column order, filling in defaults and the row id. Any values beyond the
  /// schema's columns stay at the end.
  func arrange(_ values: inout [Value], rowID: Int64?) {
    while values.count < columns.count { values.append(definitions[storageOrder[values.count]].defaultValue) }
    if !hasRowIDs {
      let stored = values
      for (position, column) in storageOrder.enumerated() { values[column] = stored[position] }
    }
    if let rowIDColumn, let rowID, case .null = values[rowIDColumn] { values[rowIDColumn] = .integer(rowID) }
    for column in realColumns {
      if case .integer(let whole) = values[column] { values[column] = .real(Double(whole)) }
    }
  }
}
