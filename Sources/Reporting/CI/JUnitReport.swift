import ResidueModel

/// Renders JUnit XML with one suite for each app. A finding that fails the run is a `failure`. A gap that
/// keeps the run from passing, or a pending review, is an `error`.
package enum JUnitReport {
  private struct TestCase {
    enum Outcome { case passed, failure, error, skipped }

    let suite: String
    let name: String
    let outcome: Outcome
    let message: String
    var lines: [String] = []
    var errorType: String = "gap"
  }

  package static func render(_ report: Report, diff: ReportDiff? = nil) -> String {
    let run = CIResults(report, diff: diff)
    // This test case is always present, because CI systems treat a file without test cases as a broken job.
    let scan = TestCase(
      suite: "Coverage", name: "Scan ran", outcome: .passed, message: "", lines: [report.extent] + run.notes)
    let problems = run.problems.map {
      TestCase(suite: "Coverage", name: $0.name, outcome: $0.fails ? .error : .skipped, message: $0.reason)
    }
    let cases = run.results.map(testCase) + canaryCases(diff?.new ?? report) + [scan] + problems
    let suites: [Markup] = cases.groups(by: \.suite).map {
      "  <testsuite name=\"\($0[0].suite)\" \(counts($0))>\n\(each: $0.map(element))  </testsuite>\n"
    }
    let document: Markup = """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuites name="residue" \(counts(cases))>
      \(each: suites)</testsuites>

      """
    return document.source
  }

  /// Returns a test case for each canary that was not found, and for each control canary that was found. A
  /// canary that leaked already has test cases for its findings.
  private static func canaryCases(_ report: Report) -> [TestCase] {
    let untyped = report.untypedCanaries
    let absent = report.canariesNotFound.map { label in
      let reasonToSkip: String? =
        if report.missingControls != nil {
          "The test did not run"
        } else if untyped.contains(label) {
          "The canary is not in the capture either, so the test may not have typed it"
        } else {
          nil
        }
      return TestCase(
        suite: "Canaries", name: "The canary “\(label)” is not on disk",
        outcome: reasonToSkip == nil ? .passed : .skipped, message: reasonToSkip ?? "")
    }
    let controls = (report.options.controls ?? []).filter { report.missingControls?.contains($0) != true }
    return absent
      + controls.map {
        TestCase(
          suite: "Canaries", name: "The control “\($0)” is stored", outcome: .passed, message: "")
      }
  }

  private static func testCase(_ result: CIResults.Result) -> TestCase {
    let finding = result.finding
    let reasonForPassing =
      finding.accepted?.summary
      ?? ([.unchanged, .moved].contains(result.status) ? "In the baseline" : "Below the threshold")
    let location = finding.fullLocation + (finding.partsRemark.map { " (\($0))" } ?? "")
    let summary = "\(finding.severity.rawValue): \(location)"
    let remarks = finding.remarks.filter { $0 != finding.partsRemark }
    let fixes: [String] = finding.fix.map { "Fix: \($0)" }
    let references: String = finding.references.joined(separator: ", ")
    let lines: [[String]] = [[summary], finding.excerpt, remarks, [finding.why], fixes, [references]]
    let suite = appLabel(finding.app)
    let name = "\(finding.heading) [\(finding.fingerprint)]"
    guard !result.awaitsReview else {
      let message = "Needs review: \(location). \(Reviews.instructions(for: finding))"
      return TestCase(suite: suite, name: name, outcome: .error, message: message, errorType: "review")
    }
    return TestCase(
      suite: suite, name: name,
      outcome: result.fails ? .failure : .skipped,
      message: result.fails ? summary : "\(reasonForPassing). \(summary)",
      lines: lines.joined().filter { !$0.isEmpty })
  }

  private static func counts(_ cases: [TestCase]) -> Markup {
    func count(_ outcome: TestCase.Outcome) -> Int { cases.count { $0.outcome == outcome } }
    return """
      tests="\(cases.count)" failures="\(count(.failure))" errors="\(count(.error))" \
      skipped="\(count(.skipped))" time="0"
      """
  }

  private static func element(_ test: TestCase) -> Markup {
    let text: [Markup] = test.lines.map { "\($0)\n" }
    let body: Markup =
      switch test.outcome {
      case .passed: "<system-out>\(each: text)</system-out>"
      case .failure: "<failure type=\"leak\" message=\"\(test.message)\">\(each: text)</failure>"
      case .error: "<error type=\"\(test.errorType)\" message=\"\(test.message)\"/>"
      case .skipped: "<skipped message=\"\(test.message)\"/>"
      }
    return "    <testcase classname=\"\(test.suite)\" name=\"\(test.name)\" time=\"0\">\(body)</testcase>\n"
  }
}
