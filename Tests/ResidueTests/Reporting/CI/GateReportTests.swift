import Foundation
import ResidueModel
import ResidueReporting
import Testing

#if canImport(FoundationXML)
  import FoundationXML
#endif

struct GateReportTests {
  private struct SARIF: Decodable {
    struct Run: Decodable {
      let results: [Entry]
      let invocations: [Invocation]
    }
    struct Invocation: Decodable { let toolExecutionNotifications: [Entry] }
    struct Entry: Decodable {
      let level: String
      let baselineState: String?
      let suppressions: [[String: String]]?
    }
    let runs: [Run]
  }

  private let gap = Gap(app: Bank.id, path: "Documents/old.db", reason: "cut off")
  private var report: Report {
    let accepted = Bank.finding(location: "known") { $0.accepted = Acceptance(reason: "Known", expires: nil) }
    return Bank.report([
      Bank.finding("canary", severity: .high), Bank.finding(), accepted,
      Bank.finding("email", severity: .low),
    ]) {
      $0.coverage.gaps = [gap]
    }
  }
  private var diff: ReportDiff {
    ReportDiff(old: Bank.report([Bank.finding()]) { $0.coverage.gaps = [gap] }, new: report)
  }

  private func sarif(_ report: Report, diff: ReportDiff? = nil) throws -> SARIF.Run {
    try JSONDecoder().decode(SARIF.self, from: Data(SARIFReport.render(report, diff: diff).utf8)).runs[0]
  }

  private func junitCounts(_ report: Report, diff: ReportDiff? = nil) throws -> [Int] {
    let document = try XMLDocument(xmlString: JUnitReport.render(report, diff: diff))
    return try ["failure", "error", "skipped"].map { try document.nodes(forXPath: "//\($0)").count }
  }

  @Test func sarifErrorsAreWhatFails() throws {
    let run = try sarif(report)
    #expect(run.results.map(\.level) == ["error", "error", "warning", "note"])
    #expect(run.results[2].suppressions?.first?["status"] == "accepted")
    #expect(run.invocations[0].toolExecutionNotifications.map(\.level) == ["error"])
  }

  @Test func junitFailsOncePerFailingFinding() throws {
    #expect(try junitCounts(report) == [2, 1, 2])
    #expect(try junitCounts(Bank.report()) == [0, 0, 0])
  }

  @Test func withABaselineOnlyChangesFail() throws {
    let results = try sarif(report, diff: diff).results
    #expect(results.map(\.baselineState) == ["new", "new", "new", "unchanged"])
    #expect(results.map(\.level) == ["error", "warning", "note", "warning"])
    #expect(try junitCounts(report, diff: diff) == [1, 0, 4])
  }

  @Test func anyTextIsValidAndNoValueShows() throws {
    let report = Bank.hostileReport(value: "fake-secret")
    let diff = ReportDiff(old: Bank.report(), new: report)
    #expect(try junitCounts(report) == [1, 1, 1])
    #expect(try sarif(report).results.count == 2)
    let outputs = [
      SARIFReport.render(report), SARIFReport.render(report, diff: diff), JUnitReport.render(report),
      JUnitReport.render(report, diff: diff), MarkdownReport.render(diff),
    ]
    #expect(!outputs.contains { $0.contains("fake-secret") })
  }

  @Test func markdownKeepsEvidenceInCodeSpans() {
    let new = Bank.report([Bank.finding(path: "a``b\n# c", location: "<b>") { $0.title = "<i>[x](y)" }])
    let text = MarkdownReport.render(ReportDiff(old: Bank.report(), new: new))
    #expect(text.hasPrefix("## residue failed: 1 new finding\n"))
    #expect(text.contains(#"``` a``b\u{a}# c ```"#))
    #expect(text.contains("`<b>`"))
    #expect(text.contains(#"\<i\>\[x\](y)"#))
  }
}
