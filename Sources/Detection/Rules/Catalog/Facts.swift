import ResidueModel

extension Rule {
  package static let canary: Rule = .init(
    "canary", "Canary", .high,
    Advice(
      why: "A value typed into the app during the test is on disk, where anyone with the files can read it.",
      fix: "Keep the value in memory, or in the Keychain if it must persist between launches."), .canary)

  private static let randomKeyFix: String =
    "Make a random key on the device, as SymmetricKey(size: .bits256) does, keep it only in the Keychain, and encrypt "
    + "the data again."

  static let facts: [Rule] = [
    Rule(
      "realm.unencrypted", "Unencrypted Realm", .medium,
      Advice(
        why: "Everything in this database, deleted objects included, is readable by anyone who has the file.",
        fix: "Set Realm.Configuration.encryptionKey to 64 random bytes kept in the Keychain."), .fact),
    Rule(
      "realm.key-exposed", "Realm key left on disk", .critical,
      .realmKey(
        why: "The key is stored in the app's own files, and this scan used it to decrypt the database."),
      .fact),
    Rule(
      "realm.key-weak", "Guessable Realm key", .high,
      .realmKey(why: "The key is easy to guess: this scan guessed it and decrypted the database."), .fact),
    Rule(
      .exposedKey, "Encryption key left on disk", .critical, traits: .namesItsFile,
      .storeKey(
        why: "The key is stored in the app's own files or bundle, and this scan used it to decrypt the data.",
        fix: randomKeyFix), .fact),
    Rule(
      .weakKey, "Guessable encryption key", .high, traits: .namesItsFile,
      .storeKey(
        why:
          "The key is trivial, or comes from a library's example code: this scan guessed it and decrypted the data.",
        fix: randomKeyFix
      ), .fact),
    Rule(
      "preferences.security-switch", "Security switch in preferences", .low,
      Advice(
        why: "Anyone who can edit this file, or restore an edited backup, can switch the protection off.",
        fix:
          "Tie access to a Keychain item guarded by SecAccessControl instead of a flag, and build "
          + "pinning and jailbreak checks into the code, with no switch.",
        references: ["CWE-807"]), .fact),
    Rule(
      "preferences.iv-beside-ciphertext", "Ciphertext with its IV and salt in preferences", .low,
      Advice(
        why:
          "An IV and a salt are not secret, but they leave only the key to protect the data. If the key is built "
          + "into the app or derived from a short PIN, it can be recovered offline.",
        fix: "Keep the data in the Keychain, or encrypt it with a random key from the Keychain.",
        references: ["MASVS-CRYPTO-2"]), .fact),
    Rule(
      "snapshot.unobscured", "Screen not hidden in the app switcher", .low,
      Advice(
        why:
          "iOS saved a screenshot of the app's content for the app switcher. Whatever the screen shows ends up on disk.",
        fix: "Cover the window in sceneWillResignActive(_:), or whenever scenePhase is not .active."),
      .fact),
    Rule(
      "file.unprotected", "Sensitive file without data protection", .medium,
      Advice(
        why: "The file has findings and is in protection class None, so the passcode does not protect it.",
        fix:
          "Write the file with .completeFileProtection, or set the Data Protection entitlement for the whole app.",
        references: ["CWE-311"]), .fact),
    Rule(
      .sharedFile, "Sensitive file in shared Documents", .medium, traits: .buildsOnOthers,
      Advice(
        why:
          "The app shares its Documents folder, so the Files app and any paired computer can copy this file.",
        fix: "Move the file to Library/Application Support, or remove UIFileSharingEnabled and "
          + "UISupportsDocumentBrowser from Info.plist.",
        references: ["MASTG-TEST-0303"]), .fact
    ),
    Rule(
      .exposedDatabaseKey, "Database key left on disk", .critical,
      .storeKey(
        why:
          "The SQLCipher key is stored in the app's own files, and this scan used it to decrypt the database.",
        fix:
          "Generate 32 bytes with SecRandomCopyBytes, keep them only in the Keychain, and change to the new "
          + "key with PRAGMA rekey."), .fact
    ),
    Rule(
      .keptData, "Data kept after logout", .low,
      Advice(
        why:
          "This data is not in a fresh install, and logging out left it unchanged. If it belongs to the user, the next person "
          + "to use the device can read it.",
        fix: "Delete this data at sign-out.", references: ["CWE-459"]), .fact),
  ]
}
