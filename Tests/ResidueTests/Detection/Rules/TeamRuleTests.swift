import ResidueKit
import Testing

@Suite struct TeamRuleTests {
  @Test(arguments: [
    ("ZCONTENT", "ZCONTENT"), ("content", "ZCONTENT"), ("zip", "ZIP"), ("ZBADGECODE", "ZBADGECODE"),
    ("date_of_last_visit_to_ward", "dateOfLastVisitToWard"),
  ])
  func aNameMatchesAsTheReportPrintsIt(name: String, column: String) throws {
    let database = try SQLiteWriter(
      "CREATE TABLE ZSTAFF(\(column), ip); INSERT INTO ZSTAFF VALUES('K-4471', 'x')")
    let report = try scan(database.files(at: "Documents/a.sqlite")) {
      $0.configuration = try Configuration(json: #"{"rules": [{"id": "team.code", "names": ["\#(name)"]}]}"#)
    }
    #expect(
      report.findings.filter { $0.rule == "team.code" && $0.carver == "sqlite" }.map(\.occurrences[0].key)
        == [column])
  }
}
