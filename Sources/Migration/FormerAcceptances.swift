import ResidueModel

/// Keeps a configuration's accepted entries working when they name a finding by the rule or fingerprint of an
/// earlier release.
extension Migration {
  /// Returns the finding's current fingerprint, followed by those that earlier releases gave it.
  package static func fingerprints(of finding: Finding) -> [String] {
    [finding.fingerprint] + (finding.formerNames ?? []).map(\.fingerprint)
  }

  /// Returns the reason of the entry that accepted `finding` by a former name, or nil if none did. A stored
  /// report has no former names, so the reason is its only link to that entry.
  package static func reasonOfEntry(for finding: Finding) -> String? {
    finding.accepted?.byFormerName == true ? finding.accepted?.reason : nil
  }

  /// Returns `acceptance`, marked as matched by a former name, if its entry names `finding` as an earlier
  /// release did. `isNamed` tests whether the entry selects a rule and fingerprint.
  package static func acceptance(
    _ acceptance: Acceptance, of finding: Finding, if isNamed: (RuleID, String) -> Bool
  ) -> Acceptance? {
    var former = acceptance
    former.byFormerName = true
    // A stored report has no former names, so rely on its record that this entry matched by one.
    let matches =
      finding.formerNames?.contains { isNamed($0.rule, $0.fingerprint) } ?? (finding.accepted == former)
    return matches ? former : nil
  }
}
