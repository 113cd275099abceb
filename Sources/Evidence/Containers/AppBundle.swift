import ResidueFormats
import ResidueModel

/// An app's `.app` folder, as its `Info.plist` describes it.
struct AppBundle: Sendable {
  let id: String
  let name: String?
  let version: String?
  /// The name of the bundle's folder, such as `Bank.app`.
  let folderName: String
  /// The name of the folder that holds the bundle. On a device this is a UUID.
  let parentName: String
  /// Whether the app exposes its Documents folder to the Files app or to a paired computer.
  let sharesFiles: Bool
  let executable: EvidenceFile?
  /// Entitlement files and provisioning profiles, in the order in which they are consulted.
  private let profiles: [EvidenceFile]

  /// Reads the bundle at or directly inside `root`. Fails unless an `Info.plist` gives a bundle id.
  init?(at root: ContainerFinder.Root, in tree: FolderTree) {
    let node = (tree.children(of: root.node) + [root.node])
      .first { tree[$0].name.hasSuffix(".app") && tree.has(file: "Info.plist", in: $0) }
    guard let node, let info = tree.plist("Info.plist", in: node),
      let id = info["CFBundleIdentifier"]?.identifier
    else { return nil }
    self.id = id
    name = info["CFBundleDisplayName"]?.identifier ?? info["CFBundleName"]?.identifier
    version = info["CFBundleShortVersionString"]?.identifier ?? info["CFBundleVersion"]?.identifier
    folderName = tree[node].name
    parentName = tree.name(above: node, by: 1)
    sharesFiles = (["UIFileSharingEnabled", "UISupportsDocumentBrowser"] as [Bytes]).contains {
      info[$0]?.bool == true || info[$0]?.int == 1
        || ["yes", "true"].contains(info[$0]?.string?.lowercased())
    }
    let files = tree[node].files
    executable = files.named(info["CFBundleExecutable"]?.string ?? String(tree[node].name.dropLast(4)))
    profiles =
      files.filter { $0.name.hasSuffix(".xcent") || $0.name.hasSuffix(".entitlements") }
      + files.filter { $0.name == "embedded.mobileprovision" }
  }

  /// Reads the app's entitlements. The executable's code signature comes first, because it says what the app
  /// was really granted, while a provisioning profile only says what it could have been granted.
  func entitlements(reader: any FileStoreReader) -> Entitlements? {
    executable.flatMap { try? Entitlements(executable: reader.open($0).source) }
      ?? profiles.lazy.compactMap {
        try? Entitlements(profile: reader.open($0).source.read(at: 0, upTo: 1 << 20))
      }
      .first
  }
}
