import ResidueModel
import Testing

@testable import ResidueReporting

@Suite struct ChecklistTests {
  private func result(_ number: String, _ findings: [Finding] = [], _ edit: (inout Report) -> Void = { _ in })
    -> TestOutcome?
  {
    Checklist(Bank.report(findings, edit)).entries.first { $0.id == "MASTG-TEST-" + number }?.result
  }

  private func store(_ carver: String, records: Int = 3, app: String? = nil) -> ArtifactSummary {
    var artifact = ArtifactSummary(carver: carver, app: app, path: "Library/Keyboard/a")
    artifact.records = records
    return artifact
  }

  @Test func findingsDecideUnlessTheyAreDismissed() {
    var dismissal = Acceptance(reason: "A sample", expires: nil)
    #expect(result("0302", [Bank.finding()]) == .failed)
    #expect(result("0302", [Bank.finding(severity: .low)]) == .review)
    #expect(result("0302", [Bank.finding { $0.accepted = dismissal }]) == .review)
    dismissal.falseAlarm = true
    #expect(
      result("0302", [Bank.finding { $0.accepted = dismissal }, Bank.finding(severity: .info)]) == .passed)
    #expect(result("0215", [Bank.finding()]) == .review)
    #expect(result("0215", [Bank.finding { $0.backup = .certain }]) == .failed)
    #expect(result("0299", [Bank.finding { $0.protectionClass = 4 }]) == .failed)
    #expect(result("0303", [Bank.finding("file.shared")]) == .failed)
    #expect(result("0388", [Bank.finding()]) == .notTested)
    #expect(result("0388", [Bank.finding()]) { $0.apps[0].kind = "group" } == .failed)
  }

  @Test func whatWasNotReadDoesNotPass() {
    #expect(result("0302") == .passed)
    #expect(result("0302") { $0.artifacts[0].status = .unreadable } == .notTested)
    #expect(result("0302") { $0.coverage.notInSource = ["url-cache"] } == .notTested)
    #expect(result("0302") { $0.apps[0].hasCaches = false } == .notTested)
    #expect(result("0302") { $0.source.kind = "bundle" } == .notTested)
    #expect(result("0302") { $0.missingControls = ["name"] } == .notTested)
    #expect(result("0299") == .notTested)
    #expect(result("0214") == .notTested)
    #expect(result("0290") == .notTested)
    #expect(result("0299") { $0.artifacts[0].protectionClass = 1 } == .passed)
    #expect(result("0290") { $0.artifacts = [store("snapshot", app: Bank.id)] } == .passed)
    #expect(result("0296") { $0.artifacts = [store("log", app: Bank.id)] } == .notTested)
  }

  @Test func theKeyboardAndThePasteboardNeedCanariesAndContent() {
    let stores = [store("keyboard"), store("pasteboard")]
    for number in ["0314", "0277"] {
      #expect(result(number) { $0.artifacts = stores } == .passed)
      #expect(result(number) { ($0.artifacts, $0.options.canaries) = (stores, []) } == .notTested)
    }
    let gap = Gap(app: nil, path: "Library/Keyboard/b", reason: "cut off")
    #expect(result("0314") { ($0.artifacts, $0.coverage.gaps) = (stores, [gap]) } == .notTested)
    #expect(result("0314") { $0.artifacts = [store("keyboard", records: 0)] } == .notTested)
    let copied = Bank.finding("password.recovery", severity: .high, app: nil, carver: "pasteboard")
    #expect(result("0277", [copied]) { $0.source.kind = "image" } == .failed)
  }

  @Test func noTestThatNeedsTheCodePasses() {
    for number in ["0213", "0276", "0297", "0298", "0300", "0301", "0303", "0313", "0388"] {
      #expect(
        result(number) { $0.artifacts += ["keyboard", "pasteboard", "log"].map { store($0) } } == .notTested)
    }
  }

  @Test func theTestersResultStandsBesideTheEvidence() throws {
    let report = Bank.report([Bank.finding()]) {
      $0.testerResults = [
        "MASTG-TEST-0302": TesterResult(result: .passed, note: "A test account"),
        "MASTG-TEST-0266": TesterResult(result: .failed, note: nil),
      ]
    }
    let rows = Checklist(report).rows
    let row = try #require(rows.first { $0[0] == "MASTG-TEST-0302" })
    #expect(row[2] == "Passed")
    #expect(row[3].contains("A test account"))
    #expect(row[3].contains(Bank.preferences))
    #expect(rows.contains { $0[0] == "MASTG-TEST-0266" && $0[2] == "Failed" })
  }
}
