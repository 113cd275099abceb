import Foundation
import ResidueFormats
import ResidueKit
import Testing

/// What lies in clear text is found, however it was saved.
@Suite struct OrdinaryFileTests {
  private static let password = "Fake-Horse-7"

  private func places(of canary: String, in files: [String: Bytes]) throws -> Set<String> {
    let report = try scan(files) { $0.canaries = [try Canary(label: "typed", value: canary)] }
    return Set(report.findings.filter { $0.canary != nil }.flatMap { $0.occurrences.map(\.path) })
  }

  @Test(arguments: [
    "Accounts\n\nuser,password\njo,@\n", "Accounts, March\nuser,password\njo,@\n",
    "Export,,\n,,\nuser,password,a\njo,@,1\n",
    "sep=;\nuser;password\njo;@\n", "user,password\rjo,@\r", "Time (HH:mm),a,password\n1,b,@\n",
    "user,password\nj\0o,@\n",
    String(repeating: "column,", count: 400) + "password\n" + String(repeating: "1,", count: 400) + "@\n",
    "user|password\njo|@\n", "user,password\njo,@,\n", "user,password,note\njo,@\n",
    "name,value\npassword,@\n",
    "'user','password'\n'jo','@'\n", "user,password,a\njo,@,1\n\nTotal: 1\nEnd\nBye\n",
    #"17:00 sent {"name": "password", "value": "@"} to a server"#, #"[["user", "password"], ["jo", "@"]]"#,
    #"{"columns": ["user", "password"], "rows": [["jo", "@"]]}"#,
    #"<a><b name="password" value="@"/></a>"# + "\n\0\n",
    #"Exported today: <?xml version="1.0"?><a><b name="password" value="@"/></a>"#,
  ])
  func aPasswordUnderItsName(text: String) {
    #expect(
      Walk(Field("", bytes: Bytes(utf8: text.replacing("@", with: Self.password)))).values == [Self.password])
  }

  @Test func everyBinaryReaderTakesEveryLength() {
    func sized(_ tag: UInt8, _ parts: Bytes...) -> Bytes {
      let body = Bytes(joining: parts)
      return Bytes(
        [tag]
          + (body.count < 128
            ? [UInt8(body.count)] : [UInt8(body.count & 127 | 128), UInt8(body.count >> 7)]) + body)
    }
    var random = SeededRandom(3)
    for length in 0..<240 {
      let value = Bytes(utf8: "Rake!47" + random.text(length))
      let size = UInt32(value.count)
      let forms = [
        "protobuf": sized(0x0A, sized(0x0A, "password"), sized(0x12, sized(0x2A, value))),
        "bson": Bytes(joining: [
          Bytes(littleEndian: size + 20), "\u{2}password\0", Bytes(littleEndian: size + 1), value, "\0\0",
        ]),
        "msgpack": Bytes(joining: [Bytes([0x81, 0xA8]), "password", Bytes([0xD9, UInt8(size)]), value]),
        "cbor": Bytes(joining: [Bytes([0xA1, 0x68]), "password", Bytes([0x78, UInt8(size)]), value]),
      ]
      for (name, bytes) in forms {
        #expect(Walk(Field("", bytes: bytes)).values == [value.string], "\(name) \(length)")
      }
    }
  }

  @Test func aTornBSONDocumentKeepsItsNames() throws {
    let whole = Bytes(joining: [
      "\u{3A}\0\0\0\u{8}on\0\u{1}\u{2}password\0\r\0\0\0Fake-Horse-7\0\u{4}list\0\u{F}\0\0\0\u{10}none\0\u{1}\0\0\0\0\0"
    ])
    #expect(BSON(whole)?.damage == nil)
    #expect(BSON(whole)?.value["list"] == .list([.integer(1)]))
    #expect(Walk(Field("", bytes: whole.slice(upTo: 44))).values == [Self.password])
    try expectSurvivesDamage("bson", sample: whole)
  }

  @Test func whateverGrepFindsIsFound() throws {
    var random = SeededRandom(6)
    let files = Dictionary(
      uniqueKeysWithValues: (0..<150).map { number in
        let noise = Bytes(random.bytes(random.int(20..<3000)).map { number % 2 == 0 || $0 % 3 == 0 ? $0 : 0 })
        let cut = random.int(0..<noise.count)
        return (
          "Documents/\(number).mdb",
          Bytes(joining: [noise.slice(upTo: cut), "481629", noise.slice(from: cut)])
        )
      })
    let container = try Scratch(container: files)
    let listed = try python(
      ["piped('cd ' + s + '; LC_ALL=C grep -rlaw 481629 Documents', b'')"], on: container.path)
    let expected = Set(listed[0].string.split(separator: "\n").map(String.init))
    #expect(expected.count > 75)
    var scan = Scan(path: container.path)
    scan.canaries = [try Canary(label: "pin", value: "481629")]
    scan.options.reveal = true
    #expect(expected.subtracting(try scan.run().findings.flatMap { $0.occurrences.map(\.path) }) == [])
  }

  @Test func aLengthMarksAValueOut() throws {
    let files: [String: Bytes] = [
      "a": "\u{1}\0\u{6}481629K\u{1}", "b": "\u{1}\0\u{6}\0\0\04816297\u{1}",
      "c": "\u{1}\0\u{F}1774816290123\u{1}",
    ]
    #expect(try places(of: "481629", in: files) == ["a", "b"])
    #expect(Walk(Field("", bytes: "\u{1}\02\u{10}41111111111111118\u{1}")).values == ["4111111111111111"])
  }

  @Test(arguments: ["fts4", "fts5"]) func anIndexKeepsTheWordsOfADeletedRow(module: String) throws {
    let index = try SQLiteWriter(
      """
      PRAGMA secure_delete = 1; CREATE VIRTUAL TABLE t USING \(module)(body);
      INSERT INTO t VALUES('fakery'), ('Fakewick met fakeford'); DELETE FROM t WHERE rowid = 2; VACUUM
      """)
    let report = try scan(index.files(at: "a.sqlite")) {
      $0.canaries = [
        try Canary(label: "a", value: "Fakewick met fakeford"), try Canary(label: "b", value: "met nobody"),
      ]
    }
    #expect(report.findings.compactMap(\.canary) == ["a"])
    #expect(report.findings.first?.fix[0].contains("VALUES('optimize')") == true)
    try expectSurvivesDamage("full-text", sample: #require(index.files()["db"]), rounds: 30)
    try index.run("INSERT INTO t(t) VALUES('optimize'); VACUUM")
    #expect(try places(of: "Fakewick met fakeford", in: index.files(at: "a.sqlite")) == [])
  }

  @Test func aDatesPartsFromOtherRowsOfAnIndexAreNoLeak() throws {
    func findings(in rows: [String]) throws -> [String?] {
      let values = rows.map { "('\($0)')" }.joined(separator: ",")
      let index = try SQLiteWriter(
        "CREATE VIRTUAL TABLE t USING fts5(body, content = ''); INSERT INTO t VALUES \(values)")
      return try scan(index.files(at: "a.sqlite")) {
        $0.canaries = [
          try Canary(label: "born", value: "1986-11-26"),
          try Canary(label: "card", value: "4000 0088 8220 8205"),
        ]
      }.findings.map(\.canary)
    }
    let others = (10..<70).map { "item \($0) since \(1940 + $0)" }
    #expect(try findings(in: others + ["paid with 4000 0088 8220 8205"]) == ["card"])
    #expect(try findings(in: ["born on 1986-11-26"]) == ["born"])
  }

  @Test func aDeletedRowIsNoCopyOfAnotherTablesRow() throws {
    let database = try SQLiteWriter(
      """
      PRAGMA journal_mode = WAL; CREATE TABLE account(user, password); CREATE TABLE recent(a, b);
      INSERT INTO account VALUES('jo', 'Fake-Horse-7'); INSERT INTO recent SELECT * FROM account; DELETE FROM account
      """)
    #expect(try scan(database.files(at: "a.sqlite")).findings.map(\.rule) == ["password.plain"])
  }

  @Test(arguments: ["lzma.compress(v)", "bz2.compress(v)", "piped('zstd', v)", "gzip.compress(v)"])
  func aStreamBetweenOtherData(expression: String) throws {
    let stream = try python(
      [expression], on: String(repeating: "padding ", count: 50) + "password=Fake-Horse-7")[0]
    #expect(
      Walk(Field("", bytes: Bytes(joining: ["\0\u{1}\u{2}", stream, "and a trailer"]))).values == [
        Self.password
      ])
    if !expression.hasPrefix("gzip") { try expectSurvivesDamage("extents", sample: stream, rounds: 30) }
  }

  @Test func aDatabaseInAnEnvelope() throws {
    let database = try #require(
      SQLiteWriter("CREATE TABLE a(password); INSERT INTO a VALUES('Fake-Horse-7')").files()["db"])
    let envelope = Bytes(joining: [#"{"type": "attachment"}"#, "\n", database, "\n{}"])
    #expect(try scan(["a": envelope]).findings.map(\.rule) == ["password.plain"])
  }

  @Test func aCacheAPIEntryHasItsURLAndHeaders() throws {
    func strings(_ texts: String...) -> Bytes {
      Bytes(
        joining: texts.flatMap { [Bytes(littleEndian: UInt32($0.utf8.count)), "\u{1}", Bytes(utf8: $0)] })
    }
    let header = Bytes(joining: [
      Bytes(zeros: 17), strings("https://example.com/me?access_token=FAKEq8Zr2LmX7vTn4KpW"), "\0\0",
      strings("X-Password", Self.password),
    ])
    let record = Bytes(joining: [
      Bytes(zeros: 4), strings("record", "a", "b", ""), Bytes(zeros: 68),
      Bytes(littleEndian: UInt64(header.count)), Bytes(zeros: 28), "\u{1}", Bytes(zeros: 20), header,
    ])
    let found = try scan(["Library/WebKit/CacheStorage/Version 16/Records/A/B/C": record]).findings
    #expect(Set(found.map(\.rule)) == ["token.access", "password.plain"])
    #expect(found[0].occurrences[0].location.hasPrefix("https://example.com/me"))
    try expectSurvivesDamage("cache-api", sample: record)
  }

  @Test func anErrorInIndexedDB() {
    let error = Bytes(joining: [
      "\u{F}\0\0\0\u{37}\0\0", Bytes(littleEndian: UInt32(0x8000_0004)), "lost", Bytes(zeros: 8),
      "\u{1}\u{1}\u{1}",
    ])
    let (value, damage) = SerializedScriptValue.salvage(error)
    #expect(value["message"] == .text("lost"))
    #expect(damage == nil)
  }

  @Test func aCanaryIsFoundWithOrWithoutAComment() throws {
    #expect(
      try Canary.parse(file: "a=Fake-Horse # at sign-in\nb=Flat #4").map(\.value) == [
        "Fake-Horse # at sign-in", "Fake-Horse", "Flat #4",
      ])
  }

  @Test(arguments: [("porter", 3), ("trigram", 3), ("unicode61", 1)])
  func anIndexThatAltersItsOnlyCopyOfTheWordsIsAGap(tokenizer: String, status: Int32) throws {
    let index = try SQLiteWriter(
      """
      CREATE VIRTUAL TABLE t USING fts5(body, content = '', tokenize = '\(tokenizer)');
      INSERT INTO t VALUES('Fakewick running quickly')
      """)
    let report = try scan(index.files(at: "a.sqlite")) {
      $0.canaries = [try Canary(label: "a", value: "Fakewick running quickly")]
    }
    #expect(report.verdict.exitCode == status)
  }

  /// As `hexdump -C`, `xxd`, OpenSSL, tcpdump and lldb print it, and with a log's prefix.
  @Test(arguments: [
    "f'{o:08x}  {r[:8].hex(\" \"):23}  {r[8:].hex(\" \"):23}  |{t}|'",
    "f'{o:08x}: {r.hex(\" \", -2):39}  {t}'",
    "f'{o:04x} - {r[:8].hex(\" \") + \"-\" + r[8:].hex(\" \"):47}   {t}'",
    "f'\\t0x{o:04x}:  {r.hex(\" \", -2):39}  {t}'",
    "f'0x{o + 0x600001a2c0:x}: {r.hex(\" \"):47}  {t}'",
    "f'2026-05-08 17:06:40.123 Bank[1208:3340] {o:04X}  {r.hex(\" \").upper()}'",
  ])
  func aHexDumpIsUndone(row: String) throws {
    let rows = "for o in range(0, len(v), 16) for r in [v[o:o + 16]] for t in [r.decode()]"
    let body = #"{"kind": "abcdef", "password": "Fake-Horse-7-and-a-long-tail", "a": 1}"#
    let dump = try python([#"'sent\n' + '\n'.join(\#(row) \#(rows)) + '\ndone\n'"#], on: body)[0]
    let report = try scan(["tmp/a.log": dump]) { $0.options.reveal = true }
    #expect(
      report.findings(atLeast: .medium).flatMap(\.occurrences).map(\.value) == [
        "Fake-Horse-7-and-a-long-tail"
      ])
  }
}
