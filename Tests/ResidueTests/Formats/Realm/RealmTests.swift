import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

@Suite struct RealmTests {
  private let writer = RealmWriter()

  /// Two users in two clusters, a table of Realm's own, history, and leaves of an older version.
  private func users(streaming: Bool = false) -> Bytes {
    writer.shortStrings("old-password", nil)
    writer.blob("first old note\0second old note\0")
    writer.node(flags: 0x01, count: 128, Array("torn-off-content".utf8))
    let spec = writer.spec([("password", 2, 16), ("pin", 0, 16), ("friend", 12, 0)])
    let root = writer.innerNode(
      0, 3, 5,
      writer.cluster(
        count: 1, writer.shortStrings("fake-one"), writer.integers([-1, 4821]), writer.integers([0])),
      writer.cluster(
        count: 1, writer.smallBlobs("fake-two\0"), writer.integers([7, 7]), writer.integers([0])))
    let metadata = writer.references(
      writer.spec([("version", 0, 0)]), 0, writer.cluster(count: 1, writer.integers([3])))
    return writer.file(
      tables: ["metadata": metadata, "class_User": writer.references(spec, 0, root)],
      history: writer.bigBlobs(writer.blob("changeset")), streaming: streaming)
  }

  private func oneObject(format: UInt8 = 24, _ type: Int, attributes: Int = 0, leaf: Int) -> Carving {
    let table = writer.references(writer.spec([("a", type, attributes)]), 0, writer.cluster(count: 1, leaf))
    return Carving("a.realm", writer.file(format: format, tables: ["class_A": table]))
  }

