import CSQLite
import Foundation
import ResidueFormats
import ResidueModel
import Testing

/// A database written and read back by libsqlite3, which shares no code with our reader.
final class SQLiteWriter {
  private let scratch: Scratch
  private var handle: OpaquePointer?

  init(_ sql: String = "") throws {
    scratch = try Scratch()
    try #require(sqlite3_open(scratch["db"], &handle) == SQLITE_OK)
    try run("PRAGMA secure_delete = 0; PRAGMA synchronous = 0; PRAGMA wal_autocheckpoint = 0;" + sql)
  }

  deinit { sqlite3_close(handle) }

  func run(_ sql: String) throws {
    try #require(
      sqlite3_exec(handle, sql, nil, nil, nil) == SQLITE_OK, "\(String(cString: sqlite3_errmsg(handle)))")
  }

  func reserve(bytesPerPage: Int32) {
    var count = bytesPerPage
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_RESERVE_BYTES, &count)
  }

  func rows(_ query: String) throws -> [[Value]] {
    var statement: OpaquePointer?
    try #require(sqlite3_prepare_v2(handle, query, -1, &statement, nil) == SQLITE_OK)
    defer { sqlite3_finalize(statement) }
    var rows: [[Value]] = []
    while sqlite3_step(statement) == SQLITE_ROW {
      rows.append((0..<sqlite3_column_count(statement)).map { Self.value(of: statement, column: $0) })
    }
    return rows
  }

  private static func value(of statement: OpaquePointer?, column: Int32) -> Value {
    func bytes(_ start: UnsafeRawPointer?) -> Bytes {
      Bytes(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
    }
    return switch sqlite3_column_type(statement, column) {
    case SQLITE_INTEGER: .integer(sqlite3_column_int64(statement, column))
    case SQLITE_FLOAT: .real(sqlite3_column_double(statement, column))
    case SQLITE_TEXT: .text(bytes(sqlite3_column_text(statement, column)))
    case SQLITE_BLOB: .data(bytes(sqlite3_column_blob(statement, column)))
    default: .null
    }
  }

  func logIndex() throws -> Bytes { try scratch.read("db-shm") }

  /// The database and its companions as they are now, as if the app had been killed.
  func files(at path: String = "db") -> [String: Bytes] {
    ["", "-wal", "-journal"].reduce(into: [:]) { $0[path + $1] = try? scratch.read("db" + $1) }
  }
}

extension SQLiteDatabase {
  convenience init(files: [String: Bytes]) throws {
    try self.init(
      MemorySource(files["db"] ?? Bytes()), wal: files["db-wal"].map(MemorySource.init),
      journal: files["db-journal"].map(MemorySource.init))
  }

  func rows(of name: String) throws -> [[Value]] {
    let cursor = rows(in: try #require(table(named: name)))
    let values = AnyIterator(cursor.next).map(\.values)
    if let damage = cursor.damage { throw damage }
    return values
  }
}
