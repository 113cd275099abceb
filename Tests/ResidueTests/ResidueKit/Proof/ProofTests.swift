import Foundation
import ResidueModel
import Testing

/// `show`, `search`, and what `extract` adds for the next question.
@Suite struct ProofTests {
  private static let token = "q8Xw3LmZ0pR7vT2yB5nK"
  private let residue: CommandRunner

  init() throws {
    residue = try CommandRunner()
    let wrapped = Data(
      #"{"padding": "\#(String(repeating: "ab ", count: 300))", "x": "\#(Self.token)"}"#.utf8)
    let store = try SQLiteWriter(
      """
      CREATE TABLE account(plan, created_at, access_token, pin, blob);
      INSERT INTO account VALUES('gold', 1778260795, '\(Self.token)', '4821', '\(wrapped.base64EncodedString())');
      CREATE TABLE trace(note);
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 70)
      INSERT INTO trace SELECT 'sent \(Self.token) once' FROM n
      """)
    for (path, bytes) in store.files(at: "app/Documents/a.sqlite") { try residue.scratch.write(path, bytes) }
    try residue.scratch.write("app/Library/Caches/4F/profile", text: #"{"password": "Fake-Horse-7"}"#)
    try residue.scratch.write("app/tmp/plain.json", text: #"{"colour": "'); DROP TABLE cells; --"}"#)
  }

  private func fingerprint(of rule: String) throws -> String {
    try #require(residue("scan", "app", "--json", "-").report().findings.first { $0.rule == rule })
      .fingerprint
  }

  @Test func showPrintsTheRowWithItsTimeAndNoFoundValue() throws {
    let mark = try fingerprint(of: "token.access")
    let text = try residue("show", "app", String(mark.prefix(8))).output
    #expect(text.contains("plan: ‹redacted›"))
    #expect(text.contains("1778260795 (2026-05-08T17:19:55Z)"))
    #expect(text.contains("→ access_token: ‹redacted›"))
    #expect(text.contains("pin: ‹redacted›"))
    #expect(!text.contains(Self.token))
    #expect(!text.contains("eyJwYWRk"))
    #expect(try residue("show", "app", mark, "--reveal").output.contains("access_token: \(Self.token)"))
    #expect(try residue("show", "app", "0123456789").isRefusal(saying: "no finding has this fingerprint"))
  }

  @Test(arguments: [
    (
      #"{"words": ["edge", "apart", "spend", "milk", "believe", "pencil", "boil", "city", "earn", "craft", "fan", "mercy"]}"#,
      "pencil"
    ),
    (#"{"d1": 4, "d2": 8, "d3": 2, "d4": 9, "d5": 1, "d6": 3}"#, "d2: 8"),
    (#"{"password": "Fake-Horse-7", "first_pet": "Bokemu"}"#, "Bokemu"),
    (#"{"password": "Fake-Horse-7", "birth_date": 400000000}"#, "400000000"),
    (#"{"note": "Bokemu says password=Fake-Horse-7 and more"}"#, "Bokemu"),
  ])
  func showMasksWhatIsNotKnownToBePrintable(stored: String, piece: String) throws {
    try residue.scratch.write("one/Documents/a.json", text: stored)
    let typed = "pin=482913"
    let mark = try residue("scan", "one", "--canary", typed, "--json", "-").report().findings[0].fingerprint
    let masked = try residue("show", "one", mark, "--canary", typed)
    #expect(masked.output.contains("‹redacted›"))
    #expect(!masked.output.contains(piece))
    #expect(try residue("show", "one", mark, "--canary", typed, "--reveal").output.contains(piece))
  }

  @Test func showPrintsOnlyTheTimeAndTheCodeOfALogLine() throws {
    try residue.scratch.write(
      "one/Library/Logs/a.log",
      text: "start\n2026-05-08 17:00:00.123 [Login.swift:88] Bokemu sent password=Fake-Horse-7 to Tavosa\n")
    let mark = try residue("scan", "one", "--json", "-").report().findings[0].fingerprint
    let text = try residue("show", "one", mark).output
    #expect(text.hasSuffix("→ password: 2026-05-08 17:00:00.123 Login.swift:88 ‹redacted›\n"))
  }

  @Test func noKeyBecomesACommandOfACISystem() throws {
    try residue.scratch.write(
      "one/a.json", text: ###"{"::error::x": "Bokemutavosa", "a ##[error]b ##vso[x]": "Bokemutavosa"}"###)
    let lines = try residue("search", "one", "Bokemutavosa").output.split(separator: "\n")
    #expect(lines.count { $0.contains("error") } == 2)
    #expect(!lines.contains { $0.drop(while: \.isWhitespace).hasPrefix("::") || $0.contains("##") })
    let json = try residue("search", "one", "Bokemutavosa", "--json", "-")
    let places = try json.json()["places"] as? [[String: Any]] ?? []
    #expect(!json.output.contains("##"))
    #expect(places.contains { $0["location"] as? String == "a ##[error]b ##vso[x]" })
  }

  @Test func searchListsEveryPlaceThroughWrappings() throws {
    for arguments in [[Self.token], ["--finding", try fingerprint(of: "token.access")]] {
      let outcome = try residue.run([CommandRunner.executable, "search", "app", "--json", "-"] + arguments)
      let places = try outcome.json()["places"] as? [[String: Any]] ?? []
      #expect(outcome.status == 1)
      #expect(places.count == 72)
      #expect(!outcome.output.contains(Self.token))
      #expect(places.contains { $0["trail"] as? [String] == ["sqlite", "base64"] })
    }
    #expect(try residue("search", "app", "Nowhere-At-All").status == 0)
    #expect(try residue("search", "app").isRefusal(saying: "either TEXT or --finding"))
    try residue.scratch.write("app/Documents/cut.sqlite", "SQLite format 3\0")
    #expect(try residue("search", "app", "Nowhere-At-All").status == 3)
  }

  @Test func extractCopiesLeakingFilesAndWritesEachValueAsARow() throws {
    #expect(try residue("extract", "app", "--out", "out").status == 0)
    let app = try residue.extractedApp(in: "out")
    #expect(
      try residue.scratch.read("out/\(app)/files/Library/Caches/4F/profile")
        == #"{"password": "Fake-Horse-7"}"#)
    #expect(try residue.names(in: "out/\(app)/files") == ["Documents", "Library"])
    #expect(try residue.permissions(of: "out/records.sqlite") == 0o600)
    let rows = try SQLiteWriter("ATTACH '\(residue.scratch["out/records.sqlite"])' AS extracted")
      .rows("SELECT file, place, state, value FROM records WHERE name IN ('x', 'colour') ORDER BY file")
    #expect(
      rows.map { $0.compactMap(\.string) } == [
        ["Documents/a.sqlite", "account › row 1 › blob › x", "live", Self.token],
        ["tmp/plain.json", "colour", "live", "'); DROP TABLE cells; --"],
      ])
  }
}
