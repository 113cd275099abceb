import ResidueDetection
import ResidueKit
import Testing

@Suite struct ExceptionTests {
  @Test(arguments: RuleException.builtIn.indices)
  func eachLowersItsExampleAndSparesItsCounterexample(index: Int) throws {
    let exception = RuleException.builtIn[index]
    let rules = Walk.detector.rules
    let lowered = exception.example.matches(by: Walk.detector).first {
      $0.detail?.hasPrefix(exception.reason) == true
    }
    let match = try #require(lowered, "\(exception.reason)")
    #expect(rules[match.rule].ruleID == exception.outcome)
    #expect(exception.rules.contains(rules[match.fittingRules[0]].ruleID))
    #expect(
      exception.counterexample.rules(by: Walk.detector).contains(where: exception.rules.contains),
      "\(exception.reason)")
  }

  @Test func noneRaisesASeverityOrTouchesACanary() throws {
    func severity(_ id: RuleID) throws -> Severity {
      try #require(Rule.builtIn.first { $0.ruleID == id }).severity
    }
    for exception in RuleException.builtIn {
      #expect(!exception.rules.contains(.canary))
      for rule in exception.rules {
        #expect(try severity(exception.outcome) <= severity(rule), "\(exception.reason)")
      }
    }
  }

  @Test func aLoweredFindingStaysInTheReportWithItsReason() throws {
    let report = try scan(["Documents/a.json": #"{"autoLockPasscode": 3600}"#])
    #expect(report.findings.map(\.rule) == ["lookalike"])
    #expect(report.findings(atLeast: .low).isEmpty)
    #expect(report.findings.first?.occurrences[0].detail == "The number is the delay before the app locks")
  }

  @Test func aCanaryIsFoundWhereAnExceptionHolds() throws {
    let report = try scan(["de.lproj/a.json": #"{"password": "Sonnenschein"}"#]) {
      $0.canaries = [try Canary(label: "password", value: "Sonnenschein")]
    }
    #expect(report.findings.map(\.rule) == ["canary"])
  }

  @Test(arguments: [
    (
      "com.acme.performance.sessionId ← VALUE", "Library/Preferences/com.acme.performance.plist",
      "token.session-id"
    ),
    (
      "com.acme.metrics.sessionId ← VALUE", "Library/Preferences/com.acme.bank.plist",
      "identifier.installation"
    ),
    (#"{"properties": {"api_session_id": "VALUE"}}"#, "Library/mixpanel-abc-events", "token.session-id"),
    (#"{"properties": {"session_id": "VALUE"}}"#, "Library/mixpanel-abc-events", "token.session-id"),
    (#"{"properties": {"$session_id": "VALUE"}}"#, "Library/mixpanel-abc-events", "identifier.installation"),
    ("sessionId ← VALUE", "Library/Analytics/state.json", "identifier.installation"),
    ("tokenForPushNotifications ← VALUE", "a.plist", "identifier.push-token"),
    ("pinForCard ← 739154", "a.plist", "password.pin"),
    ("--- !ruby/object:Account\nuser: jane\npass: Fake-Horse-78", "Documents/a.yml", "password.plain"),
  ])
  func anExceptionTakesOnlyWhatItsReasonDescribes(text: String, path: String, rule: String) {
    #expect(rules(matching: text.replacing("VALUE", with: "fAk3x8Kq2ZtR9vLw4NpQ7mBc"), path: path) == [rule])
  }
}
