import ResidueModel

/// Turns recovered payloads into rows and fragments, and passes them to the caller's closures.
final class SQLiteRecoveryOutput {
  /// The shortest fragment worth reporting. Anything shorter is padding, a pointer or a freeblock header.
  private static let shortestFragment: Int = 6

  let matcher: SQLiteTableMatcher
  let known: SQLiteKnownContent
  private let schema: SQLiteTable
  private let encoding: SQLiteHeader.Encoding
  private let visitRow: (SQLiteRow) throws -> Void
  private let visitFragment: (SQLiteFragment) throws -> Void

  init(
    _ database: SQLiteDatabase, rows: @escaping (SQLiteRow) throws -> Void,
    fragments: @escaping (SQLiteFragment) throws -> Void
  ) {
    matcher = SQLiteTableMatcher([database.schema] + database.tables)
    known = SQLiteKnownContent(database)
    schema = database.schema
    encoding = database.pager.header.encoding
    visitRow = rows
    visitFragment = fragments
  }

  /// Decodes a recovered payload and emits it as a row. A truncated or overwritten value is emitted as a
  /// fragment, so that it is never mistaken for a complete value.
  func emit(
    payload: Bytes, rowID: Int64?, hasRowID: Bool, isFreed: Bool, owner: SQLiteTable?, origin: SQLiteOrigin
  ) throws {
    let types = SQLiteRecord.types(in: payload)
    let fitting = matcher.tables(fitting: types, hasRowID: hasRowID, owner: owner)
    let table = fitting.count == 1 ? fitting[0] : nil
    var (values, rest) = SQLiteRecord.decode(payload, encoding: encoding)
    if isFreed, encoding == .utf8, let first = Self.firstOverwrittenText(in: values, of: table) {
      let length = types[first..<values.count].reduce(rest?.count ?? 0) {
        $0 + (SQLiteRecord.size(ofType: $1) ?? 0)
      }
      values = Array(values[..<first])
      rest = payload.slice(from: payload.count - length)
    }
    let wholeCount = values.count
    // An index entry is skipped if all its text and blobs were recovered before. Tables are recovered first,
    // and their rows have column names.
    let contents = values.compactMap(\.bytes)
    let isRepeat =
      !hasRowID && table == nil && !contents.isEmpty && contents.allSatisfy { known.contains($0, as: .value) }
    if !values.isEmpty, !isRepeat {
      for content in contents { known.remember(content, as: .value) }
      if rest != nil {
        values += Array(repeating: .null, count: max(0, (table?.columns.count ?? 0) - wholeCount))
      }
      table?.arrange(&values, rowID: rowID)
      if table === schema, let dropped = SQLiteTable(schemaRow: values) { matcher.add(dropped) }
      try visitRow(SQLiteRow(table: table, id: rowID, values: values, origin: origin))
    }
    guard let rest else { return }
    let column = table.flatMap { table in
      table.storageOrder.dropFirst(wholeCount).first.map { table.columns[$0] }
    }
    try emit(SQLiteFragment(bytes: rest, origin: origin, table: table, column: column))
  }

  /// Returns the index of the first text value that contains a NUL, a sign that newer cells or pointers
  /// overwrote it. Columns with a collation are exempt, since their text may be binary.
  private static func firstOverwrittenText(in values: [Value], of table: SQLiteTable?) -> Int? {
    values.indices.first { index in
      guard case .text(let text) = values[index], text.find(byte: 0) != nil else { return false }
      return table.map { !$0.definitions[$0.storageOrder[index]].hasCollation } ?? true
    }
  }

  func emit(_ fragment: SQLiteFragment) throws {
    let bytes = fragment.bytes
    guard !bytes.isAllZero, let first = bytes.firstIndex(where: { $0 != 0 }),
      let last = bytes.lastIndex(where: { $0 != 0 }), last - first + 1 >= Self.shortestFragment,
      try known.isNew(bytes.slice(first..<last + 1), as: .value)
    else { return }
    // Keeps one leading and four trailing zeros, which may be half of a UTF-16 character or end a
    // gzip trailer.
    let trimmed = bytes.slice(upTo: last + 5).slice(from: first - 1)
    try visitFragment(
      SQLiteFragment(bytes: trimmed, origin: fragment.origin, table: fragment.table, column: fragment.column))
  }
}
