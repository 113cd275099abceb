import ResidueModel

/// The state of each issue of an earlier report, for `diff --retest`.
///
/// If the preferences held a token and a PIN, and now hold only the token, their issue is `partly-fixed`.
struct Retest: Sendable {
  /// The states, in the order in which the summary counts them.
  enum State: String, Sendable, Encodable, CaseIterable {
    case open
    case partlyFixed = "partly-fixed"
    case unverified, fixed

    var words: String { self == .partlyFixed ? "partly fixed" : rawValue }
    var isStillThere: Bool { self == .open || self == .partlyFixed }
  }

  struct Issue: Sendable {
    let old: ReportIssue
    /// The issue's number in the earlier HTML report. Nil if that report had accepted all its findings.
    let number: Int?
    /// The findings that decide the issue's state: open ones first, then unverified, then fixed.
    let findings: [FindingRetester.RetestedFinding]

    var state: State {
      let states = Set(findings.map(\.state))
      if states.contains(.open) { return states.contains(.fixed) ? .partlyFixed : .open }
      return states.contains(.unverified) ? .unverified : .fixed
    }

    /// The number and title, as in "2. The HTTP cache keeps a password".
    var heading: String { number.map { "\($0). \(old.title)" } ?? old.title }

    /// The state as shown to the user, such as "open", or "open, accepted" for an accepted risk.
    var stateInWords: String { state.words + (old.isAccepted && state != .fixed ? ", accepted" : "") }

    /// Returns up to `limit` findings to show as proof. One of each state comes first, so that a partly fixed
    /// issue shows both what is left and what is gone.
    func proofs(upTo limit: Int) -> [FindingRetester.RetestedFinding] {
      Array(findings.leadingWithOneOfEach(by: \.state).prefix(limit))
    }
  }

  /// The earlier report's issues, in the order of their numbers.
  let issues: [Issue]
  /// The issues that fail the run: open or partly fixed, at or above the threshold, and not accepted.
  let failing: [Issue]
  /// The ``Finding/key`` of each finding in the new report that keeps a failing issue open.
  let failingFindings: Set<[String?]>

  init(_ retester: FindingRetester, of old: Report, numberedAs first: Report, options: SearchDescription) {
    let all = old.findings.compactMap(retester.retest)
    let byKey = Dictionary(all.map { ($0.before.key, $0) }) { first, _ in first }
    var numbers: [[String?]: Int] = [:]
    for (index, issue) in first.openIssues.enumerated() {
      for finding in issue.findings { numbers[finding.key] = index + 1 }
    }
    issues = ReportIssue.all(of: all.map(\.before), in: old).map { issue in
      // A finding at `info`, such as an identifier, or an accepted finding does not keep a leak's issue open.
      let deciding = issue.findings.filter {
        $0.severity >= min(issue.severity, .low) && ($0.accepted != nil) == issue.isAccepted
      }.compactMap { byKey[$0.key] }
      return Issue(
        old: issue, number: issue.findings.compactMap { numbers[$0.key] }.min(),
        findings: State.allCases.flatMap { state in deciding.filter { $0.state == state } })
    }.sorted { $0.number ?? .max < $1.number ?? .max }
    failing = issues.filter { $0.state.isStillThere && options.fails($0.old.findings[0]) }
    failingFindings = Set(failing.flatMap(\.findings).compactMap { $0.after?.key })
  }

  /// The number of issues in each state, as in `1 open · 0 partly fixed · 0 unverified · 3 fixed`.
  var tally: String {
    State.allCases.map { state in "\(grouped(issues.count { $0.state == state })) \(state.words)" }
      .joined(separator: " · ")
  }
}

extension FindingRetester.RetestedFinding {
  /// The retest's result for this finding in sentences, followed by any acceptance and tester's note.
  var remark: String {
    let note = after?.noteRemark ?? before.noteRemark
    let remarks = [state == .open ? "It is still there." : nil, reason, before.accepted?.summary, note]
    return remarks.compactMap(\.self).joined(separator: " ")
  }
}
