import ParserHarness
import ResidueFormats
import ResidueModel
import Testing

@Suite struct LevelDBTests {
  /// Written by LevelDB 1.23 with Snappy: `a-kept`, `gone`, `token` and a key in Firestore's style.
  private let table = Base64.decode(
    """
    yQkwAA7MCGEta2VwdAEBAAUBAQwAIP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAP4FAA0F
    IAAMCWdvbmUBAoVaFABmYWtlLQERJAANCHRva2VuAQMdGXRvbGQAKAiFcmVtb3RlX2RvY3VtZW50AAG+dXNlcnMBCBQxAAGAAQQd
    Myhkb2MAAAAAAQAAAAGZmWV5AAAAAAEAAAAAwPKhsAAJA4YB/////////wCjAQAAAAABAAAAAKmox6KoAQi1ARcAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAV/uAiyR1R9s=
    """)
  /// The same database's next log: `token` is overwritten and `gone` is deleted.
  private let log = Base64.decode(
    """
    z0gl8BwAAQUAAAAAAAAAAQAAAAEFdG9rZW4IZmFrZS1uZXdUQkOzEgABBgAAAAAAAAABAAAAAARnb25l
    """)
  private let kept = String(repeating: "kept ", count: 220)

  @Test func aTableAloneIsAllLive() {
    let carving = Carving("db/000005.ldb", table)
    #expect(carving.storedPairs(.live) == ["a-kept=\(kept)", "gone=fake-gone", "token=fake-old"])
    #expect(carving.sink.damage.isEmpty)
    #expect(carving.sink.liveRecords == 4)
    #expect(carving.records.last?.identity == ["remote_document"])
    #expect(carving.records.last?.label == ["remote_document", "users", "u1"])
    #expect(carving.storedTexts(.live).last == "fake-doc")
  }

  @Test func laterWritesInOtherFilesMakeRemnants() {
    let files = ["db/000005.ldb": table, "db/000006.log": log]
    #expect(
      Carving("db/000005.ldb", among: files).storedPairs(.remnant) == ["gone=fake-gone", "token=fake-old"])
    #expect(Carving("db/000006.log", among: files).storedPairs(.live) == ["token=fake-new"])
  }

  @Test func aTableWithoutItsIndexKeepsItsBlocks() {
    let carving = Carving("000005.ldb", table.slice(upTo: table.count - 60))
    #expect(!carving.sink.damage.isEmpty)
    #expect(carving.storedPairs(.live).starts(with: ["a-kept=\(kept)", "gone=fake-gone", "token=fake-old"]))
  }

  @Test func joinsABatchThatSpansBlocks() {
    let value = String(repeating: "0123456789", count: 7000)
    let batch = 1.storedLowFirst + [1, 0, 0, 0, 1, 1, 0x6B, 0xF0, 0xA2, 0x04] + Array(value.utf8)
    let file = zip([2, 3, 4] as [UInt8], stride(from: 0, to: batch.count, by: 32761)).flatMap { kind, start in
      let covered = [kind] + batch[start...].prefix(32761)
      return LevelDBChecksum(of: Bytes(covered)).stored.storedLowFirst
        + UInt16(covered.count - 1).storedLowFirst + covered
    }
    let whole = Carving("000003.log", Bytes(file))
    #expect(whole.storedPairs(.live) == ["k=\(value)"])
    #expect(whole.sink.damage.isEmpty)
    let cut = Carving("000003.log", Bytes(file.dropLast(10)))
    #expect(cut.storedPairs(.live) == ["k=\(value.dropLast(10))"])
    #expect(!cut.sink.damage.isEmpty)
  }

  @Test func leavesTextLogsAlone() {
    #expect(Carving("000003.log", "2024-01-01 12:00:00 the app started\n").carver != "key-value")
  }

  @Test func survivesDamage() throws {
    try expectSurvivesDamage("leveldb", sample: table, rounds: 300)
    try expectSurvivesDamage("leveldb", sample: log)
  }
}
