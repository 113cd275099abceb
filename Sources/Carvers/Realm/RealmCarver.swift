import ResidueFormats
import ResidueModel

/// Reads the objects and deleted data of an unencrypted Realm database. An encrypted Realm is only marked as
/// encrypted here, and is opened later if the key search finds its key.
struct RealmCarver: Carver {
  private static let classPrefix: String = "class_"

  let descriptor: CarverDescriptor = .init(
    kind: .realm,
    summary: "Realm databases, including old versions of objects, and whether they are encrypted",
    claims: [
      .content { head, _ in RealmHeader(head) != nil || RealmCipher.isEncryptedRealm(head) },
      .path("*.realm"),
    ]
  ).setting(\.recoversFreeSpace)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let head = try file.source.read(at: 0, upTo: Claim.headSize)
    let header = RealmHeader(head)
    if let header {
      sink.detail = "file format \(header.format)"
      sink.note(Fact(.unencryptedRealm, detail: sink.detail))
    } else if head.isEmpty {
      return
    } else if RealmCipher.isEncryptedRealm(head) || Entropy.looksEncrypted(head) {
      return sink.markEncrypted()
    } else {
      sink.record(damage: .because("the file has no Realm header and does not look encrypted"))
    }

    let reader = try RealmReader(file.source, header: header)
    try reader.forEachObject { try sink.emit(record(of: $0)) }
    for name in reader.tables.compactMap(className) { sink.list(.table, name) }
    try reader.forEachLeftover { try sink.emit(record(of: $0)) }
    if let damage = reader.damage { throw damage }
  }

  /// Returns the class that a table stores, such as `User` for `class_User`, or nil for Realm's internal
  /// tables.
  private func className(of table: String) -> String? {
    table.utf8.starts(with: Self.classPrefix.utf8) ? String(table.dropFirst(Self.classPrefix.count)) : nil
  }

  private func record(of object: RealmReader.Object) -> Record {
    let className = className(of: object.table)
    let name = className ?? object.table
    let number = object.number
    return Record(
      identity: [name], location: [LocationStep(.table, name), LocationStep(.row, "object \(number)")],
      fields: object.properties.map { Field($0, $1) },
      encodings: ["realm"], isCounted: className != nil)
  }

  private func record(of leftover: RealmLeftover) -> Record {
    let origin = leftover.origin.rawValue
    let fields =
      switch leftover.content {
      case .values(let values): values.map { Field("", $0) }
      case .unparsed(let bytes): [Field("", .data(bytes), role: .unparsed)]
      }
    return Record(
      identity: [origin], location: [.part("\(origin) at byte \(leftover.offset)")], fields: fields,
      state: leftover.origin == .current ? .live : .remnant, encodings: ["realm"], isCounted: false)
  }
}
