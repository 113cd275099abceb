import Foundation
import ResidueKit
import Testing

@testable import ResidueReporting

/// Applies refactors and leaks to ``RefactoredApp``, alone and in pairs.
@Suite struct RefactorTests {
  private static let baseline = Result { try RefactoredApp().scanned(seed: 0) }

  private func diff(after edits: [RefactoredApp.Edit], seed: Int) throws -> ReportDiff {
    var app = RefactoredApp()
    for edit in edits { edit.apply(&app) }
    return ReportDiff(old: try Self.baseline.get(), new: try app.scanned(seed: UInt64(seed + 1)))
  }

  private func statuses(of diff: ReportDiff) -> Set<FindingChange.Status> { Set(diff.changes.map(\.status)) }

  /// No other edit, each refactor of the same store, and one of another store that the seed picks. Trying all pairs
  /// takes two minutes, and `RESIDUE_ALL_PAIRS=1` asks for it.
  private func partners(of edit: RefactoredApp.Edit, seed: Int) -> [[RefactoredApp.Edit]] {
    var random = SeededRandom(UInt64(seed))
    let others = RefactoredApp.refactors.filter { $0.name != edit.name }
    let far = others.filter { $0.store != edit.store }.shuffled(using: &random)
    let count = ProcessInfo.processInfo.environment["RESIDUE_ALL_PAIRS"] == nil ? 1 : far.count
    return [[]] + (others.filter { $0.store == edit.store } + far.prefix(count)).map { [$0] }
  }

  @Test(arguments: RefactoredApp.refactors.indices) func noRefactorIsRed(_ first: Int) throws {
    for (second, partner) in partners(of: RefactoredApp.refactors[first], seed: first).enumerated() {
      let edits = [RefactoredApp.refactors[first]] + partner
      let diff = try diff(after: edits, seed: first * 100 + second)
      #expect(statuses(of: diff) == [.moved, .unchanged], "\(edits.map(\.name))")
      #expect(Verdict(diff).exitCode == 0, "\(edits.map(\.name))")
    }
  }

  @Test(arguments: RefactoredApp.leaks.indices) func noRefactorHidesALeak(_ leak: Int) throws {
    for (index, refactor) in partners(of: RefactoredApp.leaks[leak], seed: leak).enumerated() {
      let edits = refactor + [RefactoredApp.leaks[leak]]
      let diff = try diff(after: edits, seed: leak * 100 + index)
      #expect(Verdict(diff).exitCode == 1, "\(edits.map(\.name))")
      // Updating the baseline on that run must not let the leak in.
      let again = ReportDiff(old: diff.tightenedBaseline ?? diff.old, new: diff.new)
      #expect(Verdict(again).exitCode == 1, "\(edits.map(\.name)), after an update")
    }
  }

  @Test(arguments: RefactoredApp.refactors.indices) func anUpdatedBaselineFollowsTheRefactor(_ index: Int)
    throws
  {
    let edits = [RefactoredApp.refactors[index]]
    let updated = try #require(diff(after: edits, seed: index).tightenedBaseline)
    let next = ReportDiff(old: updated, new: try diff(after: edits, seed: index + 50).new)
    #expect(statuses(of: next) == [.unchanged], "\(edits[0].name)")
    #expect(next.tightenedBaseline == nil, "\(edits[0].name)")
  }

  @Test func aSeekerYieldsItsPartnerToOneThatHasNoOther() {
    #expect(BipartiteMatching.assignments(for: [[0, 1], [0]]) == [0: 1, 1: 0])
    #expect(BipartiteMatching.assignments(for: [[0], [0], [1, 0]]) == [0: 0, 2: 1])
  }
}
