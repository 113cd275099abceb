import ResidueModel

package enum BuiltInCarvers {
  /// Every built-in carver, in order of priority. A file goes to the first carver that claims it, so the
  /// carvers with the broadest claims come last.
  package static let all: [any Carver] = [
    KeychainCarver(),
    NotificationCarver(),
    TransferCarver(),
    KnowledgeCarver(),
    KeyboardStoreCarver(),
    SnapshotCarver(),
    URLCacheCarver(),
    WebStorageCarver(),
    SQLiteCarver(),
    RealmCarver(),
    LevelDBCarver(),
    IsarCarver(),
    HiveCarver(),
    AsyncStorageCarver(),
    MMKVCarver(),
    PasteboardCarver(),
    CookieCarver(),
    KeyboardCarver(),
    PreferencesCarver(),
    SavedStateCarver(),
    WebCacheCarver(),
    KeyboardStreamCarver(),
    BiomeCarver(),
    CrashReportCarver(),
    UnifiedLogCarver(),
    SystemLogCarver(),
    MarsLogCarver(),
    TextLogCarver(),
    PropertyListCarver(),
    PictureCarver(),
    DocumentCarver(),
  ]
}
