import ResidueModel

/// Reads Keychains stored as documents: a backup's property list, and the exports of two tools, Cellebrite's
/// UFED and objection.
extension Keychain {
  mutating func read(plist: Value) throws(FormatError) {
    if let entries = plist["keychainEntries"]?.items {
      for entry in entries {
        do { try add(ufedEntry: entry, classKeys: plist["classKeyIdxToUnwrappedMetadataClassKey"]) } catch {
          note(error)
        }
      }
      return
    }
    guard KeychainItem.kinds.contains(where: { plist[$0.table]?.items != nil }) else {
      throw Self.unknownForm
    }
    form = .backup
    for (table, _) in KeychainItem.kinds {
      for entry in plist[table]?.items ?? [] {
        if entry["agrp"] == nil, entry["svce"] == nil, entry["acct"] == nil {
          add(encrypted: entry["v_Data"]?.bytes ?? Bytes(), in: table)
        } else {
          form = .export
          add(exported: KeychainItem(table: table, attributes: entry))
        }
      }
    }
  }

  mutating func read(objectionDump text: Bytes) throws(FormatError) {
    let dump = JSONDocument.parse(text.trimmed)
    guard let entries = dump.value.items,
      entries.first.map({ $0["entitlement_group"] != nil }) ?? dump.isComplete
    else { throw Self.unknownForm }
    if !dump.isComplete { note(.because("the export is cut off or damaged")) }
    for entry in entries where entry["entitlement_group"] != nil {
      var item = Self.item(ofObjection: entry)
      if item.secret == "(failed to decode)" {
        item.secret = nil
        note(.because("objection could not decode an item's secret"))
      }
      if item.secret == "(Key data not displayed)" { item.secret = Bytes() }
      add(exported: item)
    }
  }

  private mutating func add(exported item: consuming KeychainItem) {
    item.mayBeInSecureEnclave =
      item.kind == "key" && item.secret?.isEmpty != false && !item.isPublic && !item.syncs
      && !item.isInSecureEnclave
    add(item)
  }

  /// Decrypts an item of a UFED export. The export keeps each item encrypted, in version 7 of the Keychain's
  /// format, but includes the unwrapped keys.
  private mutating func add(ufedEntry entry: Value, classKeys: Value?) throws(FormatError) {
    // UFED exports an item that it could not decrypt as raw database bytes, with no keys.
    if entry["rawData"] != nil, entry["metadata"] == nil {
      unreadableItemCount += 1
      return
    }
    let classKey = entry["classKeyIdx"].flatMap { classKeys?[$0.asKey]?.bytes }
    let metadata = entry["metadata"]
    let data = entry["data"]
    let key = try KeychainCipher.decrypt(archive: metadata?["wrappedKey"]?.bytes, key: classKey)
    var members = try KeychainCipher.attributes(
      in: KeychainCipher.decrypt(archive: metadata?["ciphertext"]?.bytes, key: key))
    if let secretKey = data?["unwrappedKey"]?.bytes, !secretKey.isEmpty {
      members += try KeychainCipher.attributes(
        in: KeychainCipher.decrypt(archive: data?["ciphertext"]?.bytes, key: secretKey))
    }
    add(exported: KeychainItem(table: entry["table"]?.bytes ?? Bytes(), attributes: .map(members)))
  }

  private static func item(ofObjection entry: Value) -> KeychainItem {
    let tables: [Bytes: Bytes] = [
      "kSecClassGenericPassword": "genp", "kSecClassInternetPassword": "inet", "kSecClassKey": "keys",
      "kSecClassCertificate": "cert",
    ]
    let keys: KeyValuePairs<Bytes, Bytes> = [
      "agrp": "entitlement_group", "svce": "service", "srvr": "server", "acct": "account", "v_Data": "data",
    ]
    var item = KeychainItem(
      table: entry["item_class"]?.bytes.flatMap { tables[$0] } ?? Bytes(),
      attributes: .map(keys.map { Value.Member($0, entry[$1] ?? .null) }))
    // Prefer `dataHex`, because `data` is only objection's attempt to decode the secret as text.
    if let exact = entry["dataHex"]?.bytes.flatMap(Hex.decode), !exact.isEmpty { item.secret = exact }
    item.accessibility = KeychainItem.Accessibility.allCases.first {
      $0.name == entry["accessible_attribute"]?.string
    }
    let flags: KeyValuePairs<Bytes, String> = [
      "ApplicationPassword": "application password", "Biometry": "biometry", "TouchID": "biometry",
      "DevicePasscode": "passcode", "UserPresence": "user presence",
    ]
    item.accessControl = flags.filter { entry["access_control"]?.bytes?.find($0.key) != nil }.map(\.value)
    return item
  }
}
