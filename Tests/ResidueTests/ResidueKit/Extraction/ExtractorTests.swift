import Foundation
import ResidueFormats
import ResidueKit
import ResidueModel
import Testing

@Suite struct ExtractorTests {
  private let scratch: Scratch
  private let extractor: RecordExporter

  init() throws {
    scratch = try Scratch()
    extractor = try RecordExporter(folder: scratch["a/out"])
  }

  private func extract(
    _ records: Record..., app: String? = "app", carver: String, path: String, picture: Picture? = nil
  ) throws {
    try extractor.begin(
      app: app, store: StoreKind(id: carver), path: path, evidencePath: "top/" + path, sha256: "00ff")
    for record in records { try extractor.add(record) }
    try extractor.end(picture: picture)
  }

  private func read(_ path: String) throws -> Bytes { try scratch.read("a/out/" + path) }

  /// Foundation's parser judges whether the output is valid.
  private func json(_ bytes: Bytes) throws -> Value {
    _ = try JSONSerialization.jsonObject(with: Data(bytes))
    return JSONDocument.parse(bytes).value
  }

  private func lines(_ path: String) throws -> [Value] {
    try read(path).parts(separatedBy: 0x0A).dropLast().map(json)
  }

  private func stored(_ value: Value, trail: String) -> Record {
    Record(fields: [Field("", value)], encodings: [trail])
  }

  @Test func aCacheBecomesAnArchiveAndTypedBodies() throws {
    let gzipped = Base64.decode("H4sIAAAAAAAAA6tWKsjMU7JSSkvMTlWqBQCsX9nWDgAAAA==")
    let parts: KeyValuePairs<String, Value> = [
      "method": .text("POST"), "URL": .text("https://example.com/v1/logo?q=a%20b"), "status": .integer(201),
      "request headers": .map([Value.Member("Cookie", .text("id=7"))]), "request body": .data(gzipped),
      "response body": .stream(Value.Stream(MemorySource(PictureSamples.brand))),
      "time": .text("2024-02-03 04:05:06"),
    ]
    let request = Record(fields: parts.map { Field($0, $1, role: .part) })
    try extract(request, Record(fields: [Field("seq", integer: 1)]), carver: "url-cache", path: "x/Cache.db")
    #expect(try extractor.finish() == (files: 8, records: 1))

    #expect(try read("app/url-cache/Cache.db-files/0001-logo.png") == PictureSamples.brand)
    #expect(try read("app/url-cache/Cache.db-files/0001-logo.json") == "{\"pin\":\"fake\"}")
    let entry = try #require(try json(read("app/url-cache/Cache.db.har"))["log"]?["entries"]?[0])
    #expect(entry["startedDateTime"]?.string == "2024-02-03T04:05:06Z")
    #expect(entry["request"]?["queryString"]?[0]?["value"]?.string == "a b")
    #expect(entry["request"]?["cookies"]?[0]?["name"]?.string == "id")
    #expect(entry["request"]?["postData"]?["text"]?.string == "{\"pin\":\"fake\"}")
    #expect(entry["response"]?["content"]?["text"]?.bytes.map(Base64.decode) == PictureSamples.brand)
    let line = try lines("records.jsonl")[0]
    #expect(line["evidencePath"]?.string == "top/x/Cache.db")
    #expect(line["sha256"]?.string == "00ff")
    let hash = HashFunction.sha256.hash(PictureSamples.brand).hex
    #expect(line["fields"]?["response body"]?["sha256"]?.string == hash)
  }

  @Test func nestedPropertyListsAndArchivesAreDecoded() throws {
    let inner = try binaryPlist(["session": Data(try keyedArchive(["token": "fake-token"]))])
    let document = Value.map([
      Value.Member("blob", .data(inner)), Value.Member("when", .date(86400)),
      Value.Member("odd", .list([.real(.nan), .date(.infinity), .text(Bytes([0xFF, 0]))])),
      Value.Member("when", .text("a\u{2028}\"\u{1B}")),
    ])
    try extract(stored(document, trail: "plist"), carver: "preferences", path: "p.plist")
    let bytes = try read("app/preferences/p.plist.json")
    let written = try json(bytes)
    #expect(written["blob"]?["session"]?["token"]?.string == "fake-token")
    #expect(written["when"]?.string == "2001-01-02T00:00:00Z")
    #expect(written["when (2)"]?.string == "a\u{2028}\"\u{1B}")
    #expect(bytes.find("\u{2028}") == nil)
    #expect(written["odd"]?[2]?["$base64"]?.string == "/wA=")
  }

