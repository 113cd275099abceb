import CSQLite
import ResidueEssentials

/// Writes `records.sqlite`, which has one row for each decoded value. Values from the evidence are always
/// bound as parameters, never spliced into SQL.
final class ValueDatabase {
  /// The largest binary value that gets a row. Larger data has to be read from the file that it came from.
  private static let largestData: Int = 1 << 20
  private static let schema: String = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE files(id INTEGER PRIMARY KEY, app TEXT, file TEXT);
    CREATE TABLE cells(file_id INTEGER REFERENCES files, place TEXT, name TEXT, state TEXT, trail TEXT, record INTEGER, value);
    CREATE VIEW records AS SELECT app, file, place, name, state, trail, record, value FROM cells JOIN files ON id = file_id;
    BEGIN;
    """

  private var database: OpaquePointer?
  private var addFile: OpaquePointer?
  private var addCell: OpaquePointer?
  /// The current file. `id` is nil until its first value arrives, so that a file without values gets no row.
  private var file: (app: String?, path: String, id: Int64?) = (nil, "", nil)
  /// The first SQLite error. It is thrown later, since the walker's callback cannot throw.
  private var failure: Int32 = SQLITE_OK

  /// Creates the database in the empty file at `path`, which must be absolute.
  init(at path: String) throws(UsageError) {
    check(sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, nil))
    check(sqlite3_exec(database, Self.schema, nil, nil, nil))
    check(sqlite3_prepare_v2(database, "INSERT INTO files(app, file) VALUES(?, ?)", -1, &addFile, nil))
    check(sqlite3_prepare_v2(database, "INSERT INTO cells VALUES(?, ?, ?, ?, ?, ?, ?)", -1, &addCell, nil))
    try throwFailure()
  }

  deinit {
    sqlite3_finalize(addFile)
    sqlite3_finalize(addCell)
    sqlite3_close(database)
  }

  func begin(app: String?, path: String) throws(UsageError) {
    file = (app, path, nil)
    try throwFailure()
  }

  func add(_ leaf: Walker.Leaf) {
    // Skip large data, and a whole file of unknown format, which is not a decoded value.
    if case .data(let bytes) = leaf.value,
      bytes.count > Self.largestData || (leaf.label + leaf.keyPath).isEmpty
    {
      return
    }
    if file.id == nil {
      insert([file.app.map(Value.string), .string(file.path)], by: addFile)
      file.id = sqlite3_last_insert_rowid(database)
    }
    let row: [Value?] = [
      file.id.map(Value.integer), .string(Location(leaf.label + leaf.keyPath).printed),
      leaf.name.map(Value.string),
      .string(leaf.state.rawValue), .string(leaf.encodings.joined(separator: " ")),
      leaf.record.map { .integer(Int64($0)) }, leaf.value,
    ]
    insert(row, by: addCell)
  }

  func finish() throws(UsageError) {
    check(sqlite3_exec(database, "COMMIT", nil, nil, nil))
    try throwFailure()
  }

  private func insert(_ values: [Value?], by statement: OpaquePointer?) {
    guard failure == SQLITE_OK else { return }
    for (index, value) in values.enumerated() {
      check(bind(value ?? .null, at: Int32(index + 1), of: statement))
    }
    check(sqlite3_step(statement))
    sqlite3_reset(statement)
  }

  private func bind(_ value: Value, at index: Int32, of statement: OpaquePointer?) -> Int32 {
    // This is `SQLITE_TRANSIENT`, a C macro that Swift does not import.
    let copying = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    switch value {
    case .null: return sqlite3_bind_null(statement, index)
    case .integer(let number): return sqlite3_bind_int64(statement, index, number)
    case .bool(let flag): return sqlite3_bind_int64(statement, index, flag ? 1 : 0)
    case .real(let number): return sqlite3_bind_double(statement, index, number)
    case .data(let bytes):
      return bytes.withBuffer {
        sqlite3_bind_blob64(statement, index, $0.baseAddress, UInt64($0.count), copying)
      }
    default:
      let text = value.plainText.string
      return sqlite3_bind_text64(statement, index, text, UInt64(text.utf8.count), copying, UInt8(SQLITE_UTF8))
    }
  }

  private func check(_ status: Int32) { if failure == SQLITE_OK, status != SQLITE_DONE { failure = status } }

  private func throwFailure() throws(UsageError) {
    guard failure != SQLITE_OK else { return }
    throw UsageError("cannot write to the output folder: \(String(cString: sqlite3_errstr(failure)))")
  }
}
