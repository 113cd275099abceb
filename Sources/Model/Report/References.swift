/// Helpers for the OWASP and CWE ids that findings cite.
package enum References {
  /// The ids for data that is included in a backup.
  package static let backup: [String] = [
    "MASVS-STORAGE-2", "MASWE-0006", "MASTG-TEST-0215", "MASTG-TEST-0298", "CWE-212",
  ]

  /// Returns the ids without duplicates, in the order MASVS, MASWE, MASTG and then the rest.
  package static func ordered(_ references: [String]) -> [String] {
    func rank(_ id: String) -> Int { ["MASVS", "MASWE", "MASTG"].firstIndex(where: id.hasPrefix) ?? 3 }
    return Set(references).sorted { (rank($0), $0) < (rank($1), $1) }
  }
}
