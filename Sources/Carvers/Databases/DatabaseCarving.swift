import ResidueFormats
import ResidueModel

/// The steps that all SQLite-based carvers share: open a database with its companion files, then emit its
/// live rows, its deleted rows and its leftover bytes.
///
/// For example, row 3 of the table `users` becomes a record at `users › row 3`, with one field for each
/// column that is not NULL.
struct DatabaseCarving {
  static let encodings: [String] = ["sqlite"]

  let database: SQLiteDatabase
  let sink: RecordSink
  /// The web origin that owns the database, shown before the table's name in locations. Nil for a database
  /// that is not web storage.
  var webOrigin: String?
  /// True for a write-ahead log or journal whose database is missing. No app would read its rows, so all of
  /// them count as deleted data.
  private var isOrphan: Bool = false

  /// Opens a database together with its write-ahead log and journal.
  ///
  /// If the database looks encrypted, marks it so in `sink` and returns nil. If iOS itself writes this kind
  /// of store, such as `Cache.db`, throws instead: iOS never encrypts those, so the file is damaged.
  init?(_ file: Artifact, of store: StoreKind, into sink: RecordSink) throws {
    guard try !DatabaseFile.isEncrypted(file.source) else {
      guard !store.isWrittenBySystem else {
        throw FormatError.because("the file holds random-looking bytes where iOS writes a database")
      }
      sink.markEncrypted()
      return nil
    }
    var companions: [String: any ByteSource] = [:]
    for suffix in ["-wal", "-shm", "-journal"] {
      try sink.recordingDamage { companions[suffix] = try file.neighbours.open(file.name + suffix) }
    }
    database = try SQLiteDatabase(file.source, wal: companions["-wal"], journal: companions["-journal"])
    self.sink = sink
    let index = try companions["-shm"]?.read(at: 0, upTo: 96)
    if let damage = database.damageToLog(givenIndex: index) { sink.record(damage: damage) }
  }

  /// Opens a write-ahead log (if `isLog`) or a rollback journal whose database is missing.
  init(orphan file: Artifact, isLog: Bool, into sink: RecordSink) throws {
    database = try SQLiteDatabase(
      MemorySource(Bytes()), wal: isLog ? file.source : nil, journal: isLog ? nil : file.source)
    self.sink = sink
    isOrphan = true
  }

  /// Passes every live or recovered row to `visitRow`, and emits the leftover bytes that form no row.
  ///
  /// The live rows of the `skipped` tables are left out. The caller must have read them before this call.
  func run(skipping skipped: [SQLiteTable] = [], _ visitRow: @escaping (SQLiteRow) throws -> Void) throws {
    func visit(_ row: SQLiteRow) throws {
      try visitRow(row)
      if let index = index(holding: row) { try sink.recordingDamage { try index.add(row) } }
    }
    for table in [database.schema] + database.tables {
      if !Self.isInternal(table) { sink.list(.table, table.name) }
      guard !skipped.contains(where: { $0 === table }) else { continue }
      let cursor = database.rows(in: table)
      while let row = cursor.next() { try visit(row) }
    }
    do { try database.recover(rows: visit, fragments: emit) } catch let error as FormatError {
      // A log or journal without its database holds only the pages of its last transactions, so missing pages
      // are expected.
      if !isOrphan { sink.record(damage: error) }
    }
    for (table, index) in database.fullTextIndexes.sorted(by: { $0.key < $1.key })
    where table == index.name + "_data" { try emit(index) }
  }

  /// Returns the full-text index that the row's table belongs to, or nil for an ordinary table.
  private func index(holding row: SQLiteRow) -> FullTextIndex? {
    database.fullTextIndexes.isEmpty ? nil : row.table.flatMap { database.fullTextIndexes[$0.name] }
  }

  /// Emits the words of a full-text index as deleted data: a word that is in the index but in no live row
  /// comes from a deleted row. A contentless index has no table of text behind it, so its words count as
  /// live.
  private func emit(_ index: FullTextIndex) throws {
    if index.isContentless, index.altersWords, !index.terms.isEmpty {
      sink.record(
        damage: .because(
          "a full-text index keeps its text only as stems or trigrams, which cannot be searched"))
    }
    let steps = Self.steps(webOrigin: webOrigin, table: index.name) + [.part("full-text index")]
    try sink.emit(
      Record(
        identity: steps.map(\.text), location: steps, fields: [Field("", .text(index.terms), role: .terms)],
        state: index.isContentless && !isOrphan ? .live : .remnant,
        encodings: Self.encodings + [StoreAdvice.fullText.format], isCounted: false))
  }

  /// Returns `row` as a record with one field for each column that is not NULL.
  func record(for row: SQLiteRow) -> Record {
    let columns = row.table?.columns ?? []
    var fields: [Field] = []
    fields.reserveCapacity(row.values.count)
    for (index, value) in row.values.enumerated() {
      if case .null = value { continue }
      fields.append(
        index < columns.count
          ? Field(columns[index], value) : Field("column \(index + 1)", value, role: .part))
      if case .integer(let number) = value, let table = row.table, index < columns.count {
        fields[fields.count - 1].isRowNumber = Self.isRowNumber(number, inColumn: index, of: table)
      }
    }
    if let aliases = row.table?.aliases, !aliases.isEmpty {
      for index in fields.indices { fields[index].alias = aliases[fields[index].name] }
    }
    return record(for: row, in: row.table?.name, fields: fields)
  }

  /// Returns a record with the given fields, and with the location and state (live or deleted) of `row`.
  func record(for row: SQLiteRow, in table: String?, fields: [Field], isCounted: Bool = true) -> Record {
    // The location is built lazily. These copies keep its closure from retaining the whole row.
    let webOrigin = webOrigin
    let id = row.id
    let origin = row.origin
    func location() -> [LocationStep] {
      let position =
        origin.map { LocationStep.part($0.description) } ?? id.map { LocationStep(.row, "row \($0)") }
      return Self.steps(webOrigin: webOrigin, table: table) + [position].compactMap(\.self)
    }
    return Record(
      identity: [webOrigin, table].compactMap { $0 }, location: location(),
      fields: fields, state: isOrphan ? .remnant : row.state,
      encodings: index(holding: row) == nil ? Self.encodings : Self.encodings + [StoreAdvice.fullText.format],
      isCounted: isCounted && row.table.map(Self.isInternal) == false)
  }

  private func emit(_ fragment: SQLiteFragment) throws {
    let column = fragment.column.map { [LocationStep.key($0)] } ?? []
    let steps = Self.steps(webOrigin: webOrigin, table: fragment.table?.name) + column
    try sink.emit(
      Record(
        identity: steps.map(\.text), location: steps + [.part(fragment.origin.description)],
        fields: [Field("", .data(fragment.bytes), role: .unparsed)],
        state: isOrphan ? .remnant : fragment.origin.state, encodings: Self.encodings, isCounted: false))
  }

  /// Returns whether `number` is a counter that the database assigned, such as a row id. A number of eight
  /// digits or more is not taken for one, because a table may use an account number as its primary key.
  private static func isRowNumber(_ number: Int64, inColumn index: Int, of table: SQLiteTable) -> Bool {
    (0..<10_000_000).contains(number) && table.isCounter(column: index)
  }

  private static func steps(webOrigin: String?, table: String?) -> [LocationStep] {
    [webOrigin.map { LocationStep(.host, $0) }, table.map { LocationStep(.table, $0) }].compactMap { $0 }
  }

  private static func isInternal(_ table: SQLiteTable) -> Bool {
    table.name.utf8.starts(with: "sqlite_".utf8)
  }
}
