import ResidueModel

/// The findings that a person has to review, and the wording that all formats use to ask for the review.
struct Reviews {
  /// The length of a fingerprint prefix that is enough for `residue show` and for an accepted entry.
  private static let shortFingerprint: Int = 12

  /// The findings to review, worst first, and then those with the most values.
  let findings: [Finding]

  init(_ report: Report) { self.init(among: report.findings) }

  /// Collects only the new and grown findings, since a finding in the baseline counts as already reviewed.
  init(_ diff: ReportDiff) { self.init(among: diff.changes.filter(\.status.isWorse).map(\.finding)) }

  init(among candidates: [Finding]) {
    findings = candidates.filter(\.needsReview).sorted(byKey: { FindingRank($0, values: $0.distinctValues) })
  }

  /// Returns what a finding may be, as in "43 texts that may be messages".
  static func subject(of finding: Finding) -> String {
    [finding].guessPhrase?.withInitialCapital ?? finding.heading
  }

  /// Returns why the scan suspects the finding, which is the detail of its first occurrence.
  static func reason(for finding: Finding) -> String? { finding.occurrences.first?.detail }

  /// Returns the command that shows a finding's values. `PATH` is a placeholder, because a report does not
  /// record where its evidence is.
  static func command(for finding: Finding) -> String {
    // Only `residue logout` produces `logout.kept` findings, so `residue show` could not find them.
    finding.ruleID == .keptData
      ? "residue extract PATH --out FOLDER"
      : "residue show PATH \(finding.fingerprint.prefix(shortFingerprint)) --reveal"
  }

  static let introduction: String =
    "The scan cannot tell whether these are private, so a person has to look at each."

  /// Tells the reviewer what to do with a finding. It ends in a colon because the JSON from ``entry(for:)``
  /// is printed next.
  static let advice: String =
    "If it is private, fix the app. If it is harmless, add it to “accepted” in residue.json, and write the reason:"

  /// Returns the entry for `accepted` that dismisses a finding as a false alarm.
  static func entry(for finding: Finding) -> String {
    let fingerprint = JSONReport.encode(String(finding.fingerprint.prefix(shortFingerprint)))
    return #"{ "fingerprint": \#(fingerprint), \#(finding.logoutMember)"falseAlarm": true, "reason": "" }"#
  }

  /// Returns the command, advice and accepted entry in one text, for formats that show each finding
  /// separately.
  static func instructions(for finding: Finding) -> String {
    "Look at it with `\(command(for: finding))`. \(advice) \(entry(for: finding))"
  }
}
