import Foundation
import ResidueModel
import Testing

@testable import ResidueReporting

@Suite struct SARIFReportTests {
  private struct Log: Decodable {
    struct Message: Decodable { let text: String }
    struct Fix: Decodable { let description: Message }
    struct Entry: Decodable {
      let level: String
      let message: Message
      let fixes: [Fix]?
    }
    struct Invocation: Decodable { let toolExecutionNotifications: [Entry] }
    struct Run: Decodable {
      let results: [Entry]
      let invocations: [Invocation]
    }
    let runs: [Run]
  }

  private func run(_ findings: [Finding]) throws -> Log.Run {
    try JSONDecoder().decode(Log.self, from: Data(SARIFReport.render(Bank.report(findings)).utf8)).runs[0]
  }

  @Test func eachResultOfOneRuleHasItsOwnFix() throws {
    let results = try run([Bank.finding(), Bank.finding(location: "b") { $0.fix = ["Stop.", "Delete it."] }])
      .results
    #expect(
      results.map { $0.fixes?.map(\.description.text) } == [
        ["Keep it in the Keychain."], ["Stop. Delete it."],
      ])
  }

  @Test func theWorstResultsAreKeptAndTheRestAreCounted() throws {
    let low = Array(repeating: Bank.finding(severity: .low), count: SARIFReport.mostResults + 1)
    let run = try run(low + [Bank.finding(severity: .high)])
    #expect(run.results.count == SARIFReport.mostResults)
    #expect(run.results[0].level == "error")
    #expect(
      run.invocations[0].toolExecutionNotifications[0].message.text.contains("leaves out 2 findings: 2 low."))
  }
}
