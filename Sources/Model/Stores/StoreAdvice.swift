/// The advice that a report gives for findings in one kind of store.
public struct StoreAdvice: Sendable {
  /// The OWASP and CWE ids for data in an app's own files.
  public static let localStorage: [String] = [
    "MASVS-STORAGE-1", "MASWE-0001", "MASTG-TEST-0302", "CWE-312", "CWE-922",
  ]

  /// The phrase that completes a finding's title, such as "the HTTP cache" in "Password in the HTTP cache".
  public let place: String
  /// The change that the app's developer should make, printed before the rule's own fix. The report's list of
  /// issues quotes only the first instruction, such as "Set urlCache = nil.", so it should make sense alone.
  public let fix: String?
  /// Instructions for removing deleted data from this kind of store.
  public let remnantFix: String
  /// The OWASP and CWE ids for findings in this kind of store.
  public let references: [String]

  /// Creates advice. If `remnantFix` is nil, the advice for deleted data is to rewrite or delete the file.
  public init(
    place: String, fix: String? = nil, remnantFix: String? = nil, references: [String] = localStorage
  ) {
    self.place = place
    self.fix = fix
    self.remnantFix =
      remnantFix
      ?? "The value was deleted, but its bytes remain. Write the file again from scratch, or delete it."
    self.references = references
  }

  package static let file: StoreAdvice = .init(place: "a file")

  /// The advice for a file that ships in the app's bundle. It replaces the store's own advice.
  package static let bundle: StoreAdvice = .init(
    place: "the app bundle",
    fix: "Everyone who downloads the app gets this file. Remove the value from the build.",
    references: ["MASVS-STORAGE-1", "MASWE-0004", "MASTG-TEST-0213", "MASTG-TEST-0214", "CWE-798"])

  /// The advice for a value in a full-text index of any database. It applies if ``Occurrence/trail`` contains
  /// `format`.
  package static let fullText: (format: String, fix: String) = (
    "fts",
    "A full-text index keeps the words of deleted rows, even with secure_delete and after VACUUM. Keep the value out "
      + "of the full-text index, or after deleting run INSERT INTO t(t) VALUES('optimize') on its table, and then VACUUM."
  )
}
