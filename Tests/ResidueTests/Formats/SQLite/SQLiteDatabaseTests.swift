import ResidueFormats
import ResidueModel
import Testing

struct SQLiteDatabaseTests {
  private static let numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)"

  @Test(arguments: [(512, "UTF-8", 0), (1024, "UTF-16le", 12), (4096, "UTF-16be", 0), (65536, "UTF-8", 32)])
  func readsWhatSQLiteReads(pageSize: Int, encoding: String, reserved: Int32) throws {
    let writer = try SQLiteWriter("PRAGMA page_size = \(pageSize); PRAGMA encoding = '\(encoding)'")
    writer.reserve(bytesPerPage: reserved)
    try writer.run(
      """
      CREATE TABLE t(id INTEGER PRIMARY KEY, n INT, r REAL, s TEXT, b BLOB);
      CREATE TABLE w(a TEXT, b INT, c, PRIMARY KEY(c DESC, b)) WITHOUT ROWID;
      \(Self.numbers) INSERT INTO t SELECT i * i * i - 99, (1 - i % 2 * 2) << i % 64, i / 2.0,
        'é😀' || printf('%.*c', i * 7, 'x'), CASE WHEN i % 3 THEN zeroblob(i * 17) END FROM n;
      INSERT INTO w SELECT s, id, n FROM t;
      """)
    let database = try SQLiteDatabase(files: writer.files())
    #expect(try database.rows(of: "t") == writer.rows("SELECT * FROM t"))
    let keyed = try database.rows(of: "w").sorted { $0[1].int ?? 0 < $1[1].int ?? 0 }
    #expect(try keyed == writer.rows("SELECT * FROM w ORDER BY b"))
  }

  @Test func understandsColumnDefinitions() throws {
    let writer = try SQLiteWriter(
      """
      CREATE TABLE "a (b" ( -- a comment, with a comma
        [x y] DECIMAL(10, 2) CHECK ([x y] IN (1, 2)), "q""r" /* , */ TEXT DEFAULT 'a,b', `key` integer,
        v AS (`key` + 1), s INT GENERATED ALWAYS AS (`key` * 2) STORED, CONSTRAINT c PRIMARY KEY ("KEY"));
      INSERT INTO "a (b" VALUES (1, 'one', 7);
      ALTER TABLE "a (b" ADD COLUMN late INT DEFAULT -3;
      CREATE VIRTUAL TABLE notes USING fts5(body);
      INSERT INTO notes VALUES ('hello');
      """)
    let database = try SQLiteDatabase(files: writer.files())
    #expect(database.tables[0].columns == ["x y", "q\"r", "key", "s", "late"])
    #expect(
      try database.rows(of: "a (b") == [[.integer(1), .text("one"), .integer(7), .integer(14), .integer(-3)]])
    #expect(try database.rows(of: "notes_content") == [[.integer(1), .text("hello")]])
  }

  @Test func appliesOnlyCommittedFramesWithSoundChecksums() throws {
    let writer = try SQLiteWriter(
      "PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)")
    var files = writer.files()
    #expect(try SQLiteDatabase(files: files).rows(of: "t") == [[.integer(1)], [.integer(2)]])
    files["db-wal"] = files["db-wal"].map { Bytes($0.dropLast() + [0x55]) }
    #expect(try SQLiteDatabase(files: files).rows(of: "t") == [[.integer(1)]])
  }

  @Test(arguments: [("DELETE", 0), ("DELETE", 2), ("WAL", 0)])
  func ignoresAnUnfinishedTransaction(mode: String, synchronous: Int) throws {
    let writer = try SQLiteWriter(
      """
      PRAGMA journal_mode = \(mode); PRAGMA cache_size = 2; CREATE TABLE t(a);
      \(Self.numbers) INSERT INTO t SELECT printf('%0300d', i) FROM n; PRAGMA synchronous = \(synchronous);
      """)
    let before = try writer.rows("SELECT * FROM t")
    try writer.run("BEGIN; UPDATE t SET a = 'changed' || a")
    #expect(try SQLiteDatabase(files: writer.files()).rows(of: "t") == before)
  }

  @Test func visitsTheIntactRowsBeforeThrowing() throws {
    let writer = try SQLiteWriter(
      "CREATE TABLE t(a); \(Self.numbers) INSERT INTO t SELECT zeroblob(300) FROM n")
    var bytes = Array(try #require(writer.files()["db"]))
    bytes[4096 * 4] = 0xFF
    let database = try SQLiteDatabase(MemorySource(Bytes(bytes)))
    let cursor = database.rows(in: database.tables[0])
    #expect((280..<300).contains(Array(AnyIterator(cursor.next)).count))
    #expect(cursor.damage != nil)
  }
}
