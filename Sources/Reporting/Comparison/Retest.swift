import ResidueModel

/// Says of each issue in an earlier report whether it is closed.
///
/// If the preferences held a token and a PIN, and now hold only the token, their issue is `partly-fixed`.
struct Retest: Sendable {
  /// In the order in which they are counted.
  enum State: String, Sendable, Encodable, CaseIterable {
    case open
    case partlyFixed = "partly-fixed"
    case unverified, fixed

    var words: String { self == .partlyFixed ? "partly fixed" : rawValue }
    var isStillThere: Bool { self == .open || self == .partlyFixed }
  }

  struct Issue: Sendable {
    let old: ReportIssue
    /// Its number in the earlier report's page. Nil if that report had accepted all of it.
    let number: Int?
    /// The findings that decide its state: what is still there, then what is unverified, then what is fixed.
    let fates: [Fates.Fate]

    var state: State {
      let states = Set(fates.map(\.state))
      if states.contains(.open) { return states.contains(.fixed) ? .partlyFixed : .open }
      return states.contains(.unverified) ? .unverified : .fixed
    }

    /// "2. The HTTP cache keeps a password"
    var heading: String { number.map { "\($0). \(old.title)" } ?? old.title }

    /// "open", or "open, accepted" for a risk that the team takes.
    var stateInWords: String { state.words + (old.isAccepted && state != .fixed ? ", accepted" : "") }

    /// The first findings with their proof. A partly fixed issue shows both what is left and what is gone.
    func proofs(upTo limit: Int) -> [Fates.Fate] {
      let byState = fates.groups(by: \.state)
      return Array((byState.map { $0[0] } + byState.flatMap { $0.dropFirst() }).prefix(limit))
    }
  }

  /// In the order of their numbers.
  let issues: [Issue]
  /// Those that are open or partly fixed, at or above the threshold, and not accepted.
  let failing: [Issue]
  /// The new report's findings that keep those open, by app and fingerprint.
  let failingFindings: Set<[String?]>

  init(_ fates: Fates, of old: Report, numberedAs first: Report, options: SearchDescription) {
    let all = old.findings.compactMap(fates.fate)
    let byKey = Dictionary(all.map { ($0.before.key, $0) }) { first, _ in first }
    var numbers: [[String?]: Int] = [:]
    for (index, issue) in first.openIssues.enumerated() {
      for finding in issue.findings { numbers[finding.key] = index + 1 }
    }
    issues = ReportIssue.all(of: all.map(\.before), in: old).map { issue in
      // Neither an identifier nor an accepted finding keeps the issue of a leak open.
      let deciding = issue.findings.filter {
        $0.severity >= min(issue.severity, .low) && ($0.accepted != nil) == issue.isAccepted
      }.compactMap { byKey[$0.key] }
      return Issue(
        old: issue, number: issue.findings.compactMap { numbers[$0.key] }.min(),
        fates: State.allCases.flatMap { state in deciding.filter { $0.state == state } })
    }.sorted { $0.number ?? .max < $1.number ?? .max }
    failing = issues.filter { $0.state.isStillThere && options.fails($0.old.findings[0]) }
    failingFindings = Set(failing.flatMap(\.fates).compactMap { $0.after?.key })
  }

  /// `1 open · 0 partly fixed · 0 unverified · 3 fixed`
  var tally: String {
    State.allCases.map { state in "\(grouped(issues.count { $0.state == state })) \(state.words)" }
      .joined(separator: " · ")
  }
}

extension Fates.Fate {
  /// What the retest saw, in a sentence or two.
  var remark: String {
    let note = (after?.note ?? before.note).map { "Tester's note: \($0)" }
    let remarks = [state == .open ? "It is still there." : nil, reason, before.accepted?.summary, note]
    return remarks.compactMap(\.self).joined(separator: " ")
  }
}
