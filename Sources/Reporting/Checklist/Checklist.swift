import ResidueModel

/// The result of each OWASP MASTG test to which an app's files are relevant. All output formats use this
/// checklist.
///
/// For example, a password in the preferences gives `MASTG-TEST-0302` the result `failed`, with the evidence
/// "1 finding; the worst is high. See Library/Preferences/com.example.bank.plist."
struct Checklist {
  struct Entry: Encodable {
    let id: String
    let title: String
    var result: TestOutcome
    var evidence: String
    /// True if the tester set the result in the configuration, and nil otherwise.
    var byTester: Bool?
  }

  /// The headings of ``rows``.
  static let columns: [String] = ["Test", "Title", "Result", "Evidence"]
  static let introduction: String =
    "These are the results that the files on disk give for the OWASP Mobile Application Security Testing Guide. "
    + "A test passes only if the stores that it covers were in the evidence and were read. A test that needs the app's code never passes."

  private static let mostPaths: Int = 3

  let entries: [Entry]

  /// Builds the checklist of a report. Pass the report's open `issues` if they are already computed.
  init(_ report: Report, issues: [ReportIssue]? = nil) {
    let findings = TestFindings(of: report, openIssues: issues ?? report.openIssues)
    let coverage = TestCoverage(of: report)
    let own = report.testerResults ?? [:]
    let known = zip(MASTGTest.all, findings.relevantFindings(for: MASTGTest.all.map(\.subject))).map {
      test, found in
      let (result, evidence) =
        Self.outcome(of: test, with: found)
        ?? Self.outcome(of: test, by: coverage)
      return Entry(id: test.id, title: test.title, result: result, evidence: evidence)
    }
    let added = Set(own.keys).subtracting(known.map(\.id)).map {
      Entry(id: $0, title: "Added by the tester", result: .notTested, evidence: "")
    }
    entries = (known + added).sorted { $0.id < $1.id }.map { entry in
      own[entry.id].map(entry.overridden) ?? entry
    }
  }

  /// One row for each test, matching ``columns``. The text includes paths from the evidence, so callers must
  /// escape it.
  var rows: [[String]] { entries.map { [$0.id, $0.title, $0.result.label, $0.evidence] } }

  /// Returns a MASTG test's result and the text that justifies it, or nil if it has no relevant findings.
  private static func outcome(of test: MASTGTest, with found: [TestFindings.RelevantFinding]) -> (
    TestOutcome, String
  )? {
    let proofs = found.filter { $0.reasonForReview == nil }
    // Findings that fail the test are listed before those that only need a review. Each group is sorted worst
    // first.
    let ranked = proofs + found.filter { $0.reasonForReview != nil }
    guard let worst = ranked.map(\.severity).max() else { return nil }
    let paths = ranked.map(\.path).uniqued()
    let more = paths.count > mostPaths ? " and \(counted(paths.count - mostPaths, "more file"))" : ""
    let facts =
      "\(counted(found.count, "finding")); the worst is \(worst.rawValue). "
      + "See \(paths.prefix(mostPaths).joined(separator: ", "))\(more)."
    if case .hints = test.decidability {
      return (.review, "\(facts) Only the app's code can decide this test.")
    }
    guard proofs.isEmpty else { return (.failed, facts) }
    return (.review, ([facts] + found.compactMap(\.reasonForReview).uniqued()).joined(separator: " "))
  }

  private static func outcome(of test: MASTGTest, by coverage: TestCoverage) -> (TestOutcome, String) {
    switch test.decidability {
    case .decides: coverage.outcome(for: test.subject)
    case .fails(let needs):
      (.notTested, "There is no relevant finding, but passing this test needs \(needs).")
    case .hints: (.notTested, "This test needs the app's code.")
    }
  }
}

extension Checklist.Entry {
  /// Returns the entry with the tester's result and note applied. The evidence from the files is kept, so
  /// that a reader can see where the two differ.
  fileprivate func overridden(by tester: TesterResult) -> Self {
    var entry = self
    let label = tester.result == nil ? "Tester's note" : "Tester's result"
    let note =
      tester.note.map { "\(label): \($0)\($0.last?.isPunctuation == true ? "" : ".")" } ?? "\(label)."
    entry.result = tester.result ?? result
    entry.byTester = tester.result == nil ? nil : true
    entry.evidence = evidence.isEmpty ? note : "\(note) From the files: \(evidence)"
    return entry
  }
}

extension TestOutcome {
  var label: String { self == .notTested ? "Not tested" : rawValue.withInitialCapital }
}
