import ResidueFormats
import ResidueModel

extension CarverDescriptor {
  /// Returns the descriptor for a key-value store's carver. All these carvers appear under one name in
  /// reports.
  static func keyValue(claims: [Claim], companions: [Companion] = []) -> CarverDescriptor {
    CarverDescriptor(
      kind: .keyValue,
      summary: "MMKV, Hive, Isar, AsyncStorage, LevelDB and Firebase databases, including old values",
      claims: claims, companions: companions)
  }
}

extension RecordSink {
  /// Emits one key and its value. They are wrapped in a map so that the key is searched as well as the value.
  func emit(key: Bytes, value: Value, state: DataState, format: String) throws {
    if state == .live { list(.key, key.string) }
    try emit(
      Record(
        fields: [Field("", .map([Value.Member(key, value)]))], state: state,
        encodings: [format]))
  }

  /// Emits an append-only log. The last write to each key is live, unless it removes the key. All other
  /// writes are deleted data.
  func emitLog(_ log: KeyValueLog, format: String) throws {
    if log.isEncrypted { markEncrypted() }
    if let damage = log.damage { record(damage: damage) }
    let latest = Dictionary(log.writes.lazy.map(\.key).enumerated().map { ($1, $0) }) { $1 }
    for (index, write) in log.writes.enumerated() {
      let isLive = write.value != nil && latest[write.key] == index
      try emit(key: write.key, value: write.value ?? .null, state: isLive ? .live : .remnant, format: format)
    }
  }
}
