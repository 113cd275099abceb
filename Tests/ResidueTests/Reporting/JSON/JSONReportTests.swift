import Foundation
import Testing

@testable import ResidueModel
@testable import ResidueReporting

struct JSONReportTests {
  private let report = Bank.hostileReport(value: "pässwörd 🔑")

  @Test(arguments: [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian], ["", "\u{FEFF}"])
  func readsWhatItWrites(encoding: String.Encoding, mark: String) throws {
    let data = try #require((mark + JSONReport.render(report)).data(using: encoding))
    #expect(try JSONReport.read(Bytes(data)) == report)
  }

  @Test(arguments: [0, 1, 128, 300]) func longListsAreWrittenAsInOnePiece(count: Int) throws {
    let report = Bank.report((0..<count).map { Bank.finding(path: "a\n\($0)") })
    let text = JSONReport.render(report)
    #expect(try JSONReport.read(Bytes(utf8: text)) == report)
    let listed = JSONReport.encode(["findings": report.findings]).dropFirst(2).dropLast(2)
    #expect(count == 0 || text.contains(listed))
  }

  @Test func neverFailingSurvivesARoundTrip() throws {
    let text = JSONReport.render(Bank.report([Bank.finding()]) { $0.options.failOn = nil })
    #expect(text.contains(Bank.preferences))
    #expect(try Verdict(JSONReport.read(Bytes(utf8: text))).exitCode == 0)
  }

  @Test(arguments: ["report-v1", "releases/1.0", "releases/1.1"]) func aStoredReportIsReadWhole(name: String)
    throws
  {
    func members(_ value: Any, at path: String = "") -> Set<String> {
      if let list = value as? [Any] {
        return Set(list.enumerated().flatMap { members($1, at: "\(path)[\($0)]") })
      }
      guard let object = value as? [String: Any] else { return ["\(path) \(value)"] }
      // These two are derived anew each time.
      return Set(
        object.filter { !path.isEmpty || $0.key != "issues" && $0.key != "inventory" }.flatMap {
          members($1, at: "\(path).\($0)")
        })
    }
    let stored = try Data(contentsOf: URL(fileURLWithPath: "\(Repository.root)/Tests/Fixtures/\(name).json"))
    let written = try Data(JSONReport.render(JSONReport.read(Bytes(stored))).utf8)
    let before = try members(JSONSerialization.jsonObject(with: stored))
    let after = try members(JSONSerialization.jsonObject(with: written))
    // The migration replaces what gave a value away: a statement's hash, and the name of a Wi-Fi network.
    let replaced = before.subtracting(after)
    let paths = Set(after.map { $0.prefix { $0 != " " } })
    #expect(before.count > 100)
    #expect(
      replaced.filter {
        !$0.contains(".statement ") && !$0.hasSuffix("Fake Home") && !$0.contains("Fake Home › ")
      } == [])
    #expect(replaced.allSatisfy { paths.contains($0.prefix { $0 != " " }) })
  }

  @Test func saysWhatIsWrongWithAFile() {
    let text = JSONReport.render(report)
    let cases: [(String, ReportReadingError)] = [
      (" \n", .empty), ("[]", .notOurs), ("SQLite format 3", .notOurs), (#"{"version": "2.1.0"}"#, .notOurs),
      (#"{"schemaVersion": 7, "tool": {"name": "other"}}"#, .notOurs),
      (#"{"schemaVersion": 2, "tool": {"name": "residue"}}"#, .newerSchema(2)),
      (JSONReport.render(ReportDiff(old: report, new: report)), .isDiff),
      (
        text.replacing(#""severity" : "medium""#, with: #""severity" : "x""#),
        .damaged(at: "findings[0].severity")
      ),
      (
        JSONReport.render(Bank.report { $0.findings = [Bank.finding { $0.occurrences = [] }] }),
        .damaged(at: "findings[0].occurrences")
      ),
    ]
    for (input, error) in cases { #expect(throws: error) { try JSONReport.read(Bytes(utf8: input)) } }
    for length in stride(from: 1, to: text.utf8.count - 2, by: 97) {
      #expect(throws: ReportReadingError.cutOff) { try JSONReport.read(Bytes(text.utf8.prefix(length))) }
    }
  }

  @Test func aChangeIsAFindingWithAStatus() throws {
    let diff = ReportDiff(old: Bank.report(), new: Bank.report([Bank.finding("canary")]))
    let document =
      try JSONSerialization.jsonObject(with: Data(JSONReport.render(diff).utf8)) as? [String: Any]
    let change = try #require((document?["changes"] as? [[String: Any]])?.first)
    #expect(["status", "canary", "app"].map { change[$0] as? String } == ["new", "password", Bank.id])
  }
}
