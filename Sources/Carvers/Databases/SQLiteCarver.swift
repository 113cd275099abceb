import ResidueFormats
import ResidueModel

/// Reads any SQLite database that no other carver claims, and any write-ahead log or journal whose database
/// is missing.
struct SQLiteCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .sqlite, summary: "SQLite and Core Data databases, including deleted rows",
    claims: [
      DatabaseFile.plain, .content { head, _ in SQLiteDatabase.isCompanion(head) },
      Claim.content { head, _ in Self.isFinishedJournal(head) }.at("*-journal"), Claim.zeros.at("*.db"),
      Claim.zeros.at("*sqlitedb"),
    ] + ["*.sqlite", "*.sqlite3"].map(DatabaseFile.unlessOtherFormat.at)
      + ["*.db", "*.db3", "*.sqlitedb", "*.store", "*.storedata", "*.sqlcipher", "*.cblite2"].map(
        DatabaseFile.plainOrEncrypted.at),
    companions: DatabaseFile.companions
  ).setting(\.recoversFreeSpace)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let head = try file.source.read(at: 0, upTo: Claim.headSize)
    if SQLiteDatabase.isCompanion(head) || (file.name.hasSuffix("-journal") && Self.isFinishedJournal(head)) {
      // The signature of a write-ahead log starts with 0x37.
      let carving = try DatabaseCarving(orphan: file, isLog: head[0] == 0x37, into: sink)
      sink.detail = "without its database"
      return try carving.run { try sink.emit(carving.record(for: $0)) }
    }
    guard let carving = try DatabaseCarving(file, of: .sqlite, into: sink) else { return }
    // `URLCacheCarver` recognises a cache that is not named `Cache.db` by the schema at the start of the
    // file. If that schema is still only in the write-ahead log, the cache arrives here instead.
    if URLCacheReader.canRead(carving.database) { return try URLCacheReader(file, into: sink).read(carving) }
    let coreData = CoreDataStore(file, database: carving.database)
    try carving.run { row in
      var record = carving.record(for: row)
      try coreData?.resolveBinaryData(in: &record, sink: sink)
      try sink.emit(record)
    }
  }

  /// Returns whether `head` starts a journal that was kept after its commit. SQLite then zeroes the journal's
  /// header but leaves the old pages.
  private static func isFinishedJournal(_ head: Bytes) -> Bool {
    head.slice(upTo: 512).isAllZero && !head.isAllZero
  }
}
