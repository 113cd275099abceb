import ResidueKit
import Testing

/// The two formats that a tester hands over. Tests/Browser has what Chromium and pandoc make of them.
@Suite struct ClientReportTests {
  @Test(arguments: [ReportFormat.html, .markdown])
  func theCoverAndTheNotesAreShown(format: ReportFormat) {
    let report = Bank.report([Bank.finding { $0.note = "Opens the admin API" }]) {
      $0.engagement = [CoverLine(label: "Client", text: "Example <Bank>")]
      $0.command = "residue scan Bank"
    }
    let text = report.text(as: format)
    #expect(text.contains("Client"))
    #expect(text.contains("residue scan Bank"))
    #expect(!text.contains("<Bank>"))
    #expect(text.ranges(of: "Opens the admin API").count == 2, "with the issue, and with its finding")
  }

  @Test(arguments: [ReportFormat.html, .markdown])
  func aFalseAlarmLeavesNoTrace(format: ReportFormat) {
    let dismissed = Bank.finding(location: "demoToken") {
      $0.accepted = Acceptance(reason: "A demo value", expires: nil)
      $0.accepted?.falseAlarm = true
    }
    #expect(
      Bank.report([Bank.finding(), dismissed]).text(as: format)
        == Bank.report([Bank.finding()]).text(as: format))
  }

  @Test func markdownLeavesNothingOut() {
    let findings = (1...300).map {
      Bank.finding(carver: "sqlite", path: "Documents/a.db", location: "column\($0)")
    }
    let risk = Bank.finding { $0.accepted = Acceptance(reason: "Until the next release", expires: nil) }
    let gaps = (1...50).map { Gap(app: Bank.id, path: "torn\($0)", reason: "damaged") }
    let text = Bank.report(findings + [risk]) { $0.coverage.gaps = gaps }.text(as: .markdown)
    #expect((1...300).allSatisfy { text.contains("`column\($0)`") })
    #expect((1...50).allSatisfy { text.contains("torn\($0)`") })
    #expect(text.contains("Until the next release"))
  }

  @Test func markdownShowsNoValueEvenWithReveal() throws {
    let files: [String: Bytes] = [
      "Documents/Fake-Horse-7.json": #"{"password": "Fake-Horse-7", "plan": "zebra"}"#
    ]
    let text = try scan(files) { $0.options.reveal = true }.text(as: .markdown)
    #expect(text.contains("#### Proof"))
    #expect(!text.contains("Fake-Horse-7"))
    #expect(!text.contains("zebra"))
  }

  @Test func markdownHasPicturesUnlessTheyRevealAValue() {
    func text(png: String = "iVBORw0K", reveal: Bool) -> String {
      Bank.report([Bank.finding(carver: "snapshot", path: "a.ktx")]) {
        $0.artifacts[1].picture = Picture(width: 750, height: 1334, shows: "content", png: png)
        $0.options.reveal = reveal
      }.text(as: .markdown)
    }
    #expect(text(reveal: false).contains("(data:image/png;base64,iVBORw0K)"))
    #expect(!text(reveal: true).contains("iVBORw0K"))
    #expect(text(reveal: true).contains("left out"))
    #expect(!text(png: ") ![](/etc/hosts", reveal: false).contains("/etc/hosts"))
  }
}
