import ResidueFormats
import ResidueKit
import Testing

@Suite struct PackedDocumentTests {
  /// One document as Python's msgpack and cbor2 write it, and in CBOR's form for unknown lengths.
  private static let samples: [(PackedDocument.Dialect, String)] = [
    (
      .messagePack,
      "83a47573657281a870617373776f7264ac46616b652d486f7273652d37a7656e7465726564a63531"
        + "38303234a46c69737498ffd1ff38cd012cd2fffeee90cf000000012a05f200cb3ff8000000000000c3c0"
    ),
    (
      .cbor,
      "a36475736572a16870617373776f72646c46616b652d486f7273652d3767656e7465726564663531"
        + "38303234646c697374882038c719012c3a0001116f1b000000012a05f200fb3ff8000000000000f5f6"
    ),
    (
      .cbor,
      "d9d9f7bf6475736572bf6870617373776f72646c46616b652d486f7273652d37ff67656e74657265"
        + "6466353138303234646c6973749f2038c719012c3a0001116f1b000000012a05f200fb3ff8000000000000f5f6ffff"
    ),
  ]
  private static let json: Bytes =
    #"{"user": {"password": "Fake-Horse-7"}, "entered": "518024", "list": [-1, -200, 300, -70000, 5000000000, 1.5, true, null]}"#

  @Test(arguments: samples)
  func readsWhatJSONWouldHold(dialect: PackedDocument.Dialect, hex: String) throws {
    let bytes = try #require(Hex.decode(Bytes(utf8: hex)))
    #expect(PackedDocument(bytes, as: dialect)?.value == JSONDocument.parse(Self.json).value)
    for file in [bytes, bytes.slice(upTo: bytes.count - 9)] {
      let report = try scan(["tmp/state": file]) { $0.canaries = [try Canary(label: "pin", value: "518024")] }
      #expect(
        report.findings(atLeast: .medium).map(\.occurrences[0].location) == ["entered", "user › password"])
    }
    try expectSurvivesDamage("packed", sample: bytes)
  }

  @Test func noiseIsHardlyEverADocument() {
    var random = SeededRandom(5)
    let taken = (0..<4000).count { round in
      PackedDocument(random.bytes(16 + round % 64), as: round % 2 == 0 ? .cbor : .messagePack) != nil
    }
    #expect(taken <= 4)
  }
}
