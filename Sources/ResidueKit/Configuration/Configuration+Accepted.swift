extension Configuration {
  /// Accepts each finding whose occurrences are all covered by `accepted` entries, and adds a note for each
  /// entry that is stale, expired or too broad.
  ///
  /// With `replacing`, the report's earlier acceptances are removed first.
  func accept(in report: inout Report, replacing: Bool = false) {
    guard replacing || !accepted.isEmpty else { return }
    // Index the findings before clearing their acceptances, since an entry may match a finding by the reason
    // that it was accepted for.
    let index = FindingIndex(report.findings)
    let today = Timestamp.today
    for position in report.findings.indices where replacing { report.findings[position].accepted = nil }
    let threshold = report.options.failOn ?? failOn.flatMap(\.self) ?? .medium
    var notes: [String] = []
    var grants: [Int: [(entry: AcceptedFinding, acceptance: Acceptance)]] = [:]
    for entry in accepted where entry.appliesAfterLogout || !report.isOfLogout {
      let matches = entry.matches(in: index)
      let name = "The accepted finding at \(entry.origin)"
      if matches.isEmpty {
        if entry.appliesAfterLogout == report.isOfLogout {
          notes.append("\(name) is stale: nothing in this scan matches it.")
        }
      } else if let expires = entry.acceptance.expires, expires < today {
        notes.append("\(name) expired on \(expires), so it no longer applies.")
      } else {
        var refused: Set<String> = []
        for (position, acceptance) in matches {
          if entry.isTooBroad(for: index.findings[position], failingAt: threshold) {
            refused.insert(index.findings[position].canary ?? "")
          } else {
            grants[position, default: []].append((entry, acceptance))
          }
        }
        notes += refused.sorted().map {
          "\(name) names no canary, so it does not cover “\($0)”, which is a password or would also fail the run under another rule. To accept it, give its label as \"canary\"."
        }
        // Release 1.2 suggested entries with "…" as the reason. Those must still load, so they only get a
        // note.
        if entry.acceptance.reason.allSatisfy({ $0 == "…" || $0 == "." }) {
          notes.append("\(name) gives no reason. Write why the team accepts it.")
        }
      }
    }
    for (position, grants) in grants { Self.apply(grants, to: &report.findings[position]) }
    Self.addNotes(notes, in: &report)
    Self.removeDerivedFindings(from: &report)
  }

  /// Accepts the finding if the entries cover all its occurrences, alone or together. Otherwise marks only
  /// the covered occurrences as accepted.
  private static func apply(
    _ grants: [(entry: AcceptedFinding, acceptance: Acceptance)], to finding: inout Finding
  ) {
    if let whole = grants.last(where: { finding.occurrences.allSatisfy($0.entry.covers) }) {
      finding.accepted = whole.acceptance
    } else if let uncovered = finding.occurrences.firstIndex(where: { occurrence in
      !grants.contains { $0.entry.covers(occurrence) }
    }) {
      for (index, occurrence) in finding.occurrences.enumerated()
      where grants.contains(where: { $0.entry.covers(occurrence) }) {
        finding.occurrences[index].accepted = true
      }
      // Move an unaccepted occurrence to the front, since the report shows the first one.
      finding.occurrences.insert(finding.occurrences.remove(at: uncovered), at: 0)
    } else {
      let parts = grants.map(\.acceptance)
      finding.accepted = Acceptance(
        reason: parts.map(\.reason).uniqued().joined(separator: "; "),
        expires: parts.compactMap(\.expires).min())
      if parts.allSatisfy({ $0.falseAlarm == true }) { finding.accepted?.falseAlarm = true }
    }
  }

  /// Removes derived findings, such as a copied secret, once all the findings that they build on are
  /// accepted.
  private static func removeDerivedFindings(from report: inout Report) {
    var settled = Set(report.findings.filter { $0.accepted != nil }.map(\.fingerprint))
    // The order matters: a shared file can build on a copied secret, which builds on a token.
    for rule in [RuleID.copiedSecret, .sharedFile] where !settled.isEmpty {
      let derived = report.findings.filter {
        $0.ruleID == rule && $0.accepted == nil && $0.buildsOn?.allSatisfy(settled.contains) == true
      }
      settled.formUnion(derived.map(\.fingerprint))
      report.findings.removeAll {
        $0.ruleID == rule && $0.accepted == nil && settled.contains($0.fingerprint)
      }
    }
  }
}
