import Foundation
import ResidueFormats
import ResidueModel
import Testing

@testable import ResidueReporting

/// What the page does in a browser is tested in Tests/Browser.
struct HTMLReportTests {
  @Test func theSummaryLeavesOutWhatIsForTheTester() throws {
    let written = Bank.report {
      $0.printedNotes = printable([
        Note("Two items are sealed.", hint: "Export them."), Note("Left out: group.other.", forClient: ""),
        "Plain.",
      ])
    }
    let stored = try JSONReport.read(Bytes(utf8: JSONReport.render(written)))
    let page = HTMLReport.render(ReportMerge.merge([stored, stored]))
    #expect(stored.notes == ["Two items are sealed. Export them.", "Left out: group.other.", "Plain."])
    #expect(page.contains(">Two items are sealed.<"))
    #expect(page.contains(">Plain.<"))
    #expect(!page.contains("group.other"))
  }

  @Test(arguments: ["style", "script"])
  func thePolicyAllowsWhatThePageHolds(tag: String) throws {
    let page = HTMLReport.render(Bank.report())
    let content = page.components(separatedBy: "<\(tag)>")[1].components(separatedBy: "</\(tag)>")[0]
    let hash = Data(HashFunction.sha256.hash(Bytes(utf8: content))).base64EncodedString()
    #expect(content.count > 1000)
    #expect(page.contains("\(tag)-src 'sha256-\(hash)'"))
  }

  @Test func evidenceIsNeverMarkup() {
    var report = Bank.hostileReport(value: Bank.hostile)
    report.artifacts[0].picture = Picture(width: -1, height: .max, shows: "content", png: Bank.hostile)
    for page in [HTMLReport.render(report), HTMLReport.render(ReportDiff(old: Bank.report(), new: report))] {
      #expect(!page.contains("<img"))
      #expect(page.ranges(of: "</script>").count == 2)
      #expect(!page.unicodeScalars.contains { $0 == "\u{1B}" || $0 == "\u{202E}" })
    }
  }

  @Test func theMatrixTellsCleanFromUnread() {
    func states(_ edit: (inout Report) -> Void) -> [CoverageMatrix.State] {
      let matrix = CoverageMatrix(Bank.report([], edit))
      return ["preferences", "url-cache", "file"].map { matrix.state(of: $0, in: Bank.id) }
    }
    func gap(_ path: String, app: String? = Bank.id) -> (inout Report) -> Void {
      { $0.coverage.gaps = [Gap(app: app, path: path, reason: "damaged")] }
    }
    #expect(states { _ in } == [.clean, .absent, .clean])
    #expect(states { $0.coverage.notInSource = ["url-cache"] } == [.clean, .notInSource, .clean])
    #expect(states { $0.artifacts[0].status = .encrypted } == [.encrypted, .absent, .clean])
    #expect(states(gap(Bank.preferences)) == [.unreadable, .absent, .clean])
    #expect(states(gap(Bank.cache)) == [.clean, .unknown, .unreadable])
    #expect(states(gap("Library/")) == [.unknown, .unknown, .unreadable])
    #expect(states(gap(".", app: nil)) == [.unknown, .unknown, .unknown])
  }

  @Test func hitsAreOutlinedInTheFullPicturesPixels() {
    let hit = Bank.finding(carver: "snapshot", path: "a.ktx") {
      $0.occurrences[0].box = Box(x: 10, y: 20, width: 300, height: 40)
    }
    var report = Bank.report([hit]) {
      $0.artifacts[1].picture = Picture(width: 750, height: 1334, shows: "content")
    }
    let page = HTMLReport.render(report)
    #expect(page.contains(#"viewBox="0 0 750 1334""#))
    #expect(page.contains(#"<rect x="10" y="20" width="300" height="40"/>"#))
    #expect(!page.contains("data:image/png"))
    #expect(!page.contains("Confidential"))
    report.artifacts[1].picture?.png = "iVBORw0K"
    #expect(HTMLReport.render(report).contains("data:image/png;base64,iVBORw0K"))
    #expect(HTMLReport.render(report).contains("Confidential"))
  }
}
