import ResidueFormats
import ResidueModel

/// The list of apps in `_ufade_extra/app_info.json`. UFADE, a forensic tool, adds this file when it unpacks a
/// backup to the device's own paths, where the containers have no metadata plist to identify them.
struct UFADEAppList {
  static let folderName: String = "_ufade_extra"
  static let fileName: String = "app_info.json"

  /// Bundle and group ids, by the name of their container's folder.
  private(set) var ids: [String: String] = [:]
  /// The ids of the apps that use each app group.
  private(set) var groupUsers: [String: [String]] = [:]
  /// The ``FolderTree`` nodes of the folders that hold an `app_info.json`. That file is not app data, so it
  /// is left out of the scan.
  private(set) var nodes: [Int] = []
  private(set) var gaps: [(path: String, reason: String)] = []

  init(_ finder: ContainerFinder) {
    let tree = finder.tree
    for node in finder.unpackedBackupNodes.compactMap({ tree.node(Self.folderName, from: $0) }) {
      guard let file = tree[node].files.named(Self.fileName) else { continue }
      nodes.append(node)
      let bytes = (try? tree.reader.open(file).source.read(at: 0, upTo: 64 << 20)) ?? Bytes()
      let list = JSONDocument.parse(UserTextFile.utf8(bytes).trimmed)
      if !list.isComplete {
        gaps.append((".", "UFADE's list of apps is damaged, so a container may lack its name"))
      }
      for app in list.value.members ?? [] { add(app) }
    }
  }

  private mutating func add(_ app: Value.Member) {
    guard let id = Value.text(app.key).identifier else { return }
    // `Path` is the bundle's path, such as `…/Bundle/Application/UUID/Bank.app`.
    let folders = [
      app.value["Container"]?.string?.pathSegments.last,
      app.value["Path"]?.string?.pathSegments.dropLast().last,
    ]
    for case let folder? in folders where folder.isUUID { ids[folder] = id }
    for member in app.value["GroupContainers"]?.members ?? [] {
      guard let group = Value.text(member.key).identifier, let folder = member.value.string?.pathSegments.last
      else {
        continue
      }
      ids[folder] = group
      groupUsers[group, default: []].append(id)
    }
  }
}
