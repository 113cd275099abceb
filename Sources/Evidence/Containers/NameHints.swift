import ResidueModel

/// Clues to the owner of an unidentified container, which `residue apps` shows to the user. None of them is
/// reliable enough to name the container.
package struct NameHints {
  private static let maxCount: Int = 3
  private static let storeEndings: [String] = [".sqlite", ".sqlite3", ".db", ".realm", "sqlitedb"]
  /// Folders in which iOS and most SDKs create a file or folder that is named after the app's id.
  private static let namingFolders: [String] = [
    "Library/Preferences", "Library/Caches", "Library/HTTPStorages", "Library/WebKit",
    "Library/Application Support",
  ]

  /// Up to three bundle ids found in paths such as `Library/Caches/com.example.bank`. Ids with the most files
  /// come first, and Apple's ids last.
  package let ids: [String]
  /// Up to three paths of the container's databases, or of its folders if it has no database, shortest first.
  package let paths: [String]

  package init(of folders: [EvidenceFolder]) {
    let files = folders.flatMap { folder in folder.files.map { folder.path.appending(segment: $0.name) } }
    let counts = Dictionary(grouping: files.compactMap(Self.id(in:)), by: \.self).mapValues(\.count)
    func rank(_ id: String) -> (Int, Int, String) {
      (App.belongsToApple(id) ? 1 : 0, -counts[id, default: 0], id)
    }
    ids = Array(counts.keys.sorted { rank($0) < rank($1) }.prefix(Self.maxCount))
    let stores = files.filter { Self.storeEndings.contains(where: $0.hasSuffix) }
    let candidates = stores.isEmpty ? folders.map(\.path).filter { !$0.isEmpty } : stores
    paths = Array(candidates.sorted { ($0.utf8.count, $0) < ($1.utf8.count, $1) }.prefix(Self.maxCount))
  }

  private static func id(in path: String) -> String? {
    guard let folder = namingFolders.first(where: { path.hasPrefix($0 + "/") }) else { return nil }
    let steps = path.dropFirst(folder.count + 1).split(separator: "/").map(String.init)
    // In `Library/Preferences` the id may be the name of a plist. Elsewhere it must be the name of a folder.
    let name =
      steps.count > 1 ? steps[0] : folder == namingFolders[0] ? steps.first?.removing(suffix: ".plist") : nil
    return name.flatMap { ContainerNaming.couldBeAnApp($0) ? $0 : nil }
  }
}
