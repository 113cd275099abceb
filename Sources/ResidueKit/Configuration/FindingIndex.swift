import ResidueMigration
import ResidueModel

/// Looks up the findings that an accepted entry may match, so that no entry is compared with all of them.
struct FindingIndex {
  private static let shortestFingerprint: Int = 8

  let findings: [Finding]
  private var byFingerprint: [Substring: [Int]] = [:]
  private var byPath: [String: [Int]] = [:]
  private var byReason: [String: [Int]] = [:]

  init(_ findings: [Finding]) {
    self.findings = findings
    for (position, finding) in findings.enumerated() {
      for fingerprint in Migration.fingerprints(of: finding) {
        byFingerprint[fingerprint.prefix(Self.shortestFingerprint), default: []].append(position)
      }
      byPath[finding.occurrences[0].path, default: []].append(position)
      if let reason = Migration.reasonOfEntry(for: finding) { byReason[reason, default: []].append(position) }
    }
  }

  func positions(withFingerprint fingerprint: String) -> [Int] {
    byFingerprint[fingerprint.prefix(Self.shortestFingerprint)] ?? []
  }

  func positions(atPath path: String) -> [Int] { byPath[path] ?? [] }

  /// Those that only the reason of their entry leads to.
  func positions(acceptedFor reason: String) -> [Int] { byReason[reason] ?? [] }
}
