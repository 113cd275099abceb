import ResidueKit
import Testing

/// What every training of the judge has to get right. A case that fails after `scripts/train-judge` needs more examples.
@Suite struct TrainedJudgeTests {
  private static let said = [
    "Did you call your mum?", "I left the keys under the mat.", "See you at the clinic.",
    "We are late, sorry!",
  ]

  /// A list of four records. In `record`, `%@` stands for a sentence and `%d` for the record's number.
  private static func list(of record: String) -> String {
    let records = said.enumerated().map {
      record.replacing("%@", with: $1).replacing("%d", with: "\($0 + 1)")
    }
    return "[\(records.joined(separator: ","))]"
  }

  private func report(on text: String, named name: String = "a.json") throws -> Report {
    try scan(["Documents/\(name)": Bytes(utf8: text)])
  }

  private func claims(in report: Report) -> Set<String> {
    Set(report.findings(atLeast: .low).map { $0.rule + ($0.needsReview ? "?" : "") })
  }

  @Test(arguments: [
    ("berichten", #"{"afzender": "jo", "tekst": "%@", "tijd": 177826079%d}"#, "personal.message"),
    ("wiadomosci", #"{"nadawca": "jo", "tresc": "%@", "czas": 177826079%d}"#, "personal.message"),
    ("msgs", #"{"frm": "jo", "txt": "%@", "ts": 177826079%d}"#, "personal.message"),
    ("journal", #"{"day": "2026-05-0%d", "entry": "%@"}"#, "personal.note"),
    ("bp", #"{"sys": 12%d, "dia": 8%d, "ts": 177826079%d}"#, "personal.health"),
    ("samples", #"{"type": "blood_glucose", "value": 10%d, "unit": "mg/dL"}"#, "personal.health"),
    ("trips", #"{"polyline": "ap~iF|ps|UgA?eBk@wAqAcAy@m@}@", "id": %d}"#, "personal.location"),
    ("track", #"{"lat": "31.7695%dS", "lon": "115.8123%dE", "accuracy": 5}"#, "personal.location"),
  ])
  func privateTablesAreFound(name: String, record: String, rule: String) throws {
    #expect(try claims(in: report(on: #"{"\#(name)": \#(Self.list(of: record))}"#)) == [rule])
  }

  @Test(arguments: [
    ("reviews", #"{"author": "jo", "text": "%@", "rating": %d, "helpful": 3}"#),
    ("samples", #"{"type": "frame_rate", "value": 5%d, "unit": "fps", "ts": 177826079%d}"#),
    ("forecast", #"{"time": 177826079%d, "temp": 2%d.5, "pressure": 101%d}"#),
    ("breadcrumbs", #"{"category": "auth", "message": "signed in as user %d"}"#),
    ("claims", #"{"sub": "4%d", "exp": 177826079%d}"#),
    ("stops", #"{"name": "Mill Road", "lat": 48.8583%d, "lon": 2.29448, "routes": [4, 9]}"#),
    ("messages", #"{"campaign_id": "c%d", "body": "Save %d0% on shoes this week", "sent_at": 177826079%d}"#),
    ("tasks", #"{"title": "Defeat %d trolls", "xp": %d50, "completed": false}"#),
    ("recettes", #"{"titre": "Tarte %d", "calories": 3%d0, "portions": 4}"#),
  ])
  func harmlessTablesPass(name: String, record: String) throws {
    #expect(try claims(in: report(on: #"{"\#(name)": \#(Self.list(of: record))}"#)) == [])
  }

  @Test func proseThatNoNameExplainsNeedsReview() throws {
    let found = try report(on: Self.list(of: #"{"a": 1, "b": 177826079%d, "c": "%@"}"#))
    #expect(found.verdict.needsReview)
    #expect(claims(in: found) == ["personal.text?"])
  }

  @Test func aBarePositionNeedsReview() throws {
    #expect(try claims(in: report(on: #"[{"lat": 48.85837, "lon": 2.29448}]"#)) == ["personal.location?"])
  }

  @Test func aFindingSaysWhatItRestsOn() throws {
    let json = Self.list(of: #"{"sender": "jo", "time": 177826079%d, "text": "%@"}"#)
    let detail = try #require(report(on: json).findings.first?.occurrences[0].detail)
    #expect(detail.hasPrefix("4 texts, each with a sender and a time"))
  }

  @Test func aHeaderInAnotherLanguageNamesItsColumns() throws {
    let rows = (1...4).map { "0\($0).05.2026;12\($0);8\($0);6\($0)" }
    let text = (["Datum;Systolisch;Diastolisch;Puls"] + rows).joined(separator: "\n")
    #expect(try claims(in: report(on: text, named: "export.csv")) == ["personal.health"])
  }

  @Test func aLastNameIsMaskedAlthoughTheFirstNameIsTheFinding() throws {
    let found = try scan([
      "Documents/Fakewick/user.json": #"{"user": {"firstName": "Jane", "lastName": "Fakewick"}}"#
    ])
    #expect(found.findings.map(\.rule) == ["personal.name"])
    #expect(!found.text(as: .json).contains("Fakewick"))
  }

  @Test func aBrowsersTableOfCookiesIsReadAsCookies() throws {
    let database = try SQLiteWriter(
      """
      CREATE TABLE cookies(host_key, name, value, expires_utc, is_secure, is_httponly);
      INSERT INTO cookies VALUES('.example.com', 'zq', 'q8Xw3LmZ0pR7vT2yB5nKd4Hs', 16000000000000000, 1, 1)
      """)
    #expect(try claims(in: scan(database.files(at: "Documents/Cookies"))) == ["token.possible-cookie?"])
  }
}
