/// OWASP and CWE ids.
package enum References {
  package static let backup: [String] = [
    "MASVS-STORAGE-2", "MASWE-0006", "MASTG-TEST-0215", "MASTG-TEST-0298", "CWE-212",
  ]

  /// Each once, from the most general to the most specific.
  package static func ordered(_ references: [String]) -> [String] {
    func rank(_ id: String) -> Int { ["MASVS", "MASWE", "MASTG"].firstIndex(where: id.hasPrefix) ?? 3 }
    return Set(references).sorted { (rank($0), $0) < (rank($1), $1) }
  }
}
