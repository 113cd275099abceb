import ResidueFormats
import ResidueModel

/// Reads what the keyboard of newer iOS versions keeps besides its lexicons: rejected corrections, learned
/// spellings and text replacements.
struct KeyboardStoreCarver: Carver {
  private static let databases: [String] = ["AutocorrectionRejections.db", "user_model_database.sqlite"]

  let descriptor: CarverDescriptor = .init(
    kind: .keyboard, summary: KeyboardCarver.summary,
    claims: (databases + ["Keyboard/LocalDictionary", "textReplacements.cache"]).map(Claim.path),
    companions: DatabaseFile.companions
  ).setting(\.recoversFreeSpace)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let head = try file.source.read(at: 0, upTo: Claim.headSize)
    if Self.databases.contains(file.name) || SQLiteDatabase.hasHeader(head) {
      guard let carving = try DatabaseCarving(file, of: .keyboard, into: sink) else { return }
      try carving.run { try sink.emit(carving.record(for: $0)) }
    } else if PropertyList.isPropertyList(head) {
      try sink.emit(document: file.bytes())
    } else {
      let role: Field.Role = PlainText.isText(head) ? .words : .value
      try sink.emit(Record(fields: [Field("", .data(file.bytes()), role: role)]))
    }
  }
}