  @Test func rowsWordsAndPicturesGetTheirOwnForms() throws {
    let row = Record(identity: ["users"], fields: [Field("photo", bytes: PictureSamples.jpeg)])
    let old = Record(identity: ["users"], fields: [Field("name", text: "Fake")], state: .remnant)
    try extract(row, old, carver: "sqlite", path: "a.db")
    let words = Record(fields: [Field("learned words", .text("one\ntwo\n"), role: .words)])
    try extract(words, app: nil, carver: "keyboard", path: "lexicon.dat")
    let picture = Picture(
      width: 1, height: 1, shows: "content", png: Data("pixels".utf8).base64EncodedString())
    for path in ["s@2x.ktx", "downscaled/s@2x.ktx"] {
      try extract(carver: "snapshot", path: path, picture: picture)
    }
    #expect(try extractor.finish().records == 5)

    let rows = try lines("app/sqlite/a.db.jsonl")
    #expect(try read(#require(rows[0]["fields"]?["photo"]?["$file"]?.string)) == PictureSamples.jpeg)
    #expect(rows[1]["state"]?.string == "remnant")
    #expect(rows[1]["place"]?[0]?.string == "users")
    #expect(try read("no-app/keyboard/lexicon.dat.txt") == "one\ntwo\n")
    #expect(try read("app/snapshot/s@2x.png") == "pixels")
    #expect(try read("app/snapshot/s@2x-2.png") == "pixels")
  }

  @Test func namesStayInsideAndEverythingIsPrivate() throws {
    let names = [
      "..", ".", "", "../../up", "/rooted", "a\0b", "-rf", "README.txt", String(repeating: "é", count: 900),
    ]
    for name in names { try extract(stored(.text("x"), trail: "plist"), app: name, carver: name, path: name) }
    #expect(try extractor.finish().files == names.count + 3)
    var files = 0
    for path in try FileManager.default.subpathsOfDirectory(atPath: scratch.path) where path != "a" {
      let attributes = try FileManager.default.attributesOfItem(atPath: scratch[path])
      let isFile = attributes[.type] as? FileAttributeType == .typeRegular
      files += isFile ? 1 : 0
      #expect(path.hasPrefix("a/out"))
      #expect(!path.contains("/."))
      #expect(!path.contains("/-"))
      #expect((attributes[.posixPermissions] as? NSNumber)?.intValue == (isFile ? 0o600 : 0o700))
    }
    #expect(files == names.count + 3)
    #expect(try read("README.txt").find("SECRETS") != nil)
  }

  @Test func aLinkInTheFolderIsNotFollowed() throws {
    try scratch.write("elsewhere/kept", text: "")
    try FileManager.default.createSymbolicLink(
      atPath: scratch["a/out/app"], withDestinationPath: scratch["elsewhere"])
    try extract(stored(.text("x"), trail: "plist"), carver: "plist", path: "p")
    #expect(try FileManager.default.contentsOfDirectory(atPath: scratch["elsewhere"]) == ["kept"])
    #expect(try read("app-2/plist/p.json") == "\"x\"\n")
  }

  @Test func aFolderInUseOrAFileIsRefused() throws {
    #expect(throws: UsageError.self) { try RecordExporter(folder: scratch["a/out"]) }
    #expect(throws: UsageError.self) { try RecordExporter(folder: scratch["a/out/README.txt"]) }
  }

  @Test func aBodyThatCannotBeReadIsAGap() throws {
    final class Torn: ByteSource {
      let size = 10
      func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes { throw .because("torn") }
    }
    let item = Field("copied item", .stream(Value.Stream(Torn())), role: .part)
    try extract(Record(fields: [item]), carver: "pasteboard", path: "item")
    #expect(extractor.gaps == [Gap(app: "app", path: "item", reason: "torn")])
  }
}
