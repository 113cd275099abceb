import ResidueModel

/// Looks up the findings that an accepted entry may match, so that no entry is compared with all of them.
struct FindingIndex {
  let findings: [Finding]
  private var byFingerprint: [String: [Int]] = [:]
  private var byPath: [String: [Int]] = [:]
  private var byFormerReason: [String: [Int]] = [:]

  init(_ findings: [Finding]) {
    self.findings = findings
    for (position, finding) in findings.enumerated() {
      for fingerprint in [finding.fingerprint] + (finding.formerNames ?? []).map(\.fingerprint) {
        byFingerprint[fingerprint, default: []].append(position)
      }
      byPath[finding.occurrences[0].path, default: []].append(position)
      if let accepted = finding.accepted, accepted.byFormerName == true {
        byFormerReason[accepted.reason, default: []].append(position)
      }
    }
  }

  func positions(withFingerprint fingerprint: String) -> [Int] { byFingerprint[fingerprint] ?? [] }

  func positions(atPath path: String) -> [Int] { byPath[path] ?? [] }

  /// A stored report has no former names, so only the reason leads to these.
  func positions(acceptedByFormerNameFor reason: String) -> [Int] { byFormerReason[reason] ?? [] }
}
