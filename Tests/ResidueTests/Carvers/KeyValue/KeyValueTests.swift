import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

private func short(_ bytes: some Collection<UInt8>) -> [UInt8] { [UInt8(bytes.count)] + bytes }

private func page(_ bytes: [UInt8]) -> Bytes { Bytes(bytes + repeatElement(0, count: 4096 - bytes.count)) }

@Suite struct MMKVTests {
  private let writes: [(String, [UInt8])] = [
    ("token", short("fake-old".utf8)), ("gone", short("fake-gone".utf8)), ("pin", [0xD5, 0x25]),
    ("token", short("fake-new".utf8)), ("gone", []), ("code", 4821.0.bitPattern.storedLowFirst),
  ]

  private func body(_ writes: [(String, [UInt8])]) -> [UInt8] {
    [0xFF, 0xFF, 0xFF, 0x07] + writes.flatMap { short($0.utf8) + short($1) }
  }

  private func store(_ body: [UInt8], at path: String = "mmkv/a", iv: UInt8 = 0, flags: UInt8 = 0) -> [String:
    Bytes]
  {
    var metadata =
      [CRC32.of(Bytes(body)), 4, 1].flatMap(\.storedLowFirst) + [UInt8](repeating: iv, count: 16)
    metadata += UInt32(body.count).storedLowFirst + [UInt8](repeating: 0, count: 72) + [flags]
    return [path: page([0, 0, 0, 0] + body), path + ".crc": page(metadata)]
  }

  @Test(arguments: ["Documents/mmkv/mmkv.default", "Library/settings"], [true, false])
  func theLastWriteWins(path: String, hasMetadata: Bool) {
    let carving = Carving(path, among: store(body(writes), at: path).filter { hasMetadata || $0.key == path })
    #expect(
      carving.storedMembers(.live) == [
        .init("pin", .integer(4821)), .init("token", .text("fake-new")), .init("code", .integer(4821)),
      ])
    #expect(carving.storedPairs(.remnant) == ["token=fake-old", "gone=fake-gone"])
    #expect(carving.sink.inventory.map(\.name).sorted() == ["code", "pin", "token"])
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func dropsTheExpiryAfterEachValue() {
    let files = store(body([("token", short("fake".utf8) + [1, 2, 3, 4])]), flags: 1)
    #expect(Carving("mmkv/a", among: files).storedPairs(.live) == ["token=fake"])
  }

  @Test(arguments: [20, 2000]) func ciphertextIsNoGap(size: Int) {
    var random = SeededRandom(3)
    for _ in 0..<20 {
      let carving = Carving("mmkv/a", among: store(Array(random.bytes(size)), iv: 9))
      #expect(carving.sink.isEncrypted)
      #expect(carving.sink.damage.isEmpty)
    }
  }

  @Test func aCutOffStoreIsAGapAndNotEncrypted() {
    var files = store(body(writes), iv: 9)
    files["mmkv/a"] = files["mmkv/a"]?.slice(upTo: 30)
    let carving = Carving("mmkv/a", among: files)
    #expect(!carving.sink.isEncrypted)
    #expect(!carving.sink.damage.isEmpty)
    #expect(carving.storedPairs(.live) == ["token=fake-old"])
  }

  @Test func anotherFileInTheFolderIsPassedOnWhole() {
    let carving = Carving("mmkv/notes.txt", "some notes")
    #expect(carving.storedTexts(.live) == ["some notes"])
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func survivesDamage() throws {
    let files = store(body(writes)).sorted { $0.key < $1.key }.map { $0.value.slice(upTo: 112) }
    try expectSurvivesDamage(
      "key-value", sample: Bytes(joining: [files[0], ParserTarget.separator, files[1]]), rounds: 300)
  }
}

@Suite struct HiveTests {
  private func frame(_ key: String, _ value: [UInt8], seed: UInt32 = 0) -> Bytes {
    let content = [1] + short(key.utf8) + value
    let covered = UInt32(content.count + 8).storedLowFirst + content
    return Bytes(covered + CRC32.of(Bytes(covered), continuing: seed).storedLowFirst)
  }

