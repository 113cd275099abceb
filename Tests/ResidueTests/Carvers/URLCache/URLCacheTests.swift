import Foundation
import ParserHarness
import ResidueModel
import Testing

struct URLCacheTests {
  private static let url = "https://me:fake@api.example.com/login;s=1?token=fake#top"

  private static func cache(pragmas: String = "", bodyFile: String? = nil) throws -> SQLiteWriter {
    let null = "__CFURLRequestNullTokenString__"
    let location: [String: Any] = ["_CFURLStringType": 15, "_CFURLString": url]
    let archive = Data(try binaryPlist(["Authorization": ["Bearer fake"], "Accept": ["a", "b"]]))
    let headers = [
      "Authorization": "Bearer fake", "Accept": "a, b",
      "__hhaa__": "\r\n\r\n" + archive.base64EncodedString(),
    ]
    let body = [Data("pass".utf8), Data("word=fake".utf8)]
    let request = try binaryPlist([
      "Version": 9, "Array": [false, location, 60.5, null, "POST", headers, null, body] as [Any],
    ])
    let response = try binaryPlist([
      "Version": 1, "Array": [location, 7.5, 0, 200, ["Age": "1"], "text/plain"] as [Any],
    ])
    let properties = try binaryPlist(["Authorization": ["Authorization": "Bearer fake"]])
    return try SQLiteWriter(
      """
      \(pragmas)
      CREATE TABLE cfurl_cache_response(entry_ID INTEGER PRIMARY KEY, request_key TEXT UNIQUE, time_stamp);
      CREATE TABLE cfurl_cache_blob_data(entry_ID INTEGER PRIMARY KEY, response_object BLOB, request_object BLOB,
        proto_props BLOB, user_info BLOB);
      CREATE TABLE cfurl_cache_receiver_data(entry_ID INTEGER PRIMARY KEY, isDataOnFS INTEGER, receiver_data BLOB);
      INSERT INTO cfurl_cache_response VALUES (7, '\(url)', '2026-05-08 17:19:55');
      INSERT INTO cfurl_cache_blob_data VALUES (7, \(response.sqlLiteral), \(request.sqlLiteral), \(properties.sqlLiteral), NULL);
      INSERT INTO cfurl_cache_receiver_data VALUES (7, \(bodyFile.map { "1, '\($0)'" } ?? "0, x'6F6B'"));
      """)
  }

  @Test(arguments: ["Cache.db", "renamed"])
  func joinsTheRowsOfARequest(name: String) throws {
    let carving = Carving(name, writtenBy: try Self.cache())
    let record = try #require(carving.records.first)
    #expect(carving.carver == "url-cache")
    #expect(carving.sink.liveRecords == 1)
    #expect(record.identity == ["POST", "api.example.com", "/login"])
    #expect(record.label == ["POST https://api.example.com/login"])
    #expect(
      record.fields.map(\.name) == [
        "method", "URL", "request headers", "request body", "status", "response headers", "response body",
        "MIME type", "time",
      ])
    #expect(record.fields[2].identity == ["api.example.com"])
    #expect(record.fields[2].value.members?.compactMap(\.value.string).sorted() == ["Bearer fake", "a", "b"])
    #expect(record.fields[3].value == .data("password=fake"))
  }

  @Test func readsBodyFilesAndMarksOrphans() throws {
    let carving = Carving(
      "Cache.db", writtenBy: try Self.cache(bodyFile: "A"),
      beside: ["fsCachedData/A": "named", "fsCachedData/B": "orphan"])
    func body(_ state: DataState) throws -> [Bytes?] {
      try carving.columnValues("response body", state).map {
        if case .stream(let file) = $0 { try file.source.readAll() } else { nil }
      }
    }
    #expect(try body(.live) == ["named"])
    #expect(try body(.remnant) == ["orphan"])
  }

  @Test(arguments: ["gone", "../other"])
  func opensOnlyBodyFilesThatAreThere(name: String) throws {
    let carving = Carving(
      "Cache.db", writtenBy: try Self.cache(bodyFile: name), beside: ["other": "not a body"])
    #expect(carving.columnValues("response body", .live).isEmpty)
    #expect(carving.sink.liveRecords == 1)
    #expect(carving.sink.damage.isEmpty)
  }

  @Test(arguments: ["", "PRAGMA journal_mode = WAL;"])
  func recoversAnEvictedRequest(pragmas: String) throws {
    let writer = try Self.cache(pragmas: pragmas)
    for table in ["response", "blob_data", "receiver_data"] {
      try writer.run("DELETE FROM cfurl_cache_\(table) WHERE entry_ID = 7")
    }
    let carving = Carving("Cache.db", writtenBy: writer)
    #expect(carving.sink.liveRecords == 0)
    #expect(carving.columnValues("request body", .remnant) == [.data("password=fake")])
    #expect(carving.records.contains { $0.label == ["POST https://api.example.com/login"] })
  }

  @Test func survivesDamage() throws {
    let writer = try Self.cache(pragmas: "PRAGMA page_size = 512;", bodyFile: "A")
    try expectSurvivesDamage("url-cache", sample: try #require(writer.files()["db"]))
  }
}
