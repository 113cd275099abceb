import ResidueModel

/// Reads the files that `nsurlsessiond` keeps for an app's background uploads and downloads. The app is
/// identified by a folder that is named after its bundle id, or the SHA-1 of the id.
struct TransferCarver: Carver {
  private static let kind: StoreKind = .init(
    id: "transfer", title: "Background transfers", home: .caches,
    advice: StoreAdvice(
      place: "a background transfer",
      fix:
        "A background URLSession writes each request, with its headers and body, to disk. Send the value in a "
        + "foreground session, or encrypt the file first and use a short-lived token. Call invalidateAndCancel() "
        + "on logout."))

  let descriptor: CarverDescriptor = .init(
    kind: kind, summary: "Each app's background URLSession uploads and downloads, and their requests",
    claims: [.path("com.apple.nsurlsessiond/**/*")], companions: DatabaseFile.companions
  ).setting(\.recoversFreeSpace, \.namesApps)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let folders = Bytes(utf8: file.path).parts(separatedBy: "/").dropLast().drop {
      $0 != "com.apple.nsurlsessiond"
    }
    let owner = folders.dropFirst().lazy.compactMap {
      file.options.apps.idsByHash[$0] ?? AppDirectory.bundleID($0)
    }.first
    try sink.emitSystemFile(file, of: owner, in: "com.apple.nsurlsessiond")
  }
}
