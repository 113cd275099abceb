import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let databases: [ParserTarget] = [
    ParserTarget("sqlite", path: "a.sqlite", companions: ["a.sqlite-wal", "a.sqlite-journal"]),
    ParserTarget("url-cache", path: "Cache.db", companions: ["Cache.db-wal", "fsCachedData/A"]),
    ParserTarget("webkit-values") { input in
      _ = SerializedScriptValue.salvage(input)
      _ = try? IndexedDBKey.parse(input)
      _ = try? WebOrigin.parse(file: input)
    },
  ]
}
