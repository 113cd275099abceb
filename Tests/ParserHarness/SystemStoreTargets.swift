import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let systemStores: [ParserTarget] = [
    // Cookies, lexicons, window state and logs are claimed by their first bytes, whatever the name.
    ParserTarget("system-stores") { input in
      let end = input.find(separator) ?? input.count
      let file = input.slice(upTo: end).detached
      let companion = input.slice(from: end + separator.count)
      let name = file.hasPrefix(WindowState.magic) ? "data.data" : "store.dat"
      try Carving(name, among: [name: file, "windows.plist": companion]).requireRecords()
    },
    ParserTarget("preferences", path: "Library/Preferences/app.plist"),
    ParserTarget("web-cache", path: "NetworkCache/Version 16/Records/A/Resource/B"),
    ParserTarget("cache-api", path: "CacheStorage/Version 16/Records/A/B/C"),
    ParserTarget("full-text", path: "index.sqlite"),
    ParserTarget("keychain") { _ = try Keychain(MemorySource($0)) },
    ParserTarget("keychain-attributes") { _ = try DER.value(of: $0) },
    // The key is that of the fixtures.
    ParserTarget("sqlcipher") { input in
      guard let plain = try SQLCipher(MemorySource(input))?.decrypted(key: Bytes(0..<32)) else {
        throw FormatError.because("no whole pages")
      }
      try SQLiteDatabase(plain).recover(rows: { _ in }, fragments: { _ in })
    },
    ParserTarget("biome", path: "Biome/streams/public/Notification/local/1"),
    ParserTarget("keyboard-stream", path: "Biome/streams/restricted/Keyboard.TokenFrequency/local/1"),
    ParserTarget("knowledge", path: "knowledgeC.db"),
    ParserTarget(
      "unified-log", path: "Persist/1.tracev3", companions: ["11/" + String(repeating: "1", count: 30)]),
    ParserTarget("log-messages") { input in
      let strings = try? LogStrings(input)
      for message in LogMessage.all(inFirehose: input) { _ = strings?.text(of: message) }
    },
    ParserTarget("application-state") { _ = try ApplicationState.apps(in: SQLiteDatabase(MemorySource($0))) },
    ParserTarget("file-attributes") {
      try FileAttributes.forEach(inCellebriteMetadata: MemorySource($0)) { _, _, _ in }
    },
  ]
}
