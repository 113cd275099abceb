import ResidueFormats
import ResidueModel

/// Reads a database of Flutter's Isar store: first the live objects, then the older objects and other bytes
/// in its free space.
struct IsarCarver: Carver {
  private static let encodings: [String] = ["isar"]

  let descriptor: CarverDescriptor = .keyValue(
    claims: ["*.isar", "*.isar.compact"].map(Claim.content { head, _ in MDBXFile.hasSignature(head) }.at))

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    sink.detail = "Isar"
    let database = try MDBXFile(file.source)
    let tables = database.tables()
    var schema = IsarSchema()
    for table in tables where table.name == "_info" {
      try database.forEachEntry(below: table.root) { entry in
        try sink.recordingDamage { try schema.add(entry.value) }
      }
    }
    // The hashes of the objects seen so far. Free pages mostly hold copies of live objects, which are
    // skipped.
    var seen = HashSet()
    for (name, root) in tables where name != "_info" {
      guard let collection = schema.collections[name] else {
        // Index and link tables, whose names start with `_`, only repeat what the objects hold.
        guard name.hasPrefix("_") else {
          sink.record(
            damage: .because("an Isar collection was not read, because its schema is missing or unknown"))
          continue
        }
        // Walking the table marks its pages as in use, so that they are not taken for free space.
        database.forEachEntry(below: root) { _ in }
        continue
      }
      if !collection.isEmbedded { sink.list(.table, name.string) }
      try database.forEachEntry(below: root) { key, object in
        seen.insert(object.quickHash())
        do {
          try sink.emit(
            record(of: schema.members(of: object, in: collection), in: name, key: key, state: .live))
        } catch let damage as FormatError {
          sink.record(damage: damage)
          try sink.emit(record(unparsed: object, at: "damaged object", state: .live))
        }
      }
    }
    if let damage = database.damage { sink.record(damage: damage) }
    // In a damaged file, an unreachable page may well be in use, so its content counts as live.
    let state: DataState = sink.damage.isEmpty ? .remnant : .live
    try database.forEachLeftover { page, entry in
      if entry.key.count == 8, !seen.insert(entry.value.quickHash()) { return }
      if entry.key.count == 8, let (collection, members) = schema.identify(entry.value) {
        try sink.emit(record(of: members, in: collection.name, key: entry.key, state: state))
      } else if schema.collections[entry.key] == nil {
        try sink.emit(
          record(
            unparsed: Bytes(joining: [entry.key, "\0", entry.value]), at: "free page \(page)", state: state))
      }
    } bytes: { page, bytes in
      try sink.emit(record(unparsed: bytes, at: "free space of page \(page)", state: state))
    }
  }

  /// Returns an Isar object as a record. `key` is the object's id, stored with its sign bit flipped.
  private func record(of members: [Value.Member], in collection: Bytes, key: Bytes, state: DataState)
    -> Record
  {
    let id = ((try? key.littleEndian(Int64.self, at: 0, for: "id")) ?? .min) ^ .min
    var idField = Field("id", .integer(id), role: .part)
    // Only a small id is treated as a counter. A large one may be an account number, so it is searched.
    if (0..<10_000_000).contains(id) {
      idField.role = .value
      idField.isRowNumber = true
    }
    let name = collection.string
    return Record(
      identity: [name],
      location: [
        LocationStep(.table, name), LocationStep(.row, idField.isRowNumber ? "object \(id)" : "object"),
      ],
      fields: [idField] + members.map { Field($0.key.string, $0.value) }, state: state,
      encodings: Self.encodings)
  }

  private func record(unparsed bytes: Bytes, at location: String, state: DataState) -> Record {
    Record(
      identity: ["free space"], location: [.part(location)],
      fields: [Field("", .data(bytes), role: .unparsed)],
      state: state,
      encodings: Self.encodings, isCounted: false)
  }
}
