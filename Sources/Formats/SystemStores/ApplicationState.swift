import ResidueModel

/// Reads FrontBoard's `applicationState.db`, which maps each installed app to its data container.
package enum ApplicationState {
  /// Returns bundle ids keyed by the folder name of their container. Unreadable rows are skipped.
  package static func apps(in database: SQLiteDatabase) -> [String: String] {
    guard let cursor = database.table(named: "kvs").map(database.rows) else { return [:] }
    var apps: [String: String] = [:]
    while let row = cursor.next() {
      guard let bytes = row["value"]?.bytes, bytes.find("sandboxPath") != nil else { continue }
      // The keyed archive is stored either directly or as the data inside another property list.
      let outer = PropertyList.salvage(bytes).value
      let plist = outer.bytes.map { PropertyList.salvage($0).value } ?? outer
      let info = KeyedArchive.resolve(plist) ?? plist
      guard let id = info["bundleIdentifier"]?.string, (1...255).contains(id.utf8.count),
        let folder = info["sandboxPath"]?.string?.split(separator: "/").last
      else { continue }
      apps[String(folder)] = id
    }
    return apps
  }
}