  @Test(arguments: [false, true]) func readsObjectsUnderAnyName(streaming: Bool) {
    let carving = Carving("Library/store.db", users(streaming: streaming))
    #expect(carving.sink.facts == [Fact("realm.unencrypted", detail: "file format 24")])
    #expect(carving.sink.damage.isEmpty)
    #expect(
      carving.storedObjects == [
        ["password": .text("fake-one"), "pin": .integer(4821)],
        ["password": .text("fake-two"), "pin": .null],
      ])
    #expect(carving.records.filter(\.isCounted).map(\.identity) == [["User"], ["User"]])
    #expect(carving.sink.inventory == [InventoryItem(kind: .table, name: "User")])
  }

  @Test func olderVersionsAndHistoryAreRemnants() {
    let carving = Carving("a.realm", users())
    let remnants = carving.storedTexts(.remnant)
    #expect(remnants.prefix(4) == ["changeset", "old-password", "first old note", "second old note"])
    #expect(remnants.count == 5)
    #expect(remnants[4].hasSuffix("torn-off-content"))
    #expect(carving.storedTexts(.live) == ["fake-one", "fake-two"])
  }

  @Test func joinsTheLeavesOfAListAndTheSegmentsOfABlob() {
    let split = writer.bigBlobs(writer.blob("seg"), writer.blob("ments"))
    let list = writer.innerNode(3, writer.smallBlobs("x", "yz"), writer.bigBlobs(split, 0), 9)
    #expect(
      oneObject(4, attributes: 32, leaf: writer.references(list)).storedObjects == [
        ["a": .list([.data("x"), .data("yz"), .data("segments"), .null])]
      ])
  }

  @Test(arguments: [22, 23] as [UInt8]) func readsBothLayoutsOfDictionary(format: UInt8) {
    let keys = writer.shortStrings("token")
    let values = writer.mixed(["fake"])
    let root = format == 22 ? writer.cluster(count: 1, keys, values) : writer.references(keys, values)
    #expect(
      oneObject(format: format, 2 << 16 | 2, attributes: 64, leaf: writer.references(root)).storedObjects == [
        ["a": .map([.init("token", .text("fake"))])]
      ])
  }

  @Test func readsCollectionsInsideMixedValues() {
    let map = writer.references(writer.shortStrings("k"), writer.mixed(["deep"]))
    let list = writer.mixed(["first"], collections: [(21, map)])
    #expect(
      oneObject(6, leaf: writer.mixed([], collections: [(19, list)])).storedObjects == [
        ["a": .list([.text("first"), .map([.init("k", .text("deep"))])])]
      ])
  }

  @Test func aWholeDecimalStaysExact() {
    let cell = [4_111_111_111_111_111, 6176 << 49].flatMap(\.storedLowFirst)
    #expect(
      oneObject(11, leaf: writer.node(flags: 0x0D, count: 1, cell)).storedObjects == [
        ["a": .integer(4_111_111_111_111_111)]
      ])
  }

  @Test func readsFormat9WithIndexesEnumerationsAndLists() {
    let spec = writer.spec(
      [("role", 3, 1), ("codes", 5, 0)], subspecs: writer.references(writer.spec([("!ARRAY_VALUE", 2, 0)])),
      enumerations: writer.references(writer.shortStrings("guest", "admin")))
    let columns = writer.references(
      writer.innerNode(3, writer.integers([1]), writer.integers([0]), 5), writer.integers([]),
      writer.references(writer.references(writer.shortStrings("c1", "c2")), 0))
    let file = writer.file(format: 9, tables: ["class_A": writer.references(spec, columns)])
    #expect(
      Carving("a.realm", file).storedObjects == [
        ["role": .text("admin"), "codes": .list([.text("c1"), .text("c2")])],
        ["role": .text("guest"), "codes": .list([])],
      ])
  }

  @Test func olderFormatsGetALiveStringScan() {
    let carving = Carving("a.realm", writer.file(format: 5, tables: ["class_A": writer.smallBlobs("fake\0")]))
    #expect(carving.storedTexts(.live).contains("fake"))
    #expect(carving.sink.detail == "file format 5")
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func aDamagedColumnKeepsItsStringsLive() {
    let list = writer.innerNode(3, writer.shortStrings("kept"), 1 << 30, 5)
    let carving = oneObject(2, attributes: 32, leaf: writer.references(list))
    #expect(!carving.sink.damage.isEmpty)
    #expect(carving.storedTexts(.live).contains("kept"))
  }

  @Test func cyclesSharedNodesAndForgedCountsAreDamage() {
    let cycle = writer.innerNode(3, writer.next, 5)
    let shared = (0..<60).reduce(writer.shortStrings("x")) { child, _ in writer.innerNode(3, child, child, 5)
    }
    let forged = writer.node(flags: 0x08, count: 0xFF_FFFF, [])
    for root in [cycle, shared, forged] {
      #expect(!oneObject(2, attributes: 32, leaf: writer.references(root)).sink.damage.isEmpty)
    }
  }

  @Test func aCutOffRealmIsStillFlagged() {
    let carving = Carving("a.realm", users().slice(upTo: 200))
    #expect(carving.sink.facts.count == 1)
    #expect(!carving.sink.damage.isEmpty)
  }

  @Test func theNameAloneNeedsCiphertext() {
    var random = SeededRandom(1)
    #expect(Carving("a.realm", random.bytes(9000)).sink.isEncrypted)
    #expect(Carving("a.bin", random.bytes(8192)).carver != "realm")
    let text = Carving("a.realm", Bytes(utf8: random.text(9000)))
    #expect(!text.sink.isEncrypted)
    #expect(!text.sink.damage.isEmpty)
    #expect(text.storedTexts(.live).count == 1)
    #expect(Carving("a.realm.lock", Bytes(repeatElement(0, count: 1184))).sink.damage.isEmpty)
  }

  @Test func survivesDamage() throws {
    let sample = users()
    try expectSurvivesDamage("realm", sample: sample, rounds: 600)
    try expectSurvivesDamage(
      "realm", sample: RealmWriter.encrypt(sample, key: Bytes(repeatElement(1, count: 64))), rounds: 20)
  }
}
