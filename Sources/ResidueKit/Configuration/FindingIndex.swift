import ResidueModel

/// Looks up the findings that an accepted entry may match, so that no entry is compared with all of them.
struct FindingIndex {
  private static let shortestFingerprint: Int = 8

  let findings: [Finding]
  private var byFingerprint: [Substring: [Int]] = [:]
  private var byPath: [String: [Int]] = [:]
  private var byFormerReason: [String: [Int]] = [:]

  init(_ findings: [Finding]) {
    self.findings = findings
    for (position, finding) in findings.enumerated() {
      for fingerprint in [finding.fingerprint] + (finding.formerNames ?? []).map(\.fingerprint) {
        byFingerprint[fingerprint.prefix(Self.shortestFingerprint), default: []].append(position)
      }
      byPath[finding.occurrences[0].path, default: []].append(position)
      if let accepted = finding.accepted, accepted.byFormerName == true {
        byFormerReason[accepted.reason, default: []].append(position)
      }
    }
  }

  func positions(withFingerprint fingerprint: String) -> [Int] {
    byFingerprint[fingerprint.prefix(Self.shortestFingerprint)] ?? []
  }

  func positions(atPath path: String) -> [Int] { byPath[path] ?? [] }

  /// A stored report has no former names, so only the reason leads to these.
  func positions(acceptedByFormerNameFor reason: String) -> [Int] { byFormerReason[reason] ?? [] }
}
