import ResidueFormats
import ResidueModel

extension RecordSink {
  /// Emits a whole file of one of the system's stores, named `store`, that belongs to `owner`.
  func emit(_ file: Artifact, of owner: String?, in store: String) throws {
    self.owner = owner
    if owner == nil {
      file.ledger.note(
        Note(
          "Some files in \(store) name no app that this source knows.",
          hint: "With --app, only canaries are searched for in them."))
    }
    guard wants(owner) else { return }
    let head = try file.source.read(at: 0, upTo: Claim.headSize)
    if SQLiteDatabase.hasHeader(head) {
      try SQLiteCarver().carve(file, into: self)
    } else if PropertyList.isPropertyList(head) || file.name.hasSuffix(".plist") {
      try emit(document: file.bytes())
    } else {
      try emit(Record(fields: [Field("", .stream(Value.Stream(file.source)))]))
    }
  }
}
