import ResidueModel
import ResidueReporting
import Testing

struct ReportMergeTests {
  @Test func theSameLeakInTwoShardsIsOneFindingThatHasNotGrown() {
    let shard = Bank.report([Bank.finding()]) { $0.coverage.files = 3 }
    let other = Bank.report([Bank.finding(), Bank.finding("canary", severity: .high)]) {
      $0.coverage.files = 4
    }
    let merged = ReportMerge.merge([shard, other])
    #expect(merged.findings.map(\.rule) == ["canary", "token"])
    #expect(merged.findings.map(\.distinctValues) == [1, 1])
    #expect(
      [merged.apps.count, merged.artifacts.count, merged.sources.count, merged.coverage.files] == [
        1, 1, 2, 7,
      ])
    #expect(ReportDiff(old: other, new: merged).changes.map(\.status) == [.unchanged, .unchanged])
  }

  @Test func oneShardsBlindSpotIsNoProof() {
    let old = Bank.report([Bank.finding("canary")])
    let blindSpots: [(inout Report) -> Void] = [
      { $0.options.canaries = [] }, { $0.options.carvers = [] }, { $0.artifacts[0].status = .unreadable },
      { $0.coverage.notInSource = ["preferences"] },
      { $0.coverage.gaps = [Gap(app: nil, path: ".", reason: "cut off")] },
    ]
    func statuses(_ shards: Report...) -> [FindingChange.Status] {
      ReportDiff(old: old, new: ReportMerge.merge(shards)).changes.map(\.status)
    }
    #expect(statuses(Bank.report(), Bank.report()) == [.fixed])
    for edit in blindSpots {
      #expect(statuses(Bank.report(), Bank.report([], edit)) == [.unverified])
      #expect(statuses(Bank.report([], edit), Bank.report()) == [.unverified])
    }
  }

  @Test func aMissingShardIsNoProof() {
    let old = ReportMerge.merge([Bank.report([Bank.finding()]), Bank.report()])
    #expect(ReportDiff(old: old, new: Bank.report()).changes.map(\.status) == [.unverified])
  }

  @Test func theStrictestOptionsWin() {
    let lenient = Bank.report([Bank.finding { $0.occurrences[0].value = "fake-secret" }]) {
      $0.options.failOn = nil
      $0.options.allowGaps = true
      $0.options.reveal = true
      $0.artifacts[0].sha256 = "fake-hash"
      $0.coverage.bytes = .max
    }
    let strict = Bank.report {
      $0.artifacts[0].sha256 = "fake-hash"
      $0.coverage.bytes = .max
    }
    let merged = ReportMerge.merge([lenient, strict])
    #expect(Verdict(merged).exitCode == 1)
    #expect(!merged.options.allowGaps)
    #expect(!JSONReport.render(merged).contains("fake-"))
  }
}
