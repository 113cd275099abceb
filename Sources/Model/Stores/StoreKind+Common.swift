/// The kinds of store that code outside the carvers refers to. Other kinds are declared beside their carvers.
extension StoreKind {
  /// The kinds that ``init(id:)`` recognises by their id.
  static let common: [StoreKind] = [
    .urlCache, .preferences, .pasteboard, .keyboard, .snapshot, .savedState, .webStorage, .webCache, .cookies,
    .realm, .sqlite, .keyValue, .log, .propertyList, .file,
  ]

  /// The kind for files that no carver claims.
  package static let file: StoreKind = .init(id: "file", title: "Other files", advice: .file)

  package static let urlCache: StoreKind = .init(
    id: "url-cache", title: "HTTP cache", home: .caches, traits: .isOnePerApp,
    advice: StoreAdvice(
      place: "the HTTP cache",
      fix: "URLSession writes requests and responses to Cache.db by default. Use "
        + "URLSessionConfiguration.ephemeral or set urlCache = nil, and have the server send "
        + "Cache-Control: no-store.",
      remnantFix: "removeAllCachedResponses() leaves evicted requests on disk. Delete Cache.db, its -wal and "
        + "fsCachedData once in an update, and stop caching those requests.", references: cacheReferences))

  package static let preferences: StoreKind = .init(
    id: "preferences", title: "Preferences", home: .library, traits: [.isOnePerApp, .isOneFile],
    advice: StoreAdvice(
      place: "preferences",
      fix: "UserDefaults is a plain file that goes into backups. Move the value out of UserDefaults, and "
        + "delete its key with removeObject(forKey:)."))

  package static let pasteboard: StoreKind = .init(
    id: "pasteboard", title: "Pasteboard", home: .device,
    advice: StoreAdvice(
      place: "the pasteboard",
      fix:
        "Disable Copy on the field, or write with UIPasteboard.setItems(_:options:) using .localOnly and a "
        + "short .expirationDate.",
      references: ["MASVS-PLATFORM-1", "MASWE-0030", "MASTG-TEST-0276", "CWE-200", "CWE-668"]))

  package static let keyboard: StoreKind = .init(
    id: "keyboard", title: "Keyboard", home: .device,
    advice: StoreAdvice(
      place: "the keyboard cache",
      fix:
        "The keyboard stored what was typed for autocorrection. Set the field's isSecureTextEntry = true (SecureField), or "
        + "autocorrectionType = .no and spellCheckingType = .no.",
      references: [
        "MASVS-PLATFORM-3", "MASWE-0036", "MASTG-TEST-0313", "MASTG-TEST-0314", "CWE-200", "CWE-359",
      ]))

  package static let snapshot: StoreKind = .init(
    id: "snapshot", title: "Snapshots", home: .caches, traits: .isOnePerApp,
    advice: StoreAdvice(
      place: "a snapshot",
      fix:
        "iOS takes a screenshot when the app moves to the background. Cover the window in sceneWillResignActive(_:), "
        + "or whenever scenePhase is not .active.",
      references: ["MASVS-PLATFORM-3", "MASWE-0038", "MASTG-TEST-0290", "CWE-200", "CWE-359"]))

  package static let savedState: StoreKind = .init(
    id: "saved-state", title: "Saved state", home: .caches, traits: .isOnePerApp,
    advice: StoreAdvice(
      place: "saved state",
      fix:
        "State restoration data is written to disk as a plain file. Leave the value out of encodeRestorableState(with:), "
        + "NSUserActivity.userInfo and @SceneStorage; store an id and fetch it again."))

  package static let webStorage: StoreKind = .init(
    id: "web-storage", title: "Web storage", home: .library, traits: .isOnePerApp,
    foldersNotBackedUp: ["WebKit"],
    advice: StoreAdvice(
      place: "web storage",
      fix: "Give the web view WKWebsiteDataStore.nonPersistent(), or keep the value out of localStorage and "
        + "IndexedDB.",
      remnantFix: webRemnants, references: cacheReferences))