  private func string(_ text: String) -> [UInt8] { [4] + UInt32(text.utf8.count).storedLowFirst + text.utf8 }

  private var box: Bytes {
    let map: [UInt8] = [11, 1, 0, 0, 0] + string("pin") + [1] + 4821.0.bitPattern.storedLowFirst
    let object: [UInt8] = [32, 2, 0] + string("ann") + [1, 3, 1]
    return Bytes(joining: [
      frame("token", string("fake-old")), frame("token", []), frame("map", map), frame("user", object),
    ])
  }

  @Test func readsMapsAndGeneratedObjects() {
    let carving = Carving("box.hive", box)
    #expect(
      carving.storedMembers(.live) == [
        .init("map", .map([.init("pin", .integer(4821))])),
        .init("user", .list([.text("ann"), .bool(true)])),
      ])
    #expect(carving.storedPairs(.remnant) == ["token=fake-old"])
    #expect(carving.sink.damage.isEmpty)
  }

  @Test func findsTheStringsOfACustomAdapter() {
    let carving = Carving("box.hive", frame("user", [33] + string("fake-name").dropFirst() + [7]))
    #expect(carving.storedMembers(.live).first?.value.items?.last == .text("fake-name"))
    #expect(carving.sink.damage.isEmpty)
  }

  @Test(arguments: [1, 9]) func anEncryptedBoxShowsOnlyItsKeys(count: Int) {
    var random = SeededRandom(4)
    let frames = (0..<count).map { frame("k\($0)", Array(random.bytes(32)), seed: 77) }
    let carving = Carving("box.hive", Bytes(joining: frames))
    #expect(carving.sink.isEncrypted)
    #expect(carving.sink.damage.isEmpty)
    #expect(carving.storedMembers(.live).map(\.value) == Array(repeating: .null, count: count))
  }

  @Test(arguments: [32, 48, 64]) func oneShortCiphertextIsNeverTakenForDamage(size: Int) {
    var random = SeededRandom(5)
    let boxes = (0..<500).map { _ in HiveBox.read(frame("k", Array(random.bytes(size)), seed: 77)) }
    #expect(boxes.count { !$0.isEncrypted } == 0)
  }

  @Test func aWrongChecksumOnPlainTextIsAGap() {
    let text = String(repeating: "a", count: 27)
    let carving = Carving("box.hive", frame("k", string(text), seed: 77))
    #expect(!carving.sink.isEncrypted)
    #expect(!carving.sink.damage.isEmpty)
    #expect(carving.storedPairs(.live) == ["k=\(text)"])
  }

  @Test func survivesDamage() throws { try expectSurvivesDamage("key-value", sample: box, rounds: 300) }
}

@Suite struct AsyncStorageTests {
  private func carve(_ name: String, manifest: Bytes) -> Carving {
    let files = [name: "long value", "manifest.json": manifest].map { ("RCTAsyncLocalStorage_V1/\($0)", $1) }
    return Carving("RCTAsyncLocalStorage_V1/\(name)", among: Dictionary(uniqueKeysWithValues: files))
  }

  @Test func shortValuesLieInTheManifest() {
    let carving = Carving("RCTAsyncLocalStorage_V1/manifest.json", #"{"token":"fake","big":null}"#)
    #expect(carving.storedPairs(.live) == ["token=fake"])
    #expect(carving.sink.damage.isEmpty)
    let cut = Carving("RCTAsyncLocalStorage_V1/manifest.json", #"{"token":"fake","b"#)
    #expect(cut.storedPairs(.live) == ["token=fake"])
    #expect(!cut.sink.damage.isEmpty)
  }

  @Test func aValueFileIsLiveOnlyWhileTheManifestLeadsToIt() {
    let name = HashFunction.md5.hash("big").hex
    #expect(carve(name, manifest: #"{"big":null}"#).storedPairs(.live) == ["big=long value"])
    #expect(carve(name, manifest: #"{"big":"short"}"#).storedPairs(.remnant) == ["big=long value"])
    #expect(carve(name, manifest: "{}").records.map(\.state) == [.remnant])
    #expect(carve(name, manifest: #"{"a":"#).records.map(\.state) == [.live])
  }
}
