import ResidueModel

/// Keeps a configuration's accepted entries working when they name a finding by the rule or fingerprint of an
/// earlier release.
extension Migration {
  /// Returns the finding's current fingerprint, followed by those that earlier releases gave it.
  package static func fingerprints(of finding: Finding) -> [String] {
    [finding.fingerprint] + (finding.formerNames ?? []).map(\.fingerprint)
  }

  /// Returns the reason in the accepted entry that matched `finding` by an earlier rule or fingerprint, or
  /// nil if none did. A stored report omits those, so only the reason links the finding to its entry.
  package static func reasonOfEntry(for finding: Finding) -> String? {
    finding.accepted?.byFormerName == true ? finding.accepted?.reason : nil
  }

  /// Returns `acceptance` with `byFormerName` set if its entry names a rule or fingerprint that an earlier
  /// release gave `finding`, or else nil. `isNamed` tests whether the entry selects a rule and fingerprint.
  package static func acceptance(
    _ acceptance: Acceptance, of finding: Finding, if isNamed: (RuleID, String) -> Bool
  ) -> Acceptance? {
    var former = acceptance
    former.byFormerName = true
    // A stored report has no former names, so check whether it already records this very acceptance.
    let matches =
      finding.formerNames?.contains { isNamed($0.rule, $0.fingerprint) } ?? (finding.accepted == former)
    return matches ? former : nil
  }
}
