import ResidueModel

/// What the files of a nameless container suggest about whose it is. None of it is sure enough to name the container.
package struct NameHints {
  private static let most: Int = 3
  private static let storeEndings: [String] = [".sqlite", ".sqlite3", ".db", ".realm", "sqlitedb"]
  /// iOS and most libraries name the entries of these folders after the app.
  private static let namingFolders: [String] = [
    "Library/Preferences", "Library/Caches", "Library/HTTPStorages", "Library/WebKit",
    "Library/Application Support",
  ]

  /// Bundle ids, as in `Library/Caches/com.example.bank`. Those with the most files come first, and Apple's last.
  package let ids: [String]
  /// The paths of its databases, or of its folders if it has none. The shortest come first.
  package let paths: [String]

  package init(of folders: [EvidenceFolder]) {
    let files = folders.flatMap { folder in folder.files.map { folder.path.appending(step: $0.name) } }
    let counts = Dictionary(grouping: files.compactMap(Self.id(in:)), by: \.self).mapValues(\.count)
    func rank(_ id: String) -> (Int, Int, String) { (App.isApples(id) ? 1 : 0, -counts[id, default: 0], id) }
    ids = Array(counts.keys.sorted { rank($0) < rank($1) }.prefix(Self.most))
    let stores = files.filter { Self.storeEndings.contains(where: $0.hasSuffix) }
    let places = stores.isEmpty ? folders.map(\.path).filter { !$0.isEmpty } : stores
    paths = Array(places.sorted { ($0.utf8.count, $0) < ($1.utf8.count, $1) }.prefix(Self.most))
  }

  private static func id(in path: String) -> String? {
    guard let folder = namingFolders.first(where: { path.hasPrefix($0 + "/") }) else { return nil }
    let steps = path.dropFirst(folder.count + 1).split(separator: "/").map(String.init)
    // Among the preferences the file has the name. Anywhere else a folder has it.
    let name =
      steps.count > 1 ? steps[0] : folder == namingFolders[0] ? steps.first?.removing(suffix: ".plist") : nil
    return name.flatMap { ContainerNaming.couldBeAnApp($0) ? $0 : nil }
  }
}
