import ResidueFormats
import ResidueModel

/// Reads `knowledgeC.db`, where iOS recorded app activity before Biome, and attributes each row to its app.
struct KnowledgeCarver: Carver {
  private static let kind: StoreKind = .init(
    id: "knowledge", title: "Usage history", home: .device,
    advice: StoreAdvice(
      place: "the system's usage history",
      fix: "iOS records each donated INInteraction and NSUserActivity. Keep the value out of donated "
        + "interactions and user activities. On logout, call INInteraction.deleteAll(completion:) and "
        + "NSUserActivity.deleteAllSavedUserActivities(completionHandler:).",
      remnantFix: "iOS has deleted the row, but its bytes remain in the database. An app cannot erase them."))

  let descriptor: CarverDescriptor = .init(
    kind: kind, summary: "Intents and user activities that iOS records for each app in knowledgeC.db",
    claims: [DatabaseFile.unlessOtherFormat.at("knowledgeC.db")], companions: DatabaseFile.companions
  ).setting(\.recoversFreeSpace, \.namesApps)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    guard let carving = try DatabaseCarving(file, of: Self.kind, into: sink) else { return }
    var owners = OwnerResolver()
    func emit(_ row: SQLiteRow) throws {
      var record = carving.record(for: row)
      record.owner = owners.owner(of: row)
      try sink.emit(record)
    }
    // The order matters: an event (`ZOBJECT`) gets its app from its `ZSOURCE` row, and a
    // `ZSTRUCTUREDMETADATA` row gets its app from its event.
    let tables = ["ZSOURCE", "ZOBJECT"].compactMap(carving.database.table(named:))
    for cursor in tables.lazy.map(carving.database.rows) {
      while let row = cursor.next() { try emit(row) }
    }
    try carving.run(skipping: tables, emit)
  }

  /// Works out which app each row is about, by following the references between the tables.
  private struct OwnerResolver {
    private var appsBySourceRow: [Int: String] = [:]
    private var appsByMetadataRow: [Int: String] = [:]

    mutating func owner(of row: SQLiteRow) -> String? {
      let key = row.id.map(Int.init) ?? -1
      switch row.table?.name {
      case "ZSOURCE":
        let id = AppDirectory.bundleID(row["ZBUNDLEID"]?.bytes)
        if row.state == .live { appsBySourceRow[key] = id }
        return id
      case "ZOBJECT":
        let isAboutApp = row["ZSTREAMNAME"]?.bytes?.hasPrefix("/app/") == true
        let id =
          row["ZSOURCE"]?.int.flatMap { appsBySourceRow[$0] }
          ?? (isAboutApp ? AppDirectory.bundleID(row["ZVALUESTRING"]?.bytes) : nil)
        if let id, let details = row["ZSTRUCTUREDMETADATA"]?.int {
          appsByMetadataRow[details] = appsByMetadataRow[details] ?? id
        }
        return id
      case "ZSTRUCTUREDMETADATA": return appsByMetadataRow[key]
      default: return nil
      }
    }
  }
}
