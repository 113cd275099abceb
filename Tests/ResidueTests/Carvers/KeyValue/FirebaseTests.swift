import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

@Suite struct FirebaseTests {
  private typealias Entry = (key: [UInt8], value: [UInt8]?)

  private func sized(_ bytes: [UInt8]) -> [UInt8] {
    (bytes.count < 128 ? [UInt8(bytes.count)] : [UInt8(bytes.count & 127 | 128), UInt8(bytes.count >> 7)])
      + bytes
  }

  /// A log with one batch.
  private func log(_ entries: [Entry], from sequence: Int = 1) -> Bytes {
    var covered: [UInt8] = [1] + sequence.storedLowFirst + UInt32(entries.count).storedLowFirst
    for (key, value) in entries {
      covered.append(value == nil ? 0 : 1)
      covered += sized(key) + (value.map(sized) ?? [])
    }
    let checksum: [UInt8] = LevelDBChecksum(of: Bytes(covered)).stored.storedLowFirst
    return Bytes(checksum + UInt16(covered.count - 1).storedLowFirst + covered)
  }

  private func key(_ table: String, _ path: String, then rest: [UInt8] = []) -> [UInt8] {
    var key: [UInt8] = [0x85] + Array(table.utf8) + [0, 1]
    for segment in path.split(separator: "/") { key += [0xBE] + Array(segment.utf8) + [0, 1] }
    return key + rest + [0x80]
  }

  private func field(_ number: UInt8, _ content: [UInt8]) -> [UInt8] {
    (number < 16 ? [number << 3 | 2] : [number << 3 | 2, 1]) + sized(content)
  }

  private func text(_ text: String) -> [UInt8] { field(17, Array(text.utf8)) }

  private func member(_ name: String, _ value: [UInt8]) -> [UInt8] {
    field(1, Array(name.utf8)) + field(2, value)
  }

  private func document(_ path: String, _ members: [UInt8]...) -> [UInt8] {
    field(1, Array("projects/demo/databases/(default)/documents/\(path)".utf8))
      + members.flatMap { field(2, $0) }
  }

  private func leaf(_ path: String, _ json: String) -> Entry {
    (Array("/server_cache//\(path)/".utf8), Array(json.utf8))
  }

  private func rows(_ carving: Carving) -> [String] {
    carving.records.filter { $0.isCounted && !$0.identity.isEmpty }.map { record in
      let fields = record.fields.filter { if case .value = $0.role { !$0.isInAnotherFile } else { false } }
      return (record.label + fields.map { $0.value.string ?? $0.name } + [record.state.rawValue]).joined(
        separator: " ")
    }
  }

  private func indexed(_ carving: Carving) -> [String] {
    carving.records.filter { $0.identity == ["index"] }.compactMap { $0.fields[0].value.string }
  }

  @Test func readsTypedValues() throws {
    let point: [UInt8] = [9] + (1.5).bitPattern.storedLowFirst
    let stored = field(
      2,
      document(
        "users/mara", member("at", field(10, [8, 1])), member("home", field(8, point)),
        member("tags", field(9, field(1, text("a")) + field(1, [0x10, 7]))),
        member("auth", field(6, field(1, member("key", field(18, [1, 2]))))), member("on", [8, 1]),
        member("boss", field(5, Array("projects/demo/databases/(default)/documents/users/noor".utf8)))))
    let expected: [Value] = [
      .date(1 - 978_307_200),
      .map([Value.Member("latitude", .real(1.5)), Value.Member("longitude", .real(0))]),
      .list([.text("a"), .integer(7)]), .map([Value.Member("key", .data(Bytes([1, 2])))]), .bool(true),
      .text("users/noor"),
    ]
    #expect(try FirestoreDocument(cached: Bytes(stored)).fields.map(\.value) == expected)
    try expectSurvivesDamage("firebase", sample: Bytes(stored), rounds: 300)
    try expectSurvivesDamage("firebase", sample: Bytes(key("mutation", "a/b", then: [0x8A, 0xC1, 0])))
  }

  @Test func aCollectionIsOneTableAndItsIndexesRepeatNothing() {
    let path: String = "chats/mara/messages/one"
    let target: [UInt8] = [0x8C, 0x82]
    let write = field(1, document("chats/noor/messages/two", member("text", text("unsent"))))
    let entries: [Entry] = [
      (key("remote_document", path), field(2, document(path, member("text", text("old"))))),
      (key("remote_document", path), field(2, document(path, member("text", text("new"))))),
      (key("document_target", path, then: target), []),
      (key("document_target", "chats/gone", then: target), []),
      (key("mutation", "", then: [0x8A, 0x81]), field(2, write)),
      (key("document_overlays", "chats/noor/messages/two", then: [0x8A, 0x81]), write),
    ]
    let carving = Carving("000003.log", log(entries))
    #expect(
      rows(carving) == [
        "chats/*/messages mara one old remnant", "chats/*/messages mara one new live",
        "chats/*/messages noor two pending write unsent live",
      ])
    #expect(indexed(carving) == ["chats", "messages", "gone"])
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func aDamagedDocumentIsAGapAndIsStillSearched() {
    let cut = Array(field(2, document("a/b", member("text", text("fake-kept")))).dropLast(2))
    let carving = Carving("000003.log", log([(key("remote_document", "a/b"), cut)]))
    #expect(!carving.sink.damage.isEmpty)
    #expect(carving.storedTexts(.live).last?.hasSuffix("fake-ke") == true)
  }

  @Test func leavesInTwoFilesMakeOneRecord() {
    let files = [
      "db/000003.log": log([
        leaf("users/mara/name", #""Mara""#), leaf("users/mara/city", #""Old""#),
        leaf("users/noor/name", #""Noor""#),
        leaf("users/noor/city", #""Oslo""#),
      ]),
      "db/000004.log": log([leaf("users/mara/city", #""Rome""#), leaf("config/theme", #""dark""#)], from: 9),
    ]
    #expect(
      rows(Carving("db/000003.log", among: files))
        == ["users mara Mara live", "users mara Old remnant", "users noor Oslo Noor live"])
    let later = Carving("db/000004.log", among: files)
    #expect(rows(later) == ["users mara Rome live", "/ config live"])
    #expect(later.records[0].fields.filter(\.isInAnotherFile).map(\.name) == ["name"])
  }

  @Test func aNameThatSaysWhatItHoldsIsNoID() {
    let entries = ["accessToken", "refreshToken"].flatMap {
      [leaf("auth/\($0)/value", "1"), leaf("auth/\($0)/until", "2")]
    }
    #expect(rows(Carving("000003.log", log(entries))) == ["/ auth live"])
  }

  @Test func pendingWritesAreRowsOfTheirTable() throws {
    let writes = [
      #"{"id":1,"path":"/notes/17/","o":{"text":"a"}}"#, #"{"id":2,"path":"/","m":{"notes/18/text":"b"}}"#,
    ]
    let entries: [Entry] = [([0x31], Array(writes[0].utf8)), ([0x32], Array(writes[1].utf8)), ([0x32], nil)]
    #expect(
      rows(Carving("000003.log", log(entries))) == [
        "notes 17 pending write a live", "notes 18 pending write b remnant",
      ])
    try expectSurvivesDamage("firebase", sample: Bytes(utf8: writes[1]))
  }
}