  package static let webCache: StoreKind = .init(
    id: "web-cache", title: "Web cache", home: .caches, traits: .isOnePerApp,
    advice: StoreAdvice(
      place: "the web view's cache",
      fix: "Give the web view WKWebsiteDataStore.nonPersistent(), or have the server send "
        + "Cache-Control: no-store.",
      remnantFix: webRemnants, references: cacheReferences))

  package static let cookies: StoreKind = .init(
    id: "cookies", title: "Cookies", home: .library, traits: .isOneFile,
    advice: StoreAdvice(
      place: "the cookie store",
      fix:
        "A cookie with Expires or Max-Age is written to disk. Drop Expires and Max-Age from the cookie, or use "
        + "an ephemeral session or a non-persistent WKWebsiteDataStore.",
      references: cacheReferences))

  package static let realm: StoreKind = .init(
    id: "realm", title: "Realm", home: .anywhere, traits: .isOneFile,
    advice: StoreAdvice(
      place: "a Realm",
      fix: "Set Realm.Configuration.encryptionKey to 64 random bytes kept in the Keychain.",
      remnantFix:
        "Realm keeps old versions until it is compacted. Compact the Realm with shouldCompactOnLaunch or "
        + "writeCopy(configuration:), or call Realm.deleteFiles(for:) on logout."))

  package static let sqlite: StoreKind = .init(
    id: "sqlite", title: "SQLite", home: .anywhere, traits: .isOneFile,
    advice: StoreAdvice(
      place: "a database",
      fix: "Encrypt the database, or the values that it must hold, with a key from the Keychain.",
      remnantFix: sqliteRemnants))

  package static let keyValue: StoreKind = .init(
    id: "key-value", title: "Key-value", home: .anywhere, foldersNotBackedUp: ["RCTAsyncLocalStorage"],
    advice: StoreAdvice(
      place: "a key-value store",
      fix: "This store is a plain file. Use the framework's Keychain package (expo-secure-store, "
        + "flutter_secure_storage), or the store's encryption with a key from the Keychain.",
      remnantFix:
        "The store only appends to its file, so old values remain until it is compacted. Compact the store after removing the key "
        + "(Hive compact(), MMKV trim() or clearAll()), or delete its files."))

  package static let log: StoreKind = .init(
    id: "log", title: "Logs", home: .anywhere,
    advice: StoreAdvice(
      place: "a log",
      fix:
        "NSLog, print and file loggers write what they are given. Remove the log statement, or use os.Logger "
        + "with privacy: .private. On a Simulator or under a debugger, even private values are written.",
      references: ["MASVS-STORAGE-2", "MASWE-0005", "MASTG-TEST-0296", "MASTG-TEST-0297", "CWE-532"]))

  package static let propertyList: StoreKind = .init(
    id: "plist", title: "Property lists", home: .anywhere,
    advice: StoreAdvice(place: "a property list"))

  package static let keychain: StoreKind = .init(
    id: "keychain", title: "Keychain", home: .device, advice: StoreAdvice(place: "the Keychain"))

  package static let picture: StoreKind = .init(
    id: "picture", title: "Pictures",
    advice: StoreAdvice(
      place: "a picture or video",
      fix: "Keep photos of documents and codes in memory, or delete them once they are sent: pickers and "
        + "cameras leave copies in tmp. Turn off the image loader's disk cache for these photos."))

  package static let document: StoreKind = .init(
    id: "document", title: "Documents",
    advice: StoreAdvice(
      place: "a document",
      fix:
        "Show a downloaded document from memory (PDFDocument(data:)). If it must be a file, as for Quick Look "
        + "or sharing, write it to tmp with .completeFileProtection and delete it when the view closes."))

  private static let cacheReferences: [String] = StoreAdvice.localStorage + ["MASVS-STORAGE-2"]
  private static let sqliteRemnants: String =
    "Deleting a row leaves its bytes behind. Set PRAGMA secure_delete = ON, and after deleting run "
    + "PRAGMA wal_checkpoint(TRUNCATE) and VACUUM; avoid journal_mode = PERSIST. With Core Data, pass these in "
    + "NSSQLitePragmasOption, or destroy the store and its files on logout."
  private static let webRemnants: String =
    "Removing an item leaves its bytes behind. On logout call WKWebsiteDataStore.removeData(ofTypes:"
    + "modifiedSince:) for all types."
}
