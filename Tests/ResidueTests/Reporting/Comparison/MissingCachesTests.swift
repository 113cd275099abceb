import Foundation
import ResidueKit
import ResidueReporting
import Testing

/// iOS and some copying tools drop `Library/Caches`, so its absence alone fixes nothing.
struct MissingCachesTests {
  private func report(_ files: [String: Bytes], emptyFolder: String? = nil) throws -> Report {
    let container = try Scratch(container: files)
    if let emptyFolder {
      try FileManager.default.createDirectory(
        atPath: container[emptyFolder], withIntermediateDirectories: true)
    }
    let report = try withExtendedLifetime(container) { try Scan(path: container.path).run() }
    return try JSONReport.read(Bytes(utf8: JSONReport.render(report.withoutCleanArtifacts)))
  }

  @Test func findingsThereNeedTheFolderOrAControl() throws {
    let old = try report(["Library/Caches/feed/a.json": #"{"password": "Fake-Horse-7"}"#])
    func statuses(_ new: Report, since old: Report = old) -> [FindingChange.Status] {
      ReportDiff(old: old, new: new).changes.map(\.status)
    }
    var lacking = try report(["Library/CachesOfOthers/b.txt": "nothing"])
    let having = try report(["Library/Caches/b.txt": "nothing"])
    #expect(statuses(lacking) == [.unverified])
    #expect(statuses(having) == [.fixed])
    #expect(statuses(try report([:], emptyFolder: "Library/Caches")) == [.fixed])
    #expect(
      statuses(ReportMerge.merge([having, lacking]), since: ReportMerge.merge([old, old])) == [.unverified])
    lacking.options.controls = ["user"]
    #expect(statuses(lacking) == [.fixed])
  }
}
