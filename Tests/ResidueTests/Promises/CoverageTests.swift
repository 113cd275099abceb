import Foundation
import ResidueFormats
import ResidueKit
import Testing

/// Every file ends as read, encrypted, a gap or counted as not read.
@Suite struct CoverageTests {
  private static let pair = #"{"name":"password","value":"Fake-Horse-7"}"#

  @Test(arguments: [1, 3])
  func theOutcomesAddUp(jobs: Int) throws {
    var random = SeededRandom(9)
    var files = try SQLiteWriter("PRAGMA journal_mode = WAL; CREATE TABLE t(a)").files(
      at: "Documents/a.sqlite")
    files["Documents/a.txt"] = "plain"
    files["Documents/empty"] = ""
    files["Documents/vault.db"] = random.bytes(8192)
    files["Documents/zeros.plist"] = Bytes(repeatElement(0, count: 500))
    files["Documents/blob"] = random.bytes(5000)
    files["tmp/a.mp4"] = Bytes(joining: ["\0\0\0\u{18}ftypmp42", random.bytes(988)])
    files["tmp/a.jpg"] = PictureSamples.jpeg
    files["tmp/a.json"] = Bytes(utf8: #"["\#(Data(PictureSamples.card).base64EncodedString())"]"#)
    let report = try scan(files) { ($0.options.jobs, $0.options.ocrLanguage) = (jobs, nil) }
    let outcomes = try #require(report.coverage.outcomes)
    // The container's metadata is a file too.
    #expect((outcomes.read, outcomes.encrypted, outcomes.gap, outcomes.notRead) == (5, 1, 1, 4))
    #expect(report.coverage.files == 11)
    #expect(files.count == 10)
    let pictures = PictureSamples.jpeg.count + PictureSamples.card.count
    #expect(
      report.coverage.notRead?.map { "\($0.app ?? "") \($0.kind) \($0.files) \($0.bytes)" }
        == ["media 1 1000", "opaque 1 5000", "picture 2 \(pictures)"].map { "com.example.bank \($0)" })
    for format in [ReportFormat.text, .html] { #expect(report.text(as: format).contains("2 pictures")) }
  }

  @Test(arguments: [
    "s + '\\n' + s[:20]", "'[' + s + ',' + s[:9]", "s[:12] + '\\n' + s",
    "'user,password\\nbob,Fake-Horse-7\\nda'",
    "b'\\7\\0' + len(v).to_bytes(4, 'big') + v", "b'{}\\0' + v + b'\\0'", "'42\\n' + s",
    "'<a><b name=\"password\" value=\"Fake-Horse-7\"/><b na'", "piped('brotli', (v + b'\\n') * 9)",
    "json.dumps({'$top': {'root': {'CF$UID': 1}}, '$objects': ['$null', {'password': {'CF$UID': 2}}, 'Fake-Horse-7']})",
  ])
  func aNameReachesItsValue(expression: String) throws {
    let report = try scan(["Documents/a": python([expression], on: Self.pair)[0]]) {
      $0.options.reveal = true
    }
    #expect(report.findings.map(\.occurrences[0].value) == ["Fake-Horse-7"])
    #expect(report.coverage.gaps.isEmpty)
  }

  @Test func sizeChangesNoFinding() throws {
    func file(padding: Int) -> [String: Bytes] {
      let spaces = Bytes(utf8: String(repeating: " ", count: padding))
      return [
        "Documents/a.json": Bytes(joining: [#"{"data": {"rows": [1,"#, spaces, Bytes(utf8: Self.pair), "]}}"])
      ]
    }
    let small = try scan(file(padding: 0))
    let large = try scan(file(padding: 17 << 20))
    #expect(small.findings.count == 1)
    #expect(large.findings == small.findings)
  }

  @Test(arguments: [
    "Library/Preferences/a.plist", "Library/Cookies/Cookies.binarycookies", "Library/Caches/a/Cache.db",
    "Library/WebKit/a/localstorage.sqlite3",
  ])
  func noiseInAStoreOfTheSystemIsAGap(path: String) throws {
    var random = SeededRandom(4)
    #expect(try scan([path: random.bytes(8192)]).coverage.gaps.map(\.path) == [path])
  }

  @Test func aPropertyListThatIsWipedInPartOrCutEarlyIsAGap() throws {
    let content = (0..<20).reduce(into: [:]) { $0["key \($1)"] = "value \($1)" }
    for whole in [try binaryPlist(content), try xmlPlist(content)] {
      let wiped = Bytes(whole.enumerated().map { (250..<300).contains($0) ? 0 : $1 })
      for file in [wiped, whole.slice(upTo: 5)] {
        #expect(try scan(["tmp/a.plist": file]).coverage.gaps.count == 1)
      }
    }
  }

  @Test func aStreamIsReadAcrossThePiecesOfAFile() throws {
    var random = SeededRandom(6)
    let stream = try python(
      ["gzip.compress((s + s[::-1] + ' fake-canary').encode())"], on: random.bytes(30_000).hex)[0]
    let file = Bytes(joining: [
      Bytes(repeatElement(0, count: (1 << 20) - 1000)), stream, Bytes(repeatElement(0, count: 9000)),
    ])
    let walker = Walker(Detector(canaries: [try Canary(label: "a", value: "fake-canary")]))
    walker.begin(size: file.count)
    #expect(stream.count > 40_000)
    #expect(walker.searchRawBytes(of: MemorySource(file), .flat).count == 1)
  }

  @Test func aDamagedLogIsAGap() throws {
    let writer = try SQLiteWriter(
      "PRAGMA journal_mode = WAL; CREATE TABLE t(a); INSERT INTO t VALUES(zeroblob(20000))")
    let files = writer.files(at: "tmp/db")
    let log = try #require(files["tmp/db-wal"])
    let index = try writer.logIndex()
    func isGap(_ log: Bytes, index: Bytes? = nil) throws -> Bool {
      var files = files
      files["tmp/db-wal"] = log
      files["tmp/db-shm"] = index
      return try !scan(files).coverage.gaps.isEmpty
    }
    let atFrame = log.slice(upTo: log.count - 4120)
    #expect(try !isGap(log, index: index))
    #expect(try !isGap(""))
    #expect(try !isGap(atFrame))
    #expect(try isGap(atFrame, index: index))
    func flipped(at offset: Int) -> Bytes { Bytes(log.indices.map { $0 == offset ? ~log[$0] : log[$0] }) }
    #expect(try !isGap(flipped(at: log.count - 1), index: index))
    #expect(try isGap(flipped(at: 100), index: index))
    #expect(try isGap(log.slice(upTo: log.count - 100)))
    #expect(try isGap(log.slice(upTo: 20)))
    #expect(try isGap(log.slice(from: 8)))
  }

  @Test(arguments: ["", "fake"])
  func aKeyStoreIsAKeyOrEncrypted(password: String) throws {
    let command =
      "openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 | openssl pkcs12 -export -nocerts -passout pass:"
    let file = try python(["piped('\(command)\(password)', b'')"], on: "")[0]
    let report = try scan(["Documents/a.p12": file])
    #expect(report.findings.map(\.rule) == (password.isEmpty ? ["key.private"] : []))
    #expect(report.coverage.outcomes?.encrypted == (password.isEmpty ? 0 : 1))
    try expectSurvivesDamage("outlines", sample: file, rounds: 30)
  }

  @Test func aNamelessContainerIsNotDropped() throws {
    let scratch = try Scratch()
    let place = "private/var/mobile/Containers/Data/Application"
    try scratch.write("App_Share/com.example.bank/\(place)/\(UUID())/Documents/a.json", text: Self.pair)
    try scratch.write(
      "Other/\(place)/\(UUID())/Documents/b.json", text: #"{"pin": "1234", "a": "fake-canary"}"#)
    var scan = Scan(path: scratch.path)
    scan.options.apps = ["com.example.bank"]
    scan.canaries = [try Canary(label: "a", value: "fake-canary")]
    let report = try withExtendedLifetime(scratch) { try scan.run() }
    #expect(report.findings.map(\.rule) == ["password.plain", "canary"])
    #expect(report.notes.contains { $0.contains("for canaries only") })
  }

  /// One worker gets batches of several files, whose results are joined. Eight get one file at a time.
  @Test func likePicturesAreCountedHoweverTheyAreBatched() throws {
    var random = SeededRandom(1)
    var files = Dictionary(
      uniqueKeysWithValues: (100..<400).map {
        ("tmp/item\($0).jpg", Bytes([0xFF, 0xD8, 0xFF, 0xE0] + random.bytes(200)))
      })
    files["tmp/item250.jpg"] = Bytes([0xFF, 0xD8, 0xFF, 0xE0] + Array("\0Fake-Horse-7".utf8))
    let reports = try [1, 8].map { jobs in
      try scan(files) {
        $0.options.jobs = jobs
        $0.canaries = [try Canary(label: "a", value: "Fake-Horse-7")]
      }
    }
    #expect(reports[0].coverage == reports[1].coverage)
    #expect(reports[0].coverage.notRead?.map(\.files) == [300])
    #expect(reports[0].coverage.outcomes?.notRead == 300)
    #expect(reports[0].artifacts.map(\.path) == reports[1].artifacts.map(\.path))
    #expect(reports[0].findings.map(\.occurrences[0].path) == ["tmp/item250.jpg"])
  }

  @Test func aBackupVouchesForLessThanAContainerBesideIt() throws {
    func report(_ files: [String: Bytes]) throws -> Report {
      let scratch = try Scratch()
      return try withExtendedLifetime(scratch) {
        try Scan(path: scratch.write(tree: files, in: "case")).run()
      }
    }
    let web = try SQLiteWriter("CREATE TABLE t(password); INSERT INTO t VALUES('Fake-Horse-7')").files()["db"]
    let leaks = [
      "tmp/a.json": Bytes(utf8: Self.pair), "Library/WebKit/a/localstorage.sqlite3": try #require(web),
    ]
    let old = try scan(leaks)
    let settings = try binaryPlist(["a": 1])
    let backup = ["backup/AppDomain-com.example.bank/Documents/a": settings]
    let beside = backup.merging(["pulled/Library/Preferences/com.example.other.plist": settings]) { $1 }
    for files in [backup, beside] {
      #expect(try report(files).compared(with: old).changes.map(\.status) == ["unverified", "unverified"])
    }
    #expect(try !report(beside).coverage.notInSource.contains("url-cache"))
  }
}
