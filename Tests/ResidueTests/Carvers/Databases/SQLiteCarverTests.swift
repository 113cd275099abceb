import ParserHarness
import ResidueModel
import Testing

struct SQLiteCarverTests {
  @Test func namesTablesAndColumns() throws {
    let writer = try SQLiteWriter(
      "CREATE TABLE account(name, password); INSERT INTO account VALUES (NULL, 'fake')")
    let carving = Carving("Documents/anything", writtenBy: writer)
    #expect(carving.carver == "sqlite")
    #expect(carving.records.last?.identity == ["account"])
    #expect(carving.records.last?.label == ["account", "row 1"])
    #expect(carving.columnValues("password", .live) == [.text("fake")])
    #expect(carving.sink.liveRecords == 1)
    #expect(carving.sink.inventory.map(\.name) == ["account"])
  }

  @Test func resolvesCoreDataBinaryAttributes() throws {
    let name = "0A1B2C3D-0000-4000-8000-000000000001"
    let writer = try SQLiteWriter(
      """
      CREATE TABLE ZNOTE(Z_PK INTEGER PRIMARY KEY, ZDATA BLOB);
      INSERT INTO ZNOTE VALUES (1, x'01\(Bytes(utf8: "inline").hex)'), (2, x'02\(Bytes(utf8: name).hex)00');
      """)
    let values = Carving(
      "Model.sqlite", writtenBy: writer, beside: [".Model_SUPPORT/_EXTERNAL_DATA/\(name)": "external"]
    )
    .columnValues("ZDATA", .live)
    #expect(values.first == .data("inline"))
    guard case .stream(let stream) = values.last else { throw FormatError.because("no stream") }
    #expect(try stream.source.readAll() == "external")
  }

  @Test(arguments: ["a.sqlite", "a.db"])
  func recognisesEncryptedDatabases(name: String) throws {
    var random = SeededRandom(3)
    let header = try #require(SQLiteWriter("CREATE TABLE t(a)").files()["db"]).slice(upTo: 32)
    for bytes in [random.bytes(8192), Bytes(joining: [header, random.bytes(8192 - 32)])] {
      let sink = Carving(name, bytes).sink
      #expect(sink.isEncrypted)
      #expect(sink.damage.isEmpty)
    }
  }

  @Test func leavesOtherFormatsAlone() throws {
    let realm = Bytes(joining: [
      Bytes(repeatElement(0, count: 16)), "T-DB", Bytes(repeatElement(0, count: 492)),
    ])
    for bytes in [realm, try binaryPlist(["a": 1]), "just some text\n"] {
      for name in ["a.db", "a.sqlite"] { #expect(Carving(name, bytes).carver != "sqlite") }
    }
  }

  @Test func aRuinedDatabaseIsAGap() {
    let bytes = Bytes((0..<4096).map { UInt8($0 % 7) })
    #expect(!Carving("a.sqlite", bytes).sink.damage.isEmpty)
    #expect(Carving("a.db", bytes).carver != "sqlite")
  }
}
