import ResidueDetection
import ResidueModel
import Testing

@testable import ResidueKit

@Suite struct FindingDraftTests {
  private let sure = Assessment(rule: 0)
  private let unsure = Assessment(rule: 0, needsReview: true)

  /// The finding that has one value for each assessment.
  private func finding(of assessments: [Assessment]) throws -> Finding {
    let rule = try #require(Rule.builtIn(.message))
    let draft = FindingDraft(
      Finding(rule: rule.id, severity: rule.severity, app: Bank.id), rule: rule, advice: .file)
    for (index, assessment) in assessments.enumerated() {
      draft.add(Match(assessment, value: Bytes(utf8: "value \(index)")), at: nil, listsAll: false) { _ in
        Bank.finding().occurrences[0]
      }
    }
    draft.finish(sharingTextsWith: nil)
    return draft.finding
  }

  @Test func oneSureMatchMakesItSureAndOnlyThatCounts() throws {
    let finding = try finding(of: [unsure, sure, unsure])
    #expect(finding.severity == .medium)
    #expect(finding.guess == nil)
    #expect(finding.review == nil)
    #expect(finding.distinctValues == 1)
  }

  @Test func aHarmlessMatchSettlesNothing() throws {
    let finding = try finding(of: [Assessment(rule: 0, ceiling: .info), unsure])
    #expect(finding.severity == .low)
    #expect(finding.needsReview)
    #expect(finding.title.hasPrefix("Perhaps a message in"))
  }
}
