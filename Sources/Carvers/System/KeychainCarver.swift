import ResidueFormats
import ResidueModel

/// Reads a copy of a Keychain database among an app's files. Its secrets are reported like those in any other
/// file.
///
/// The device's own Keychain never reaches this carver, because the scan audits it before reading the files.
struct KeychainCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .keychain,
    summary: "The Keychain of a Simulator, a phone or a backup, and exports given with --keychain",
    claims: Keychain.fileNames.map(Claim.path), companions: DatabaseFile.companions)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let keychain = try Keychain(file.source, log: file.neighbours.open(file.name + "-wal"))
    for item in keychain.items {
      let fields = [Field("account", bytes: item.account), Field("secret", bytes: item.secret ?? Bytes())]
      try sink.emit(Record(identity: [item.service.string], fields: fields))
    }
    for problem in keychain.problems.errors { sink.record(damage: problem) }
  }
}
