import ResidueFormats
import ResidueModel

/// Reads the requests and responses that `URLCache` keeps.
struct URLCacheCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .urlCache, summary: "HTTP requests and responses in URLCache (Cache.db), including evicted entries",
    claims: [
      DatabaseFile.unlessOtherFormat.at("Cache.db"),
      .content { head, _ in
        head.hasPrefix(SQLiteDatabase.magic) && head.find("CREATE TABLE cfurl_cache_") != nil
      },
    ],
    companions: DatabaseFile.companions + [.folder(URLCacheReader.bodyFolder)]
  ).setting(\.recoversFreeSpace)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let reader = URLCacheReader(file, into: sink)
    try sink.recordingDamage {
      if let carving = try DatabaseCarving(file, of: .urlCache, into: sink) { try reader.read(carving) }
    }
    // Body files that no request refers to are emitted only for `Cache.db` itself. Beside a copy such as
    // `Cache-old.db`, they may belong to another cache.
    if file.name == "Cache.db" { try reader.emitOrphanedBodies() }
  }
}
