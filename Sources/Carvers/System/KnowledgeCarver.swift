import ResidueFormats
import ResidueModel

/// Reads `knowledgeC.db`, where iOS kept what apps did before Biome.
struct KnowledgeCarver: Carver {
  private static let kind: StoreKind = .init(
    id: "knowledge", title: "Usage history", home: .device,
    advice: StoreAdvice(
      place: "the system's usage history",
      fix: "iOS records each donated INInteraction and NSUserActivity. Keep the value out of them, and call "
        + "INInteraction.deleteAll(completion:) and NSUserActivity.deleteAllSavedUserActivities(completionHandler:) "
        + "on logout.",
      remnantFix: "iOS has deleted the row, and an app cannot erase what is left of it."))

  let descriptor: CarverDescriptor = .init(
    kind: kind, summary: "The intents and activities in knowledgeC.db, by app",
    claims: [DatabaseFile.expected.at("knowledgeC.db")], companions: DatabaseFile.companions
  ).setting(\.recoversFreeSpace, \.namesApps)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    guard let carving = try DatabaseCarving(file, of: Self.kind, into: sink) else { return }
    var owners = Owners()
    func emit(_ row: SQLiteRow) throws {
      var record = carving.record(for: row)
      record.owner = owners.owner(of: row)
      try sink.emit(record)
    }
    // A source names the app of its events, and an event that of its details.
    let tables = ["ZSOURCE", "ZOBJECT"].compactMap(carving.database.table(named:))
    for cursor in tables.lazy.map(carving.database.rows) {
      while let row = cursor.next() { try emit(row) }
    }
    try carving.run(skipping: tables, emit)
  }

  private struct Owners {
    private var ofSources: [Int: String] = [:]
    private var ofDetails: [Int: String] = [:]

    mutating func owner(of row: SQLiteRow) -> String? {
      let key = row.id.map(Int.init) ?? -1
      switch row.table?.name {
      case "ZSOURCE":
        let id = AppDirectory.bundleID(row["ZBUNDLEID"]?.bytes)
        if row.state == .live { ofSources[key] = id }
        return id
      case "ZOBJECT":
        let isAboutApp = row["ZSTREAMNAME"]?.bytes?.hasPrefix("/app/") == true
        let id =
          row["ZSOURCE"]?.int.flatMap { ofSources[$0] }
          ?? (isAboutApp ? AppDirectory.bundleID(row["ZVALUESTRING"]?.bytes) : nil)
        if let id, let details = row["ZSTRUCTUREDMETADATA"]?.int {
          ofDetails[details] = ofDetails[details] ?? id
        }
        return id
      case "ZSTRUCTUREDMETADATA": return ofDetails[key]
      default: return nil
      }
    }
  }
}
