import ResidueModel

/// The result of each MASTG test that files bear on, with its evidence. Every format's checklist is made from this.
///
/// A container with a password in its preferences has the entry `MASTG-TEST-0302`, `failed`, "1 finding; the worst is
/// high. See Library/Preferences/com.example.bank.plist."
struct Checklist {
  struct Entry: Encodable {
    let id: String
    let title: String
    var result: TestOutcome
    var evidence: String
    /// True if the result is the tester's own.
    var byTester: Bool?
  }

  /// The headings of ``rows``.
  static let columns: [String] = ["Test", "Title", "Result", "Evidence"]
  static let introduction: String =
    "What the files on disk show for the tests of the OWASP Mobile Application Security Testing Guide. "
    + "A test passes only if its stores were in the evidence and were read, and never if it needs the app's code."

  private static let mostPaths: Int = 3

  let entries: [Entry]

  /// `issues` are the report's open ones, for a caller that has them already.
  init(_ report: Report, issues: [ReportIssue]? = nil) {
    let findings = TestFindings(of: report, openIssues: issues ?? report.openIssues)
    let coverage = TestCoverage(of: report)
    let own = report.testerResults ?? [:]
    let known = zip(MASTGTest.all, findings.bearings(on: MASTGTest.all.map(\.subject))).map { test, found in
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

  /// One row of plain text for each test, under ``columns``. It holds paths from the evidence, so it must be escaped.
  var rows: [[String]] { entries.map { [$0.id, $0.title, $0.result.label, $0.evidence] } }

  /// Nil if no finding bears on the test.
  private static func outcome(of test: MASTGTest, with found: [TestFindings.Bearing]) -> (
    TestOutcome, String
  )? {
    let proofs = found.filter { $0.doubt == nil }
    // What fails the test is named first, and after it the worst.
    let ranked = proofs + found.filter { $0.doubt != nil }
    guard let worst = ranked.map(\.severity).max() else { return nil }
    let paths = ranked.map(\.path).uniqued()
    let more = paths.count > mostPaths ? " and \(counted(paths.count - mostPaths, "more file"))" : ""
    let facts =
      "\(counted(found.count, "finding")); the worst is \(worst.rawValue). "
      + "See \(paths.prefix(mostPaths).joined(separator: ", "))\(more)."
    if case .hints = test.reach { return (.review, "\(facts) Only the app's code can decide this test.") }
    guard proofs.isEmpty else { return (.failed, facts) }
    return (.review, ([facts] + found.compactMap(\.doubt).uniqued()).joined(separator: " "))
  }

  private static func outcome(of test: MASTGTest, by coverage: TestCoverage) -> (TestOutcome, String) {
    switch test.reach {
    case .decides: coverage.outcome(for: test.subject)
    case .fails(let needs): (.notTested, "No finding bears on it, and passing it needs \(needs).")
    case .hints: (.notTested, "It needs the app's code.")
    }
  }
}

extension Checklist.Entry {
  /// What the files show stays beside the tester's words, so that a reader sees where the two differ.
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
