import ResidueModel

/// Recognises data that iOS, a database or an SDK stores for its own needs, such as `AppleLanguages` or a
/// launch counter.
///
/// Such data may appear only after the first launch and outlast every logout, but says nothing about the
/// user. It is never reported as `logout.kept`, although the other rules still search it.
enum Housekeeping {
  private static let systemFolders: [String] = [
    "Library/SplashBoard/", "Library/Caches/Snapshots/", "Library/Saved Application State/", "StoreKit/",
    "SystemData/", "Library/Keyboard/",
  ]
  private static let fileNames: Set<Substring> = [
    ".com.apple.mobile_container_manager.metadata.plist", ".DS_Store", ".GlobalPreferences.plist",
    "iTunesMetadata.plist", "AppDataInfo.plist", "httpstorages.sqlite", "HSTS.plist",
  ]
  /// The bookkeeping files that LevelDB keeps beside its data.
  private static let levelDBFiles: Set<Substring> = ["CURRENT", "LOCK", "LOG", "LOG.old"]
  private static let fileBeginnings: [String] = ["._", "MANIFEST-0"]
  private static let fileEndings: [String] = ["-wal", "-shm", ".lock", ".crc"]
  private static let webStores: [StoreKind] = [.webStorage, .webCache, .cookies]
  private static let tables: Set<String> = [
    "Z_METADATA", "Z_MODELCACHE", "Z_PRIMARYKEY", "ACHANGE", "ATRANSACTION", "ATRANSACTIONSTRING",
    "grdb_migrations", "schema_migrations", "android_metadata", "room_master_table", "IDBDatabaseInfo",
    "ObjectStoreInfo", "IndexInfo", "KeyGenerators",
  ]
  /// Prefixes of the keys that Apple's frameworks add to an app's preferences, as in `AppleLanguages`.
  private static let frameworks: [String] = [
    "Apple", "NS", "UI", "WebKit", "WebDatabase", "AK", "PK", "CK", "SK",
  ]
  private static let installWords: Set<String> = [
    "install", "installation", "installations", "instance", "device", "anonymous", "anon", "vendor", "idfv",
  ]
  private static let userWords: Set<String> = ["user", "account", "customer", "member"]
  private static let flags: Set<Bytes> = ["true", "false", "yes", "no", "null"]
  /// The longest text that can be a flag, a time or an id.
  private static let longestValue: Int = 128

  /// Returns whether the whole file at `path` belongs to iOS or is a database's companion file.
  static func includes(file path: String, carver: String?, app: String?) -> Bool {
    let steps = path.split(separator: "/")
    guard let name = steps.last, !fileNames.contains(name), !fileBeginnings.contains(where: name.hasPrefix),
      !fileEndings.contains(where: name.hasSuffix), !systemFolders.contains(where: path.hasPrefix)
    else { return true }
    // In Documents, `my-journal` and `LOG` may be the user's files. There, such a file is housekeeping only
    // if its name has a dot, as in `app.sqlite-journal`, or if it belongs to an SDK.
    let isCompanion = levelDBFiles.contains(name) || name.hasSuffix("-journal")
    if isCompanion, steps[0] != "Documents" || name.contains(".") || SDK.owning(path) != nil { return true }
    guard steps[0] == "Library" || steps[0] == "tmp" else { return false }
    // Of a web view's files, only those that hold what pages stored, such as web storage, are the app's data.
    if steps.prefix(4).contains("WebKit") {
      return StoreKind.isSecondCopyOfWebBody(path)
        || !webStores.contains { $0.id == carver } && !name.hasSuffix(".blob")
    }
    // Folders named `com.apple.…` belong to iOS, unless they are named after the app itself or the path is
    // that of a background download.
    return !steps.contains("Downloads")
      && steps.contains { $0.hasPrefix("com.apple.") && app.map($0.hasPrefix) != true }
  }

  static func isOfSDK(file path: String) -> Bool {
    SDK.owning(path) != nil || path.hasPrefix("Library/Preferences/com.firebase.")
  }

  /// Returns whether a row is database metadata, or part of a full-text index that repeats another table.
  static func includes(table row: Record) -> Bool {
    guard let table = row.identity.last else { return false }
    let columns = row.fields.lazy.map(\.name)
    return tables.contains(table) || table.hasSuffix("_docsize") || table.hasSuffix("_segdir")
      || table.hasSuffix("_stat") && columns.elementsEqual(["id", "value"])
      || table.hasSuffix("_segments") && columns.elementsEqual(["blockid", "block"])
      || row.encodings.contains(StoreAdvice.fullText.format) && !table.hasSuffix("_content")
  }

  /// Returns whether a column is Core Data's entity number or change counter.
  static func includes(column: String) -> Bool { column == "Z_ENT" || column == "Z_OPT" }

  static func includes(preference key: String) -> Bool {
    key.hasPrefix("com.apple.")
      || frameworks.contains { key.hasPrefix($0) && key.dropFirst($0.count).first?.isUppercase == true }
  }

  /// Returns whether the single value of a key or a file is a flag, a counter, a recent time, a version or an
  /// installation id.
  ///
  /// `launches: 12` and `deviceId: "5F0C…"` are housekeeping, but `balance: 72.5` and `accountId: "5F0C…"`
  /// are not.
  static func includes(_ value: Value, named name: String, isOfSDK: Bool) -> Bool {
    switch value {
    case .integer(let number): return includes(number: Double(number))
    case .real(let number): return includes(number: number)
    case .date(let seconds): return isRecentTime(seconds)
    case .text(let text), .data(let text):
      guard text.count <= longestValue else { return false }
      guard !text.isEmpty, !flags.contains(text.lowered) else { return true }
      let words = Set(Lexicon.split(name).map { $0.lowercased() })
      if words.contains("version") || isTimestamp(text) { return true }
      // Text that starts with `+` or `00` is a phone number and not a counter.
      if text.allSatisfy({ $0.isDigit || $0.is(".") || $0.is("-") }), !text.hasPrefix("00"),
        let number = Double(text.string),
        includes(number: number)
      {
        return true
      }
      let isID = text.count >= 8 && !LocationTemplate.of(text.string).contains(where: \.isLetter)
      return isID && words.isDisjoint(with: userWords) && (isOfSDK || !words.isDisjoint(with: installWords))
    default: return false
    }
  }

  private static func includes(number: Double) -> Bool {
    let secondsBefore2001 = Double(Timestamp.startOf2001)
    return abs(number) <= 1 || abs(number) < 10_000 && number == number.rounded()
      || [number, number - secondsBefore2001, number / 1000 - secondsBefore2001].contains(where: isRecentTime)
  }

  /// Returns whether a time in seconds since 2001 is between 2020 and 2045. An earlier date may be a
  /// birthday.
  private static func isRecentTime(_ seconds: Double) -> Bool { (6e8..<1.4e9).contains(seconds) }

  /// Returns whether `text` is a timestamp such as `2026-05-08T17:19:55Z`.
  private static func isTimestamp(_ text: Bytes) -> Bool {
    text.count >= 16 && text.hasPrefix("20") && text[4].is("-") && text[13].is(":")
      && text.allSatisfy { $0.isDigit || "-:.+ TZ".utf8.contains($0) }
  }
}
