import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

struct SQLiteRecoveryTests {
  private static let table = "CREATE TABLE keep(x); CREATE TABLE item(id INTEGER PRIMARY KEY, body BLOB);"

  private static func rows(around body: Bytes) -> String {
    "INSERT INTO item VALUES (1, x'6F6E65'), (2, \(body.sqlLiteral)), (3, x'7468726565');"
  }

  @Test(
    arguments: [
      ("", "DROP TABLE keep; DELETE FROM item WHERE id = 2"),
      ("", "DROP TABLE keep; DELETE FROM item"),
      ("", "DROP TABLE keep; DROP TABLE item"),
      ("journal_mode = WAL; PRAGMA secure_delete = 1", "UPDATE item SET body = NULL"),
      ("journal_mode = WAL; PRAGMA secure_delete = 1", "PRAGMA wal_checkpoint; DELETE FROM item"),
      (
        "journal_mode = WAL; PRAGMA secure_delete = 1",
        "DELETE FROM item; PRAGMA wal_checkpoint; DROP TABLE keep"
      ),
      ("journal_mode = PERSIST; PRAGMA secure_delete = 1", "DELETE FROM item WHERE id = 2"),
    ], [40, 300, 20000])
  func rebuildsADeletedRow(steps: (pragma: String, later: String), size: Int) throws {
    var random = SeededRandom(1)
    let body = random.bytes(size)
    let pragma = steps.pragma.isEmpty ? "" : "PRAGMA \(steps.pragma);"
    let writer = try SQLiteWriter(pragma + Self.table + Self.rows(around: body) + steps.later)
    let carving = Carving("a.sqlite", writtenBy: writer)
    let found = carving.records.filter { $0.fields.contains { $0.value == .data(body) } }
    #expect(found.map(\.state) == [.remnant])
    #expect(found.first?.identity == ["item"])
    #expect(found.first?.fields.last?.name == "body")
    #expect(carving.sink.damage.isEmpty)
  }

