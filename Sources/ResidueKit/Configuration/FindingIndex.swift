import ResidueMigration
import ResidueModel

/// An index of a report's findings, so that an accepted entry or a mark need not be compared with every one.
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
      for path in Set(finding.occurrences.map(\.path)) { byPath[path, default: []].append(position) }
      if let reason = Migration.reasonOfEntry(for: finding) { byReason[reason, default: []].append(position) }
    }
  }

  func positions(withFingerprint fingerprint: String) -> [Int] {
    byFingerprint[fingerprint.prefix(Self.shortestFingerprint)] ?? []
  }

  func positions(atPath path: String) -> [Int] { byPath[path] ?? [] }

  /// Returns the findings of a stored report that were accepted for `reason`, by an entry that gives an old
  /// release's fingerprint or rule id. The report does not store those, so only the reason identifies the
  /// entry.
  func positions(acceptedFor reason: String) -> [Int] { byReason[reason] ?? [] }
}
