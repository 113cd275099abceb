import ResidueKit
import ResidueReporting
import Testing

@Suite struct ReviewTests {
  private static func messages(_ count: Int, in column: String, isGuess: Bool) -> Finding {
    Bank.finding(
      "personal.message", severity: isGuess ? .low : .medium, carver: "sqlite", path: "Documents/a.sqlite",
      location: column
    ) {
      $0.distinctValues = count
      if isGuess { ($0.guess, $0.review) = (true, true) }
    }
  }

  private let guess = messages(43, in: "c3", isGuess: true)

  @Test(arguments: [(Severity?.some(.info), Int32(1)), (.low, 1), (.medium, 3), (.high, 0), (nil, 0)])
  func theThresholdDecides(failOn: Severity?, status: Int32) {
    let verdict = Bank.report([guess]) { $0.options.failOn = failOn }.verdict
    #expect(verdict.exitCode == status)
    #expect(verdict.needsReview == (status == 3))
  }

  @Test func aLeakAndAGapComeFirst() {
    #expect(Bank.report([guess]).verdict.description.hasPrefix("NEEDS REVIEW: 1 finding may be a leak."))
    let failed = Bank.report([guess, Bank.finding()]).verdict.description
    #expect(failed.hasPrefix("FAILED"))
    #expect(failed.contains("1 finding needs review."))
    let torn = Bank.report([guess]) { $0.coverage.gaps = [Gap(app: Bank.id, path: "a", reason: "torn")] }
    #expect(torn.verdict.description.hasPrefix("INCOMPLETE"))
    #expect(!torn.verdict.needsReview)
  }

  @Test func anAnswerOrABaselineSettlesIt() {
    var accepted = guess
    accepted.accepted = Acceptance(reason: "Public data", expires: nil)
    let report = Bank.report([guess])
    #expect(Bank.report([accepted]).verdict.passes)
    #expect(Bank.report([guess]) { $0.options.allowGaps = true }.verdict.passes)
    #expect(report.compared(with: report).verdict.passes)
    let comparison = report.compared(with: Bank.report())
    #expect(comparison.verdict.needsReview)
    #expect(comparison.changes.map(\.needsReview) == [true])
  }

  @Test func aGuessThatBecomesSureGrew() {
    var sure = guess
    sure.guess = nil
    sure.review = nil
    #expect(Bank.report([sure]).compared(with: Bank.report([guess])).changes.map(\.status) == ["grew"])
    #expect(Bank.report([guess]).compared(with: Bank.report([sure])).changes.map(\.status) == ["unchanged"])
  }

  @Test func oneSureShardMakesItSure() {
    var sure = guess
    sure.guess = nil
    sure.review = nil
    sure.distinctValues = 2
    let merged = ReportMerge.merge([Bank.report([guess]), Bank.report([sure])]).findings
    #expect(merged.map(\.needsReview) == [false])
    #expect(merged.map(\.distinctValues) == [2])
    #expect(ReportMerge.merge([Bank.report([guess]), Bank.report()]).verdict.needsReview)
  }

  @Test func aGuessIsNoFact() {
    let json = Bank.report([guess, Self.messages(5, in: "body", isGuess: false)]).text(as: .json)
    #expect(json.contains("keeps 5 messages and 43 texts that may be messages"))
    #expect(json.contains(#""count" : 5"#))
    #expect(!json.contains(#""count" : 43"#))
  }

  @Test(arguments: [ReportFormat.text, .html, .markdown, .junit, .sarif])
  func everyFormatSaysWhatToDo(format: ReportFormat) {
    let report = Bank.report([guess])
    for text in [report.text(as: format), report.compared(with: Bank.report()).text(as: format)] {
      #expect(text.lowercased().contains("needs review"))
      #expect(text.contains("residue show PATH"))
      #expect(text.contains("falseAlarm"))
    }
    #expect(!report.compared(with: report).text(as: format).contains("residue show PATH"))
  }

  @Test func junitHasAnErrorUnlessGapsAreAllowed() {
    #expect(Bank.report([guess]).text(as: .junit).contains(#"<error type="review""#))
    #expect(!Bank.report([guess]) { $0.options.allowGaps = true }.text(as: .junit).contains("<error"))
  }

  @Test func aValueInSeveralFixedFindingsCountsOnce() {
    let old = Bank.report(
      ["from", "to"].map { key in
        Bank.finding("contact.email", location: key) { ($0.distinctValues, $0.sharedValues) = (2, [1, 2]) }
      })
    let new = Bank.report(["a", "b"].map { key in Bank.finding(location: key) { $0.sharedValues = [1] } })
    #expect(old.text(as: .text).contains("2 e-mail addresses"))
    #expect(new.compared(with: old).text(as: .text).contains("2 e-mail addresses"))
    #expect(
      !new.compared(with: old).changes.contains {
        $0.finding.rule != "token" && $0.finding.sharedValues?.contains(1) == true
      })
  }
}
