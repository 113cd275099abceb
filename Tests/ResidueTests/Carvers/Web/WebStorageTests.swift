import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

struct WebStorageTests {
  private static func word(_ number: UInt32) -> Bytes {
    withUnsafeBytes(of: number.littleEndian) { Bytes($0) }
  }
  private static func latin1(_ text: Bytes) -> Bytes {
    Bytes(joining: [word(UInt32(text.count) | 1 << 31), text])
  }
  private static func utf16(_ text: String) -> Bytes {
    Bytes(text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] })
  }

  /// `{pin: 1234, list: ["é€", "pin"]}`, with the second "pin" taken from the string pool.
  private static func scriptValue(version: UInt32) -> Bytes {
    let end = word(.max)
    return Bytes(joining: [
      word(version), "\u{2}", latin1("pin"), "\u{5}", word(1234), latin1("list"), "\u{1}", word(2),
      word(0), "\u{10}", word(2), utf16("é€"), word(1), "\u{10}", word(.max - 1), "\0", end,
      version >= 15 ? end : "", end,
    ])
  }

  private static var decoded: Value {
    .map([.init("pin", .integer(1234)), .init("list", .list([.text("é€"), .text("pin")]))])
  }

  @Test(arguments: [
    "LocalStorage/https_example.com_8443.localstorage", "h/h/LocalStorage/localstorage.sqlite3",
  ])
  func readsLocalStorageByOrigin(path: String) throws {
    let writer = try SQLiteWriter(
      """
      CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB NOT NULL);
      INSERT INTO ItemTable VALUES ('token', \(Self.utf16("fake-old").sqlLiteral)), ('theme', \(Self.utf16("dark").sqlLiteral));
      DELETE FROM ItemTable WHERE key = 'token';
      """)
    let origin = Bytes(joining: [
      Self.word(5), "\u{1}https", Self.word(11), "\u{1}example.com\u{1}", Bytes([0xFB, 0x20]),
    ])
    let carving = Carving(path, writtenBy: writer, beside: ["h/h/origin": Bytes(joining: [origin, origin])])
    #expect(carving.carver == "web-storage")
    #expect(carving.records.first(where: \.isCounted)?.identity == ["https://example.com:8443"])
    #expect(carving.columnValues("", .live) == [.map([.init("theme", .text("dark"))])])
    #expect(carving.columnValues("", .remnant) == [.map([.init("token", .text("fake-old"))])])
  }

  @Test func readsIndexedDBRecords() throws {
    let key = Bytes(joining: ["\0`", Self.word(2), Self.utf16("me")])
    let writer = try SQLiteWriter(
      """
      CREATE TABLE ObjectStoreInfo (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO ObjectStoreInfo VALUES (1, 'users');
      CREATE TABLE Records (objectStoreID INTEGER, key TEXT, value, recordID INTEGER PRIMARY KEY);
      INSERT INTO Records VALUES (1, CAST(\(key.sqlLiteral) AS TEXT), \(Self.scriptValue(version: 15).sqlLiteral), 1);
      """)
    let record = Carving("IndexedDB/v1/https_example.com_0/AB/IndexedDB.sqlite3", writtenBy: writer).records
      .last
    #expect(record?.identity == ["https://example.com", "users"])
    #expect(record?.fields.map(\.value) == [.text("me"), Self.decoded])
  }

  @Test(arguments: [9, 15] as [UInt32])
  func readsScriptValues(version: UInt32) throws {
    let bytes = Self.scriptValue(version: version)
    let whole = SerializedScriptValue.salvage(bytes)
    let cut = SerializedScriptValue.salvage(bytes.slice(upTo: 30))
    #expect(whole.value == Self.decoded)
    #expect(whole.damage == nil)
    #expect(cut.value["pin"] == .integer(1234))
    #expect(cut.damage != nil)
    try expectSurvivesDamage("webkit-values", sample: bytes)
  }
}
