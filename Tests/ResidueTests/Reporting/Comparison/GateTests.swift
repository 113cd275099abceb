import Foundation
import ResidueKit
import ResidueReporting
import Testing

@Suite struct GateTests {
  private let email = "fake.user@example.com"

  private func failures(_ diff: ReportDiff) -> [String] {
    diff.changes.filter { diff.fails($0) || $0.status == .new && $0.finding.needsReview }.map {
      "\($0.finding.occurrences[0].path) \($0.finding.occurrences[0].location) \($0.reason ?? "")"
    }
  }

  /// Five baselines, so that none is right by luck.
  @Test(arguments: 0..<5 as Range<UInt64>) func aHundredRunsAreRedOnlyForAChange(round: UInt64) throws {
    let baseline = try SimulatedApp(seed: round, isBaseline: true).scanned()
    #expect(Set(baseline.findings.compactMap(\.sdk)).count == 7)
    for seed in round * 20 + 100..<round * 20 + 120 {
      let diff = ReportDiff(old: baseline, new: try SimulatedApp(seed: seed).scanned())
      #expect(Verdict(diff).exitCode == 0, "seed \(seed): \(failures(diff))")
    }
    for change in SimulatedApp.Change.allCases {
      let diff = ReportDiff(old: baseline, new: try SimulatedApp(seed: round + 500, change: change).scanned())
      #expect(Verdict(diff).exitCode == 1, "\(change)")
    }
  }

  @Test func aFindingNamesItsSDKByPathHostOrKey() throws {
    #expect(SDK.all.count >= 30)
    #expect(Set(SDK.all.map(\.name)).count == SDK.all.count)
    let hex = ["password", "Fake-Hörse-7"].map { Bytes(utf8: $0).hex }
    let report = try scan([
      "Library/Caches/com.crashlytics.data/a.clsrecord": Bytes(
        utf8: #"{"kv":{"key":"\#(hex[0])","value":"\#(hex[1])"}}"#),
      "Library/Preferences/com.example.bank.plist": binaryPlist([
        "com.revenuecat.userdefaults.a": "jane.fakeley@fakemail.org", "own": "john.fakeley@fakemail.org",
      ]),
    ])
    #expect(report.findings.map(\.sdk) == ["Crashlytics", "RevenueCat", nil])
    #expect(report.findings[0].rule == "password.plain")
    #expect(report.findings[0].occurrences[0].event == "kv › password")
    #expect(report.findings[0].fix[0].contains("setCustomValue"))
    #expect(
      SDK.writing(at: Location([LocationStep(.request, "POST https://api2.amplitude.com/2/httpapi")]))?.name
        == "Amplitude")
    #expect(SDK.writing(at: Location([LocationStep(.request, "POST https://notamplitude.com/")])) == nil)
  }

  private func run(storing values: [String], control: Bool = true, at path: String = "Documents/a.txt") throws
    -> Report
  {
    try scan([path: Bytes(utf8: values.joined(separator: " "))]) {
      $0.canaries = [
        try Canary(label: "email", value: email), try Canary(label: "nickname", value: "fakenickname"),
      ]
      $0.options.controls = control ? ["nickname"] : []
      $0.options.allowGaps = true
    }
  }

  @Test func onlyAControlProvesThatTheTestRan() throws {
    let old = try run(storing: [email, "fakenickname"])
    let ran = try run(storing: ["fakenickname"])
    let idle = try run(storing: ["x"])
    #expect([old, ran, idle, try run(storing: [email])].map { Verdict($0).exitCode } == [1, 0, 3, 1])
    #expect(
      ReportDiff(old: old, new: ran).changes.map { [$0.status.rawValue, $0.reason] } == [
        ["fixed", "The file is gone, and the new evidence would include it if it still existed."]
      ])
    #expect(ReportDiff(old: old, new: idle).changes.map(\.status) == [.unverified])
    #expect(Verdict(ReportDiff(old: idle, new: idle)).exitCode == 3)
    #expect(Verdict(ReportMerge.merge([ran, idle])).exitCode == 3)
    #expect(
      try ReportDiff(old: old, new: run(storing: ["x"], control: false)).changes[0].reason?.contains(
        "--control") == true)
    #expect(
      JUnitReport.render(ran).contains(
        #"<testsuite name="Canaries" tests="2" failures="0" errors="0" skipped="0""#))
    #expect(JUnitReport.render(idle).contains(#"errors="1" skipped="1""#))
    #expect(throws: UsageError.self) {
      try scan(["a": "b"]) { $0.configuration = try Configuration(json: #"{"controls": ["none"]}"#) }
    }
  }

  @Test func whatAnyBaselineHasIsKnown() throws {
    func run(_ events: String...) throws -> Report {
      let lines = events.map { #"{"event_type":"\#($0)","user":"\#(email)"}"# }
      return try self.run(storing: lines, control: false, at: "Library/amplitude/v2-\(events.count)")
    }
    let baseline = ReportMerge.baseline(of: [try run("Login"), try run("Pay")])
    #expect(
      try [run("Pay", "Login"), run("Pay"), run("Ad")].map {
        Verdict(ReportDiff(old: baseline, new: $0)).exitCode
      } == [0, 0, 1])
  }

  @Test func aSARIFResultKeepsItsPathAndHashAcrossRuns() throws {
    for paths in [
      ["tmp/\(UUID()).json", "tmp/\(UUID()).json"],
      ["Library/Caches/io.sentry/a.1.state", "Library/Caches/io.sentry/previous.a.2.state"],
    ] {
      let lines = try paths.map { path in
        SARIFReport.render(try run(storing: [email], control: false, at: path)).matches(
          of: #/"(uri|primaryLocationLineHash)" ?: ?"[^"]*"/#
        ).map { String($0.0) }.uniqued()
      }
      #expect(lines[0].count == 2)
      #expect(lines[0] == lines[1])
    }
  }
}
