import ResidueFormats
import ResidueModel

/// What every SQLite-based carver does: open the files, emit the rows, then emit what was deleted.
struct DatabaseCarving {
  static let trail: [String] = ["sqlite"]

  let database: SQLiteDatabase
  let sink: RecordSink
  /// The web origin that the database belongs to. It stands before the table's name.
  var site: String?
  /// Set for a log or journal without its database. No app would read any of it.
  private var isOrphan: Bool = false

  /// Nil if the database is encrypted, which the sink is then told.
  init?(_ file: Artifact, of store: StoreKind, into sink: RecordSink) throws {
    guard try !DatabaseFile.isEncrypted(file.source) else {
      guard !store.isWrittenBySystem else {
        throw FormatError.because("noise in place of a database that iOS writes")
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

  init(orphan file: Artifact, isLog: Bool, into sink: RecordSink) throws {
    database = try SQLiteDatabase(
      MemorySource(Bytes()), wal: isLog ? file.source : nil, journal: isLog ? nil : file.source)
    self.sink = sink
    isOrphan = true
  }

  /// Hands every row, live or recovered, to `visit`, and emits the bytes that make no row.
  ///
  /// The live rows of `skipped` tables are the caller's to read, beforehand.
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
      // An orphan lacks every page that its last transactions did not touch, and that is no damage.
      if !isOrphan { sink.record(damage: error) }
    }
    for (table, index) in database.fullTextIndexes.sorted(by: { $0.key < $1.key })
    where table == index.name + "_data" { try emit(index) }
  }

  private func index(holding row: SQLiteRow) -> FullTextIndex? {
    database.fullTextIndexes.isEmpty ? nil : row.table.flatMap { database.fullTextIndexes[$0.name] }
  }

  /// Words that no live row explains are what is left of a deleted one.
  private func emit(_ index: FullTextIndex) throws {
    if index.isContentless, index.altersWords, !index.terms.isEmpty {
      sink.record(damage: .because("a full-text index keeps its text only as stems or trigrams"))
    }
    let place = Self.steps(site: site, table: index.name) + [.part("full-text index")]
    try sink.emit(
      Record(
        identity: place.map(\.text), place: place, fields: [Field("", .text(index.terms), role: .terms)],
        state: index.isContentless && !isOrphan ? .live : .remnant,
        trail: Self.trail + [StoreAdvice.fullText.format], isCounted: false))
  }

  /// A row as a record with one field for each column that is not NULL.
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

  func record(for row: SQLiteRow, in table: String?, fields: [Field], isCounted: Bool = true) -> Record {
    let (site, id, origin) = (site, row.id, row.origin)
    func place() -> [Step] {
      let position = origin.map { Step.part($0.description) } ?? id.map { Step(.row, "row \($0)") }
      return Self.steps(site: site, table: table) + [position].compactMap(\.self)
    }
    return Record(
      identity: [site, table].compactMap { $0 }, place: place(),
      fields: fields, state: isOrphan ? .remnant : row.state,
      trail: index(holding: row) == nil ? Self.trail : Self.trail + [StoreAdvice.fullText.format],
      isCounted: isCounted && row.table.map(Self.isInternal) == false)
  }

  private func emit(_ fragment: SQLiteFragment) throws {
    let column = fragment.column.map { [Step.key($0)] } ?? []
    let place = Self.steps(site: site, table: fragment.table?.name) + column
    try sink.emit(
      Record(
        identity: place.map(\.text), place: place + [.part(fragment.origin.description)],
        fields: [Field("", .data(fragment.bytes), role: .unparsed)],
        state: isOrphan ? .remnant : fragment.origin.state, trail: Self.trail, isCounted: false))
  }

  /// A table may be keyed by an account's number, which is longer than any count of rows.
  private static func isRowNumber(_ number: Int64, inColumn index: Int, of table: SQLiteTable) -> Bool {
    (0..<10_000_000).contains(number) && table.isCounter(column: index)
  }

  private static func steps(site: String?, table: String?) -> [Step] {
    [site.map { Step(.host, $0) }, table.map { Step(.table, $0) }].compactMap { $0 }
  }

  private static func isInternal(_ table: SQLiteTable) -> Bool {
    table.name.utf8.starts(with: "sqlite_".utf8)
  }
}
