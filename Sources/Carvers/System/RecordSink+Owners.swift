import ResidueFormats
import ResidueModel

extension RecordSink {
  /// Emits a whole file from a system store, as a database, a property list or plain bytes.
  ///
  /// `owner` is the bundle id of the app that the file belongs to. If it is nil, the report notes that some
  /// files in `store`, such as `UserNotifications`, could not be attributed to an app.
  func emitSystemFile(_ file: Artifact, of owner: String?, in store: String) throws {
    self.owner = owner
    if owner == nil {
      file.ledger.note(
        Note(
          "Some files in \(store) could not be attributed to an app in the evidence.",
          hint: "With --app, these files are searched only for canaries."))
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
