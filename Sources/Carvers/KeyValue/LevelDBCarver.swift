import ResidueFormats
import ResidueModel

/// Reads one log or table of a LevelDB database, such as Firestore's cache.
struct LevelDBCarver: Carver {
  let descriptor: CarverDescriptor = .keyValue(claims: [
    .path("*.ldb"), .path("0*.sst"), .content { head, _ in LevelDBFile.isLog(head) }.at("*.log"),
  ])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let contents = LevelDBFile(LevelDBFile.Kind(fileName: file.name) ?? .table, from: file.source)
    sink.detail = "LevelDB"
    if let damage = contents.damage { sink.record(damage: damage) }
    let latest = latestSequences(of: contents, in: file)
    for write in contents.writes {
      let state: DataState = write.value != nil && latest[write.key] == write.sequence ? .live : .remnant
      let value = write.value.map(Value.data) ?? .null
      if write.key.isTextKey {
        try sink.emit(key: write.key, value: value, state: state, format: "leveldb")
      } else {
        try sink.emit(record(binaryKey: write.key, value: value, state: state))
      }
    }
  }

  /// A later write to a key may lie in any other file of the database. One that cannot be read
  /// supersedes nothing here, and is a gap of its own.
  private func latestSequences(of contents: LevelDBFile, in file: Artifact) -> [Bytes: UInt64] {
    var latest = Dictionary(contents.writes.lazy.map { ($0.key, $0.sequence) }, uniquingKeysWith: max)
    guard let keys = contents.keyRange else { return latest }
    for name in file.neighbours.list(".") where name != file.name && name.utf8.first?.isDigit == true {
      guard let kind = LevelDBFile.Kind(fileName: name), let source = try? file.neighbours.open(name) else {
        continue
      }
      for write in LevelDBFile(kind, from: source, keys: keys).writes {
        if let known = latest[write.key], known < write.sequence { latest[write.key] = write.sequence }
      }
    }
    return latest
  }

  /// Firestore packs a table's name and a document's path into each key. The rest of the path holds
  /// generated ids, so only the first word identifies the place.
  private func record(binaryKey key: Bytes, value: Value, state: DataState) -> Record {
    let words = key.slice(upTo: 256).split { !(0x20..<0x7F).contains($0) }.filter { $0.count > 1 }
      .map { Bytes($0).string }
    return Record(
      identity: Array(words.prefix(1)), place: words.map(Step.key),
      fields: [Field("entry key", .data(key), role: .part), Field("entry value", value, role: .part)],
      state: state, trail: ["leveldb"])
  }
}
