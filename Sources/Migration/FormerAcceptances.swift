import ResidueModel

/// Keeps an accepted entry working that names a finding by the rule or fingerprint of an earlier release.
extension Migration {
  /// The finding's own fingerprint, and all the others that an entry may give for it.
  package static func fingerprints(of finding: Finding) -> [String] {
    [finding.fingerprint] + (finding.formerNames ?? []).map(\.fingerprint)
  }

  /// The reason of the entry that matched by a former name. In a stored report, nothing else leads to that entry.
  package static func reasonOfEntry(for finding: Finding) -> String? {
    finding.accepted?.byFormerName == true ? finding.accepted?.reason : nil
  }

  /// What an entry grants a finding whose own name it does not give. `isNamed` tests a rule and a fingerprint.
  package static func acceptance(
    _ acceptance: Acceptance, of finding: Finding, if isNamed: (RuleID, String) -> Bool
  ) -> Acceptance? {
    var former = acceptance
    former.byFormerName = true
    // A stored report has no former names, and only shows that its scan matched this entry by one.
    let matches =
      finding.formerNames?.contains { isNamed($0.rule, $0.fingerprint) } ?? (finding.accepted == former)
    return matches ? former : nil
  }
}
