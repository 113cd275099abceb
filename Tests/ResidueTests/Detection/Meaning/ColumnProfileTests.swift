import ResidueKit
import Testing

@Suite struct ColumnProfileTests {
  private static let said = [
    "Did you call your mum?", "I left the keys under the mat.", "ok", "See you at the clinic.",
    "We are late, sorry!",
  ]

  /// A table of each kind, as columns and the SQL for the row numbered `i`, whose text is `t`.
  private static let tables: [String: (name: String, columns: String, row: String)] = [
    "personal.message": ("entry", "sender, time, text", "'user' || (i % 2), 1778260795 + i, t"),
    "personal.birth-date": ("entry", "first_name, dob", "'Jane', '1987-11-2' || i"),
    "personal.transactions": ("entry", "merchant, amount, date", "'Fake Cafe', 3.2 + i, 1778260795 + i"),
    "personal.health": ("entry", "heartRate, date", "60 + i, 1778260795 + i"),
    "personal.location": ("entry", "lat, lon, accuracy, time", "48.85837 + i, 2.29448, 5, 1778260795 + i"),
    "personal.note": ("notes", "body, created", "t, 1778260795 + i"),
    "personal.history": ("searches", "query, time", "t, 1778260795 + i"),
    "personal.calendar": ("appointments", "title, start, `end`", "t, 1778260795 + i, 1778269795 + i"),
    "personal.contacts": ("entry", "name, phone", "'Jo Fake', '202555011' || i"),
  ]

  @Test(arguments: tables.keys.sorted()) func aNameAColumnOrAnOrderLosesNoFinding(rule: String) throws {
    let table = try #require(Self.tables[rule])
    var random = SeededRandom(UInt64(rule.count))
    func findings(file: String, extra: (String, String)?, texts: [String]) throws -> Set<String> {
      let rows = texts.enumerated().map { "(\($0), '\($1)')" }.joined(separator: ",")
      let database = try SQLiteWriter(
        """
        CREATE TABLE \(table.name)(\(table.columns)\(extra.map { ", " + $0.0 } ?? ""));
        WITH r(i, t) AS (VALUES \(rows)) INSERT INTO \(table.name) SELECT \(table.row)\(extra.map { ", " + $0.1 } ?? "") FROM r
        """)
      return Set(
        try scan(database.files(at: "Documents/\(file).sqlite")).findings.map {
          "\($0.rule) \($0.severity.rawValue)"
        })
    }
    let plain = try findings(file: "data", extra: nil, texts: Self.said)
    #expect(plain.contains { $0.hasPrefix(rule) && !$0.hasSuffix("info") })
    for extra in [
      ("rating", "4"), ("price", "3.2"), ("error_code", "0"), ("website", "'https://example.org'"),
      ("level", "2"),
    ] {
      let file = ["store", "support", "error_log", "news"].randomElement(using: &random) ?? ""
      #expect(
        try findings(file: file, extra: extra, texts: Self.said.shuffled(using: &random)).isSuperset(
          of: plain), "\(extra)")
    }
  }

  private func found(in json: String, and more: [String: Bytes] = [:]) throws -> [String] {
    try scan(more.merging(["Library/Caches/a.json": Bytes(utf8: json)]) { $1 }).findings(atLeast: .low).map {
      "\($0.rule) \($0.severity.rawValue)"
    }
  }

  @Test(arguments: [
    (#"{"remitente": "jo", "fecha": 1778260795, "mensaje": "¿Quedamos mañana?"}"#, "personal.message medium"),
    (#"{"absender": "jo", "zeit": 1778260795, "nachricht": "Bis morgen dann"}"#, "personal.message medium"),
    (#"{"dateNaissance": "1987-11-23"}"#, "personal.birth-date low"),
    (#"{"pagamentos": [{"quantia": 12.5, "data": "2026-05-08"}]}"#, "personal.transactions low"),
    (#"{"type": "HKQuantityTypeIdentifierHeartRate", "value": "71"}"#, "personal.health medium"),
    (#"{"link": "https://maps.example/?q=48.85837,2.29448"}"#, "personal.location low"),
    (#"{"chatKey": "+kQB9/pEAff6RAH3q8Xw3LmZ0pR7vT2yB5nKAQIDBAU="}"#, "key.secret medium"),
  ])
  func namesAndTypes(json: String, finding: String) throws { #expect(try found(in: json) == [finding]) }

  @Test func coreDatasChecksumIsNoKey() throws {
    let checksum = "+kQB9/pEAff6RAH3q8Xw3LmZ0pR7vT2yB5nKAQIDBAU="
    #expect(try found(in: #"{"NSStoreModelVersionChecksumKey": "\#(checksum)"}"#) == [])
  }

  @Test func readsCardsAndEvents() throws {
    let cards = (1...6).map {
      "BEGIN:VCARD\r\nFN:Jo Fake\r\nitem1.TEL;TYPE=CELL:+1 202 555\r\n 012\($0)\r\nEND:VCARD\r\n"
    }.joined()
    #expect(try found(in: cards).contains("personal.contacts medium"))
    let event =
      "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:See the dentist\nDTSTART:20260508T170000Z\nEND:VEVENT\nEND:VCALENDAR\n"
    #expect(try found(in: event) == ["personal.calendar low"])
    try expectSurvivesDamage("content-lines", sample: Bytes(utf8: event))
  }

  @Test func aDirectMessageAmongPostsIsPrivate() throws {
    func post(_ visibility: String) -> String {
      #"{"visibility": "\#(visibility)", "content": "I am at the clinic", "createdAt": 1778260795, "likeCount": 0, "repliesCount": 0}"#
    }
    let posts = String(repeating: post("public") + ",", count: 100)
    #expect(try found(in: "[\(posts)\(post("public"))]") == [])
    #expect(try found(in: "[\(posts)\(post("direct"))]") == ["personal.message medium"])
  }

  @Test func theUsersOwnIDSaysWhoseAPositionIs() throws {
    let json = #"{"userId": "70012345", "lat": 48.85837, "lon": 2.29448}"#
    let settings = ["Library/Preferences/a.plist": try binaryPlist(["userId": "70012345"])]
    #expect(try found(in: json).contains("personal.location low"))
    #expect(try found(in: json, and: settings).contains("personal.location medium"))
  }

  @Test func claimsCountOnlyWhatIsThere() throws {
    #expect(try found(in: #"[{"callDuration": 0, "date": 1778260795}]"#) == [])
    #expect(try found(in: #"{"branches": [{"name": "Mill Road", "phone": "+12025550123"}]}"#) == [])
    let report = try scan(["a.json": #"{"a": ["+12025550123", "(202) 555-0123"]}"#])
    #expect(report.findings.map(\.distinctValues) == [1])
  }

  @Test func theNewKindsReachNoReport() throws {
    let searches = (0..<9).map { #"{"query": "fake rash \#($0)x", "time": 1778260795}"# }.joined(
      separator: ",")
    let report = try scan([
      "a.json": Bytes(utf8: #"{"searches": [\#(searches)], "fake rash 8x": {"pin": "7391"}}"#)
    ])
    #expect(Set(report.findings.map(\.rule)) == ["personal.history", "password.pin"])
    for format in ReportFormat.allCases { #expect(!report.text(as: format).contains("fake rash")) }
  }
}
