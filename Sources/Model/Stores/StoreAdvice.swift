/// How values get into one kind of store, and how to keep them out.
public struct StoreAdvice: Sendable {
  /// The OWASP and CWE ids for data in an app's own files.
  public static let localStorage: [String] = [
    "MASVS-STORAGE-1", "MASWE-0001", "MASTG-TEST-0302", "CWE-312", "CWE-922",
  ]

  /// Completes a finding's title: "Password in …".
  public let place: String
  /// What an iOS developer should change. It stands before the rule's own fix. An issue quotes only its first
  /// instruction, such as "Set urlCache = nil.", so that sentence should make sense alone.
  public let fix: String?
  /// What removes deleted data from this kind of store.
  public let remnantFix: String
  /// OWASP and CWE ids.
  public let references: [String]

  /// Creates advice.
  public init(
    place: String, fix: String? = nil, remnantFix: String? = nil, references: [String] = localStorage
  ) {
    self.place = place
    self.fix = fix
    self.remnantFix =
      remnantFix ?? "The value was deleted, but its bytes remain. Write the file anew, or delete it."
    self.references = references
  }

  package static let file: StoreAdvice = .init(place: "a file")

  /// Replaces a store's own advice for a file that ships with the app.
  package static let bundle: StoreAdvice = .init(
    place: "the app bundle",
    fix: "Everyone who downloads the app gets this file. Remove the value from the build.",
    references: ["MASVS-STORAGE-1", "MASWE-0004", "MASTG-TEST-0213", "MASTG-TEST-0214", "CWE-798"])

  /// For a value whose trail has this format, in any database.
  package static let fullText: (format: String, fix: String) = (
    "fts",
    "A full-text index keeps the words of deleted rows, through secure_delete and VACUUM. Keep the value out "
      + "of the full-text index, or after deleting run INSERT INTO t(t) VALUES('optimize') on its table, and then VACUUM."
  )
}
