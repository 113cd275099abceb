import ResidueModel

/// The items of a Keychain, read from its SQLite database, a backup's property list or a tester's export.
/// Format: https://github.com/apple-oss-distributions/Security
package struct Keychain {
  package enum Form: String, Sendable { case database, backup, export }

  /// The names that iOS and forensic tools give to Keychain files.
  package static let fileNames: [String] = [
    "keychain-2.db", "keychain-2-debug.db", "keychain-backup.plist", "backup_keychain_v2.plist",
  ]

  package internal(set) var form: Form = .export
  package private(set) var items: [KeychainItem] = []
  /// The number of items of which nothing could be read, not even the access group. They are not in
  /// ``items``.
  package internal(set) var unreadableItemCount: Int = 0
  package private(set) var problems: ReadErrors = .init()

  var cipher: KeychainCipher

  /// Reads a Keychain in any supported form. Damaged items are skipped, and recorded in ``problems``.
  ///
  /// - Throws: If the file is not a Keychain at all.
  package init(
    _ source: any ByteSource, log: (any ByteSource)? = nil, logIndex: Bytes? = nil,
    classKeys: Keybag.ClassKeys? = nil
  ) throws(FormatError) {
    cipher = KeychainCipher(classKeys: classKeys)
    let head = try source.read(at: 0, upTo: Claim.headSize)
    if SQLiteDatabase.hasHeader(head) {
      let database = try SQLiteDatabase(source, wal: log)
      try read(database)
      note(database.damage ?? database.damageToLog(givenIndex: logIndex))
    } else if PropertyList.isPropertyList(head) {
      let (plist, damage) = PropertyList.salvage(try source.readAll())
      note(damage)
      try read(plist: plist)
    } else {
      try read(objectionDump: UserTextFile.utf8(source.readAll()))
    }
  }

  static let unknownForm: FormatError = .because(
    "not a Keychain database, a Keychain property list or objection's JSON")

  mutating func note(_ damage: FormatError?) { if let damage { problems.add(damage) } }

  mutating func add(_ item: KeychainItem) { if !item.isTombstone { items.append(item) } }

  /// Adds an item from its ciphertext. `columns` are the attributes stored unencrypted beside it, which are
  /// all that is known of the item if it cannot be decrypted.
  mutating func add(encrypted data: Bytes, in table: Bytes, columns: [Value.Member] = []) {
    var sealed = KeychainItem(table: table, attributes: .map(columns))
    guard !sealed.isTombstone else { return }
    do {
      switch try cipher.decryptItem(data) {
      case .attributes(let members):
        return add(KeychainItem(table: table, attributes: .map(members + columns)))
      case .sealed(let accessibility): sealed.accessibility = sealed.accessibility ?? accessibility
      }
    } catch {
      note(error)
    }
    if columns.isEmpty { unreadableItemCount += 1 } else { add(sealed) }
  }

  private mutating func read(_ database: SQLiteDatabase) throws(FormatError) {
    guard database.table(named: "genp") != nil else { throw database.damage ?? Self.unknownForm }
    form = .database
    for row in rows(of: "metadatakeys", in: database) {
      let keyClass = row["keyclass"].flatMap { $0.int ?? $0.string.flatMap { Int($0) } }
      if let keyClass { cipher.metadataKeys[keyClass & 31] = row["data"]?.bytes }
    }
    for (table, _) in KeychainItem.kinds {
      for row in rows(of: table.string, in: database) {
        // Only these columns are stored as plain values. The others, such as the service and account, are
        // hashed.
        let columns = (["agrp", "pdmn", "sync", "tomb", "tkid"] as [Bytes]).map {
          Value.Member($0, row[$0.string] ?? .null)
        }
        add(encrypted: row["data"]?.bytes ?? Bytes(), in: table, columns: columns)
      }
    }
  }

  private mutating func rows(of name: String, in database: SQLiteDatabase) -> [SQLiteRow] {
    guard let cursor = database.table(named: name).map(database.rows) else { return [] }
    defer { note(cursor.damage) }
    return Array(AnyIterator(cursor.next))
  }
}
