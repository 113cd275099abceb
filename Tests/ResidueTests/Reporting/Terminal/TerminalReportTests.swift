import ResidueModel
import ResidueReporting
import Testing

struct TerminalReportTests {
  private let plain = TerminalStyle(color: false, width: 80)

  @Test func exitCodesFollowTheOptions() {
    let gap = Gap(app: nil, path: "a", reason: "cut off")
    let reports = [
      Bank.report([Bank.finding(severity: .low)]),
      Bank.report([Bank.finding(severity: .low)]) { $0.options.failOn = .low },
      Bank.report([Bank.finding { $0.accepted = Acceptance(reason: "Known", expires: nil) }]),
      Bank.report([Bank.finding()]) { $0.coverage.gaps = [gap] },
      Bank.report { $0.coverage.gaps = [gap] },
      Bank.report { ($0.coverage.gaps, $0.options.allowGaps) = ([gap], true) },
    ]
    #expect(reports.map { Verdict($0).exitCode } == [0, 1, 0, 1, 3, 0])
  }

  @Test func theLastLinesGiveTheNextStep() throws {
    func nextStep(_ report: Report) throws -> String {
      let text = TerminalReport.render(report, style: plain)
      return String(
        text[try #require(text.firstRange(of: "\nNext: ")).upperBound...].split(
          whereSeparator: \.isWhitespace
        ).joined(separator: " "))
    }
    let leak = Bank.finding()
    #expect(try nextStep(Bank.report([leak])).contains("residue show PATH \(leak.fingerprint.prefix(12))"))
    var clean = Bank.report([])
    clean.options.canaries = []
    #expect(try nextStep(clean).contains("--canaries"))
    clean.options.canaries = ["pin"]
    #expect(try nextStep(clean).contains("--baseline"))
    var unproven = Bank.report([])
    unproven.missingControls = ["nickname"]
    #expect(try nextStep(unproven).hasPrefix("Check that the test ran"))
  }

  @Test func aPassWithASeriousFindingSaysSo() {
    var report = Bank.report([Bank.finding(severity: .high)])
    report.options.failOn = nil
    #expect(TerminalReport.render(report, style: plain).contains("Next: Read the findings above."))
  }

  @Test func theFixForAServersKeyIsToRevokeIt() throws {
    let key: Bytes = #"{"adminKey": "FAKEq8Xw3LmZ0pR7vT2yB5nK9dHs"}"#
    let text = TerminalReport.render(try scan(["Library/Preferences/a.plist": key]), style: plain)
    #expect(text.contains("Fix: Revoke the key"))
  }

  @Test func worstComesFirstAndEachIssueHasOneFix() throws {
    let findings = [
      Bank.finding(), Bank.finding("email", severity: .low, carver: "sqlite", path: "a.db"),
      Bank.finding(severity: .high, carver: "url-cache", path: Bank.cache),
    ]
    let text = TerminalReport.render(Bank.report(findings), style: plain)
    let positions = try ["HIGH", "MEDIUM", "Lower severity", "FAILED"].map {
      try #require(text.firstRange(of: $0)).lowerBound
    }
    #expect(positions == positions.sorted())
    #expect(text.ranges(of: "Fix: Keep it in the Keychain.\n").count == 2)
    #expect(text.contains(Bank.preferences))
  }

  @Test func anUnreadFileDoesNotLookClean() {
    let report = Bank.report {
      $0.coverage.gaps = [Gap(app: Bank.id, path: "Documents/old.db", reason: "truncated at page 7")]
      $0.coverage.notInSource = ["snapshot"]
    }
    let text = TerminalReport.render(report, style: plain)
    for part in [
      "INCOMPLETE", "Documents/old.db", "page 7", "not checked: Snapshots", "found nowhere: password",
    ] {
      #expect(text.contains(part))
    }
  }

  @Test func aKindThatWasReadIsNotCalledUnchecked() {
    let report = Bank.report([Bank.finding(carver: "keyboard", path: "dynamic-lexicon.dat")]) {
      $0.coverage.notInSource = ["keyboard", "pasteboard"]
    }
    #expect(TerminalReport.render(report, style: plain).contains("not checked: Pasteboard."))
  }

  @Test func longListsAreCapped() {
    let report = Bank.report(
      (0..<2000).map {
        Bank.finding(
          "rule\($0 % 40)", carver: "sqlite", path: "\(String(repeating: "z", count: $0 % 40 + 1)).db",
          location: "key \($0)")
      })
    let text = TerminalReport.render(report, style: plain)
    #expect(text.split(separator: "\n").count < 300)
    #expect(text.contains("and 15 more; --html or --json"))
    #expect(text.contains("40 issues, with 2,000 findings at medium or above"))
  }

  @Test func evidenceCannotControlTheTerminal() {
    let report = Bank.hostileReport(value: "fake\u{1B}secret")
    let diff = ReportDiff(old: Bank.report([Bank.finding(location: Bank.hostile)]), new: report)
    for text in [TerminalReport.render(report, style: plain), TerminalReport.render(diff, style: plain)] {
      #expect(text.split(separator: "\n").allSatisfy { String($0).withVisibleControls == $0 })
      #expect(text.contains(#"fake\u{1b}secret"#))
    }
    #expect(
      TerminalReport.render(report, style: TerminalStyle(color: true, width: 0)).contains("\u{1B}[1;31m"))
  }
}
