import ResidueKit
import Testing

@Suite struct PersonalDataTests {
  private func rules(in json: String, atLeast severity: Severity = .info) throws -> [String] {
    try scan(["Library/Caches/a.json": Bytes(utf8: json)]).findings(atLeast: severity).map(\.rule).sorted()
  }

  private func chat(rows: Int) throws -> [String: Bytes] {
    try SQLiteWriter(
      """
      CREATE TABLE entry(sender_id, sent_at, body);
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < \(rows))
      INSERT INTO entry SELECT i % 2, 1778260795 + i, 'See you at gate ' || i FROM n
      """
    ).files(at: "Documents/a.sqlite")
  }

  @Test func aColumnIsOneFindingWithItsCount() throws {
    let report = try scan(chat(rows: 500))
    #expect(report.findings.map(\.rule) == ["personal.message"])
    #expect(report.findings[0].distinctValues == 500)
    for format in ReportFormat.allCases { #expect(!report.text(as: format).contains("at gate")) }
    #expect(report.text(as: .text).contains("The database a.sqlite keeps 500 messages"))
  }

  @Test func moreMessagesAreNoGrowth() throws {
    #expect(
      try scan(chat(rows: 9)).compared(with: scan(chat(rows: 2))).changes.map(\.status) == ["unchanged"])
  }

  @Test func aFullTextTableIsReadByItsDeclaredColumns() throws {
    let index = try SQLiteWriter(
      """
      CREATE VIRTUAL TABLE found USING fts5(score UNINDEXED, "from", "to", subject, body, detail=column);
      INSERT INTO found VALUES(1, 'jo@example.org', 'al@example.org', 'About lunch', 'See you at nine')
      """)
    let finding = try scan(index.files(at: "Documents/index")).findings(atLeast: .medium).first
    #expect(finding?.rule == "personal.message")
    #expect(finding?.occurrences[0].location.hasSuffix("c4") == true)
    #expect(
      finding?.occurrences[0].excerpt?.filter { $0.contains("body") } == ["→ c4 (body): ‹redacted›"])
  }

  @Test func keyedArchivesCountToo() throws {
    let archive = try keyedArchive(["lastLocation": ["latitude": 48.85837, "longitude": 2.29448]])
    #expect(
      try scan(["Documents/state": archive]).findings(atLeast: .medium).map(\.rule) == ["personal.location"])
  }

  @Test func anAddressBookOutranksOneNumber() throws {
    func people(_ count: Int) -> String {
      "[" + (0..<count).map { #"{"name": "Jo Fake", "phone": "+1202555011\#($0)"}"# }.joined(separator: ",")
        + "]"
    }
    #expect(try rules(in: people(8), atLeast: .medium) == ["personal.contacts"])
    #expect(try rules(in: people(1), atLeast: .medium) == [])
    #expect(try rules(in: #"{"supportPhone": "+1 202 555 0138"}"#, atLeast: .low) == [])
  }

  @Test(arguments: [
    (
      #"{"chat": [{"sender": 7, "time": 1778260795, "content": "{\"text\":\"On my way\"}"}]}"#,
      "personal.message"
    ),
    (
      #"{"message": {"author": "jo", "content": {"type": "text", "parts": ["On my way"]}}}"#,
      "personal.message"
    ),
    (#"{"lastKnownLat": 48.85837, "lastKnownLong": 2.29448}"#, "personal.location"),
    (#"{"workout": {"route": [[48.85837, 2.29448], [48.85937, 2.29448]]}}"#, "personal.location"),
    (#"{"link": "https://maps.example/@48.85837,2.29448,15z?hl=en"}"#, "personal.location"),
    (
      #"{"medications": [{"name": "Fakeformin", "dosage": "500 mg", "taken_at": 1778260795}]}"#,
      "personal.health"
    ),
    (#"{"payment": {"amount": 12.5, "date_completed": "2026-05-08"}}"#, "personal.transactions"),
    (#"{"user": {"name": "Jane Fake"}}"#, "personal.name"),
  ])
  func layoutsDiffer(json: String, rule: String) throws { #expect(try Set(rules(in: json)) == [rule]) }

  @Test(arguments: [
    #"{"messages": [{"type": "info", "timestamp": 1778260795, "message": "Request finished"}]}"#,
    #"{"messages": [{"campaign_id": "c", "created": 1778260795, "message": "Half price today"}]}"#,
    #"{"vehicles": [{"lat": 48.85837, "lon": 2.29448, "timestamp": 1778260795, "bearing": 90}]}"#,
    #"{"items": [{"name": "Flu", "symptoms": ["Fever"], "updatedAt": "2026-05-08"}]}"#,
    #"{"branches": [{"name": "Mill Road", "address": "1 High Street", "lat": 48.85837, "lng": 2.29448}]}"#,
    #"{"data": [{"author": "desk", "text": "Markets rose today", "date": 1778260795, "likeCount": 4}]}"#,
    #"{"properties": {"sender": {"type": "string"}, "date": {"type": "string"}, "text": {"NSPropertyName": "text"}}}"#,
    #"{"diagnosis": {"placeholder": "What did the doctor say?", "required": true}}"#,
  ])
  func publicDataAndSchemasStayBelowMedium(json: String) throws {
    #expect(try rules(in: json, atLeast: .medium) == [])
  }

  @Test func aNameIsMaskedInPathsAndAWordOfAMessageIsNot() throws {
    let report = try scan([
      "Documents/Fakewick/token.json": #"{"lastName": "Fakewick", "access_token": "q8Xw3LmZ0pR7vT2yB5nK"}"#,
      "Documents/b.json": #"{"sender": "jo", "time": 1778260795, "chatId": 1, "text": "Documents"}"#,
    ])
    #expect(
      Set(report.findings.map { $0.occurrences[0].path }) == [
        "Documents/‹redacted›/token.json", "Documents/b.json",
      ])
  }

  @Test func aSetCookieHeaderGivesItsTerms() throws {
    let header = "sessionid=q8Xw3LmZ0pR7vT2yB5nK; Expires=Wed, 09-Jun-27 10:18:14 GMT; HttpOnly; SameSite=lax"
    let seen = try #require(
      scan(["Documents/a.json": Bytes(utf8: #"{"Set-Cookie": "\#(header)"}"#)]).findings.first)
    #expect(seen.occurrences[0].expires == "2027-06-09T10:18:14Z")
    #expect(seen.occurrences[0].flags == ["HttpOnly", "SameSite=Lax"])
  }
}
