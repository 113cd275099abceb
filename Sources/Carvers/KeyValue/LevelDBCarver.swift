import ResidueFormats
import ResidueModel

/// Reads one log or table file of a LevelDB database.
///
/// Entries of Firestore and Firebase's Realtime Database are rebuilt into rows of tables. Any other entry is
/// emitted as a key and its value.
///
/// `MANIFEST`, which lists the files in use, is not read. A value in a file that is no longer in use
/// therefore counts as live, unless some file has a later write to its key.
struct LevelDBCarver: Carver {
  let descriptor: CarverDescriptor = .keyValue(claims: [
    .path("*.ldb"), .path("0*.sst"), .content { head, _ in LevelDBFile.isLog(head) }.at("*.log"),
  ])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let contents = LevelDBFile(LevelDBFile.Kind(fileName: file.name) ?? .table, from: file.source)
    sink.detail = "LevelDB"
    if let damage = contents.damage { sink.record(damage: damage) }
    let latest = latestSequences(of: contents, in: file)
    var firestore = FirestoreCarving(into: sink)
    var realtime = RealtimeCarving(into: sink)
    for write in contents.writes {
      let state: DataState = write.value != nil && latest[write.key] == write.sequence ? .live : .remnant
      if try firestore.handle(write, state: state) || realtime.handle(write, state: state) { continue }
      let value = write.value.map(Value.data) ?? .null
      if write.key.isPrintableUTF8 {
        try sink.emit(key: write.key, value: value, state: state, format: "leveldb")
      } else {
        try sink.emit(record(binaryKey: write.key, value: value, state: state))
      }
    }
    try firestore.finish()
    try realtime.finish {
      // The tree is cached, so that it is built once for all the files of the database.
      file.neighbours.cache.value(file.path.dropLast(file.name.count) + "realtime tree") {
        realtimeTree(around: file)
      }
    }
  }

  /// Builds the Realtime Database's tree from all the LevelDB files in the folder of `file`.
  private func realtimeTree(around file: Artifact) -> RealtimeNode {
    let root = RealtimeNode()
    var room = Limits.values
    forEachFile(around: file, includingItself: true) { kind, source in
      guard room > 0 else { return }
      for write in LevelDBFile(kind, from: source).writes {
        for leaf in RealtimeLeaf(cached: write).map({ [$0] }) ?? RealtimeLeaf.leaves(ofPending: write) ?? [] {
          root.add(leaf, sequence: write.sequence)
          room -= 1
        }
      }
    }
    return root
  }

  /// Visits the LevelDB logs and tables in the folder of `file`. A file that cannot be opened is skipped
  /// here, and is reported as a gap when it is carved itself.
  private func forEachFile(
    around file: Artifact, includingItself: Bool, _ visit: (LevelDBFile.Kind, any ByteSource) -> Void
  ) {
    for name in file.neighbours.list(".")
    where (includingItself || name != file.name) && name.utf8.first?.isDigit == true {
      guard let kind = LevelDBFile.Kind(fileName: name), let source = try? file.neighbours.open(name) else {
        continue
      }
      visit(kind, source)
    }
  }

  /// Returns the highest sequence number for each key in `contents`. The database's other files are checked
  /// too, because any of them may hold a later write.
  private func latestSequences(of contents: LevelDBFile, in file: Artifact) -> [Bytes: UInt64] {
    var latest = Dictionary(contents.writes.lazy.map { ($0.key, $0.sequence) }, uniquingKeysWith: max)
    guard let keys = contents.keyRange else { return latest }
    forEachFile(around: file, includingItself: false) { kind, source in
      for write in LevelDBFile(kind, from: source, keys: keys).writes {
        if let known = latest[write.key], known < write.sequence { latest[write.key] = write.sequence }
      }
    }
    return latest
  }

  /// Returns a record for an entry whose key is binary, such as `\x01users\x00mara`. The first printable word
  /// is usually a table's name, and enters the fingerprint. Later words may be ids or a user's text, and do
  /// not.
  private func record(binaryKey key: Bytes, value: Value, state: DataState) -> Record {
    let words = key.slice(upTo: 256).split { !(0x20..<0x7F).contains($0) }.filter { $0.count > 1 }
      .map { Bytes($0).string }
    return Record(
      identity: Array(words.prefix(1)),
      location: words.prefix(1).map(LocationStep.key) + words.dropFirst().map { LocationStep(.label, $0) },
      fields: [Field("entry key", .data(key), role: .part), Field("entry value", value, role: .part)],
      state: state, encodings: ["leveldb"])
  }
}