  @Test(arguments: [
    (
      "kv(key TEXT PRIMARY KEY, pin TEXT)", "'pin', '482913'", "DELETE FROM kv WHERE key = 'pin'"
    ),
    ("kv(id INTEGER PRIMARY KEY, pin INTEGER)", "1, 482913", "DELETE FROM kv"),
    (
      "kv(id INTEGER PRIMARY KEY, name TEXT, pin TEXT)", "1, 'Jane', '482913'",
      "DELETE FROM kv WHERE id = 1; ALTER TABLE kv ADD COLUMN z"
    ),
  ])
  func rebuildsATinyRow(table: String, row: String, later: String) throws {
    let writer = try SQLiteWriter(
      "CREATE TABLE other(a, b, c); CREATE TABLE \(table); INSERT INTO kv VALUES(\(row)); \(later)")
    let fields = Carving("a.sqlite", writtenBy: writer).records.flatMap(\.fields)
    #expect(
      fields.filter { $0.name == "pin" }.map { $0.value.string ?? $0.value.int.map(String.init) } == [
        "482913"
      ])
  }

  @Test func findsNothingAfterSecureDeletion() throws {
    let writer = try SQLiteWriter(
      "PRAGMA secure_delete = 1;" + Self.table + Self.rows(around: "fake-secret")
        + "DELETE FROM item WHERE id = 2")
    let carving = Carving("a.sqlite", writtenBy: writer)
    #expect(carving.records.allSatisfy { $0.state == .live })
    #expect(carving.sink.liveRecords == 2)
  }

  @Test func doesNotRepeatLiveRowsForTheirOlderCopies() throws {
    let writer = try SQLiteWriter("PRAGMA journal_mode = WAL; CREATE TABLE t(a TEXT UNIQUE)")
    for row in 0..<200 { try writer.run("INSERT INTO t VALUES (printf('row %060d', \(row)))") }
    let carving = Carving("a.sqlite", writtenBy: writer)
    #expect(carving.sink.liveRecords == 200)
    #expect(carving.columnValues("a", .remnant).isEmpty)
  }

  /// Whatever is still on disk must come out, and what comes out as a value must be one that was written.
  @Test(arguments: ["DELETE", "PERSIST", "WAL"], 1...3)
  func recoversFromRandomUse(mode: String, seed: Int) throws {
    var random = SeededRandom(UInt64(seed))
    let writer = try SQLiteWriter(
      """
      PRAGMA page_size = \(512 << seed); PRAGMA auto_vacuum = \(seed % 3); PRAGMA journal_mode = \(mode);
      CREATE TABLE note(id INTEGER PRIMARY KEY, stars INT, body TEXT); CREATE TABLE tag(body TEXT UNIQUE, n INT);
      """)
    var written: Set<Bytes> = []
    for step in 0..<300 {
      let text = random.text([20, 50, 200, 200, 2500][random.int(0..<5)] + random.int(0..<30))
      let table = random.int(0..<3) == 0 ? "tag" : "note"
      let row = random.int(1..<60)
      written.insert(Bytes(utf8: text))
      switch random.int(0..<4) {
      case 0: try writer.run("DELETE FROM \(table) WHERE rowid BETWEEN \(row) AND \(row + 3)")
      case 1: try writer.run("UPDATE \(table) SET body = '\(text)' WHERE rowid = \(row)")
      default: try writer.run("REPLACE INTO \(table)(rowid, body) VALUES (\(row), '\(text)')")
      }
      if step == 200 { try writer.run("PRAGMA wal_checkpoint") }
    }
    let carving = Carving("a.sqlite", writtenBy: writer)
    #expect(carving.sink.damage.isEmpty)
    let recovered = carving.columnValues("body", .remnant).compactMap(\.bytes)
    #expect(!recovered.isEmpty)
    // A cell whose header is lost can fit its block by chance.
    #expect(recovered.filter { !written.contains($0) }.count <= recovered.count / 50)
    let emitted = Bytes(joining: carving.records.flatMap(\.fields).compactMap(\.value.bytes))
    let onDisk = Bytes(joining: Array(writer.files().values))
    #expect(written.filter { emitted.find($0) == nil && onDisk.find($0) != nil }.count == 0)
  }

  @Test func joinsOverflowPagesWhoseCellIsGone() throws {
    var random = SeededRandom(2)
    let body = random.bytes(20000)
    let writer = try SQLiteWriter(Self.table + Self.rows(around: body) + "DELETE FROM item WHERE id = 2")
    let carving = Carving("a.sqlite", writtenBy: writer)
    #expect(carving.columnValues("body", .remnant).isEmpty)
    #expect(carving.fragments.contains { $0.find(body.slice(from: 9000)) != nil })
  }

  @Test(arguments: [0..<100, 0..<4096, 4096..<8192])
  func salvagesRowsThatDamageCutOff(lost: Range<Int>) throws {
    let writer = try SQLiteWriter("CREATE TABLE t(a TEXT)")
    for row in 0..<100 { try writer.run("INSERT INTO t VALUES (printf('%0200d', \(row)))") }
    var bytes = Array(try #require(writer.files()["db"]))
    bytes.replaceSubrange(lost, with: repeatElement(0xEE, count: lost.count))
    let carving = Carving("a.sqlite", Bytes(bytes))
    let live = carving.records.filter { $0.state == .live }.flatMap(\.fields).map(\.value)
    #expect(try writer.rows("SELECT a FROM t").allSatisfy { live.contains($0[0]) })
    #expect(!carving.sink.damage.isEmpty)
  }

  @Test(arguments: [("WAL", "-wal"), ("PERSIST", "-journal")])
  func readsACompanionWithoutItsDatabase(mode: String, suffix: String) throws {
    let writer = try SQLiteWriter(
      "PRAGMA journal_mode = \(mode);" + Self.table + Self.rows(around: "fake-secret") + "DELETE FROM item")
    let carving = Carving("a.sqlite" + suffix, try #require(writer.files()["db" + suffix]))
    #expect(carving.records.flatMap(\.fields).contains { $0.value == .data("fake-secret") })
    #expect(carving.records.allSatisfy { $0.state == .remnant })
    #expect(carving.sink.damage.isEmpty)
  }

  @Test(arguments: ["WAL", "PERSIST"])
  func survivesDamage(mode: String) throws {
    let writer = try SQLiteWriter(
      """
      PRAGMA page_size = 512; PRAGMA journal_mode = \(mode); \(Self.table) \(Self.rows(around: "fake-secret"))
      CREATE TABLE w(a PRIMARY KEY, b) WITHOUT ROWID; INSERT INTO w VALUES ('key', printf('%01200d', 7));
      PRAGMA wal_checkpoint(TRUNCATE); DROP TABLE keep; DELETE FROM item WHERE id = 2; UPDATE w SET b = b || b;
      """)
    let files = writer.files()
    let parts = ["db", "db-wal", "db-journal"].flatMap { [files[$0] ?? Bytes(), ParserTarget.separator] }
    try expectSurvivesDamage("sqlite", sample: Bytes(joining: parts))
  }
}
