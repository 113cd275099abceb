import ResidueModel

/// How values get into one kind of store, and how to keep them out.
package struct PlaceAdvice: Sendable {
  /// Completes a title: "Password in …".
  package let name: String
  package let fix: String?
  package let references: [String]
  /// What removes deleted data from this kind of store.
  package let remnantFix: String

  private static let storage: [String] = [
    "MASVS-STORAGE-1", "MASWE-0001", "MASTG-TEST-0302", "CWE-312", "CWE-922",
  ]
  private static let cache: [String] = storage + ["MASVS-STORAGE-2"]
  private static let sqliteRemnants: String =
    "Deleting a row leaves its bytes behind. Set PRAGMA secure_delete = ON, and after deleting run "
    + "PRAGMA wal_checkpoint(TRUNCATE) and VACUUM; avoid journal_mode = PERSIST. With Core Data, pass these in "
    + "NSSQLitePragmasOption, or destroy the store and its files on logout."
  private static let webRemnants: String =
    "Removing an item leaves its bytes behind. On logout call WKWebsiteDataStore.removeData(ofTypes:"
    + "modifiedSince:) for all types."

  private init(_ name: String, fix: String? = nil, references: [String] = storage, remnants: String? = nil) {
    self.name = name
    self.fix = fix
    self.references = references
    remnantFix = remnants ?? "The value was deleted, but its bytes remain. Write the file anew, or delete it."
  }

  package static func of(carver: String) -> PlaceAdvice { byCarver[carver] ?? PlaceAdvice("a file") }

  /// Each once, from the most general to the most specific.
  package static func ordered(_ references: [String]) -> [String] {
    func rank(_ id: String) -> Int { ["MASVS", "MASWE", "MASTG"].firstIndex(where: id.hasPrefix) ?? 3 }
    return Set(references).sorted { (rank($0), $0) < (rank($1), $1) }
  }

  package static let bundle: PlaceAdvice = PlaceAdvice(
    "the app bundle", fix: "Everyone who downloads the app gets this file. Remove the value from the build.",
    references: ["MASVS-STORAGE-1", "MASWE-0004", "MASTG-TEST-0213", "MASTG-TEST-0214", "CWE-798"])

  package static let backupReferences: [String] = [
    "MASVS-STORAGE-2", "MASWE-0006", "MASTG-TEST-0215", "MASTG-TEST-0298", "CWE-212",
  ]

  private static let byCarver: [String: PlaceAdvice] = [
    "url-cache": PlaceAdvice(
      "the HTTP cache",
      fix: "URLSession writes requests and responses to Cache.db by default. Use "
        + "URLSessionConfiguration.ephemeral or set urlCache = nil, and have the server send "
        + "Cache-Control: no-store.",
      references: cache,
      remnants: "removeAllCachedResponses() leaves evicted requests on disk. Stop caching them, and delete "
        + "Cache.db, its -wal and fsCachedData once in an update."),
    "preferences": PlaceAdvice(
      "preferences",
      fix: "UserDefaults is a plain file that goes into backups. Remove the key with removeObject(forKey:) "
        + "when you move the value."),
    "pasteboard": PlaceAdvice(
      "the pasteboard",
      fix:
        "Disable Copy on the field, or write with UIPasteboard.setItems(_:options:) using .localOnly and a "
        + "short .expirationDate.",
      references: ["MASVS-PLATFORM-1", "MASWE-0030", "MASTG-TEST-0276", "CWE-200", "CWE-668"]),
    "keyboard": PlaceAdvice(
      "the keyboard cache",
      fix: "The keyboard learned what was typed. Set isSecureTextEntry = true (SecureField), or "
        + "autocorrectionType = .no and spellCheckingType = .no.",
      references: [
        "MASVS-PLATFORM-3", "MASWE-0036", "MASTG-TEST-0313", "MASTG-TEST-0314", "CWE-200", "CWE-359",
      ]),
    "snapshot": PlaceAdvice(
      "a snapshot",
      fix: "iOS photographs the app as it leaves the screen. Cover the window in sceneWillResignActive(_:), "
        + "or whenever scenePhase is not .active.",
      references: ["MASVS-PLATFORM-3", "MASWE-0038", "MASTG-TEST-0290", "CWE-200", "CWE-359"]),
    "saved-state": PlaceAdvice(
      "saved state",
      fix:
        "State restoration is written to disk as it is. Leave the value out of encodeRestorableState(with:), "
        + "NSUserActivity.userInfo and @SceneStorage; store an id and fetch it again."),
    "web-storage": PlaceAdvice(
      "web storage",
      fix: "Give the web view WKWebsiteDataStore.nonPersistent(), or keep the value out of localStorage and "
        + "IndexedDB.",
      references: cache, remnants: webRemnants),
    "web-cache": PlaceAdvice(
      "the web view's cache",
      fix: "Give the web view WKWebsiteDataStore.nonPersistent(), or have the server send "
        + "Cache-Control: no-store.",
      references: cache, remnants: webRemnants),
    "cookies": PlaceAdvice(
      "the cookie store",
      fix: "A cookie with Expires or Max-Age is written to disk. Drop those attributes, or use an ephemeral "
        + "session or a non-persistent WKWebsiteDataStore.",
      references: cache),
    "realm": PlaceAdvice(
      "a Realm",
      fix: "Set Realm.Configuration.encryptionKey to 64 random bytes kept in the Keychain.",
      remnants: "Realm keeps old versions until it is compacted. Compact with shouldCompactOnLaunch or "
        + "writeCopy(configuration:), or call Realm.deleteFiles(for:) on logout."),
    "sqlite": PlaceAdvice(
      "a database",
      fix: "If the database must hold it, encrypt the value or the database with a key from the Keychain.",
      remnants: sqliteRemnants),
    "key-value": PlaceAdvice(
      "a key-value store",
      fix: "This store is a plain file. Use the framework's Keychain package (expo-secure-store, "
        + "flutter_secure_storage), or the store's encryption with a key from the Keychain.",
      remnants: "The store appends, so old values stay until compaction. Compact it after removing the key "
        + "(Hive compact(), MMKV trim() or clearAll()), or delete its files."),
    "log": PlaceAdvice(
      "a log",
      fix: "NSLog, print and file loggers write what they are given. Remove the statement, or use os.Logger "
        + "with privacy: .private.",
      references: ["MASVS-STORAGE-2", "MASWE-0005", "MASTG-TEST-0296", "MASTG-TEST-0297", "CWE-532"]),
    "plist": PlaceAdvice("a property list"),
  ]
}
