import ResidueKit
import Testing

@testable import ResidueReporting

@Suite struct MarkedFindingTests {
  private func report(_ json: Bytes, isMarked: Bool = true) throws -> Report {
    let settings = #"{"marks": [{"path": "Documents/a.json", "location": "k", "rule": "personal.health"}]}"#
    return try scan(["Documents/a.json": json]) {
      $0.configuration = isMarked ? try Configuration(json: settings) : nil
    }
  }

  @Test func onlyAScanWithTheMarkCanShowAFix() throws {
    let old = try report(#"{"k": "zq"}"#)
    #expect(try ReportDiff(old: old, new: report("{}")).changes.map(\.status) == [.fixed])
    let unmarked = try report(#"{"k": "zq"}"#, isMarked: false)
    #expect(ReportDiff(old: old, new: unmarked).changes.map(\.status) == [.unverified])
  }
}
