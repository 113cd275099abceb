import Foundation
import ResidueModel
import Testing

@testable import ResidueKit

@Suite struct TimelineTests {
  private static let moment = 1_778_260_795

  private func extracted(_ files: [String: Bytes]) throws -> Scratch {
    let scratch = try Scratch()
    for (path, bytes) in files { try scratch.write("app/" + path, bytes) }
    _ = try Scan(path: scratch["app"]).extract(to: scratch["out"])
    return scratch
  }

  @Test func aTimeIsReadHoweverItIsStored() {
    let stored: [Value] = [
      .integer(1_778_260_795), .integer(1_778_260_795_120), .real(799_953_595.4), .date(799_953_595),
      .text("1778260795.000200"), .text("2026-05-08T17:19:55Z"), .text("2026-05-08 19:19:55.120 +0200"),
      .text("2026-05-08T12:19:55-05:00"),
    ]
    #expect(Set(stored.map { StoredTime.seconds(of: $0, isNamed: true) }) == [Self.moment])
  }

  @Test func aZeroOrAnIDIsNoTime() {
    let stored: [Value] = [
      .integer(0), .date(0), .date(-978_307_200), .date(63_113_904_000), .real(.nan),
      .text("1970-01-01T00:00:00Z"),
    ]
    #expect(stored.compactMap { StoredTime.seconds(of: $0, isNamed: true) } == [])
    #expect(
      ["ZDATE", "sent_at", "update_id", "timeout", "phone"].filter(StoredTime.isName) == ["ZDATE", "sent_at"])
  }

  @Test func theTimelineHasRowsItemsAndLinesInOrder() throws {
    var files = try SQLiteWriter(
      "CREATE TABLE t(created, label); INSERT INTO t VALUES(\(Self.moment + 2), 'a \"row\"'), (0, 'undated')"
    )
    .files(at: "Documents/a.sqlite")
    files["Documents/b.json"] = Bytes(utf8: #"{"items": [{"at": \#(Self.moment + 1), "=cmd": "an item"}]}"#)
    files["Library/Logs/app.log"] = "2026-05-08 17:19:55 a line\nundated\n"
    let lines = try extracted(files).read("out/timeline.csv").string.split(separator: "\r\n").dropFirst()
    #expect(
      lines.map { $0.split(separator: ",").prefix(3).joined(separator: ",") } == [
        #"2026-05-08T17:19:55Z,"logged","2026-05-08 17:19:55 a line""#,
        #"2026-05-08T17:19:56Z,"at","'=cmd: an item""#,
        #"2026-05-08T17:19:57Z,"created","label: a ""row""""#,
      ])
  }

  @Test func theViewerKeepsTheValuesAfterAURL() throws {
    let scratch = try extracted([
      "Documents/a.json": #"{"k": "https://example.com/a?b=c", "k": "a later value"}"#
    ])
    let data = try scratch.read("out/viewer/data-0.js")
    #expect(data.find("https://example.com/a?b=c") != nil)
    #expect(data.find("a later value") != nil)
  }

  @Test func aRecoveredRequestTakesItsTimeFromItsResponse() {
    let headers = Field(
      "response headers", .map([Value.Member("Date", .text("Fri, 08 May 2026 17:19:55 GMT"))]))
    #expect(StoredTime.seconds(ofRequest: Record(fields: [headers])) == Self.moment)
  }

  #if os(Linux)
    @Test func sha256sumAcceptsTheChecksums() throws {
      let scratch = try extracted([
        "Documents/a\\b\nc.txt": "one", "Library/d.bin": "", "Library/e.txt": "two",
      ])
      func check() throws -> Int32 {
        let process = Process()
        process.executableURL = URL(fileURLWithPath: "/usr/bin/sha256sum")
        process.arguments = ["-c", "--strict", "--status", scratch["out/SHA256SUMS"]]
        process.currentDirectoryURL = URL(fileURLWithPath: scratch["app"])
        try process.run()
        process.waitUntilExit()
        return process.terminationStatus
      }
      #expect(try check() == 0)
      #expect(try scratch.read("out/SHA256SUMS").count { $0 == 0x0A } == 3)
      try scratch.write("app/Documents/a\\b\nc.txt", "changed")
      #expect(try check() == 1)
    }
  #endif
}
