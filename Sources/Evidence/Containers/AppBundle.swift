import ResidueFormats
import ResidueModel

/// An `.app` folder.
struct AppBundle: Sendable {
  let id: String
  let name: String?
  let version: String?
  let executable: EvidenceFile?
  private let profiles: [EvidenceFile]

  /// The bundle that a container is or holds, if its Info.plist names it.
  init?(at root: Survey.Root, in tree: FolderTree) {
    let node = (tree.children(of: root.node) + [root.node])
      .first { tree[$0].name.hasSuffix(".app") && tree.has(file: "Info.plist", in: $0) }
    guard let node, let info = tree.plist("Info.plist", in: node),
      let id = info["CFBundleIdentifier"]?.identifier
    else { return nil }
    self.id = id
    name = info["CFBundleDisplayName"]?.identifier ?? info["CFBundleName"]?.identifier
    version = info["CFBundleShortVersionString"]?.identifier ?? info["CFBundleVersion"]?.identifier
    let files = tree[node].files
    executable = files.named(info["CFBundleExecutable"]?.string ?? String(tree[node].name.dropLast(4)))
    profiles =
      files.filter { $0.name.hasSuffix(".xcent") || $0.name.hasSuffix(".entitlements") }
      + files.filter { $0.name == "embedded.mobileprovision" }
  }

  /// The signature says what the app may use; a profile only what it might have been signed for.
  func appGroups(reader: any FileStoreReader) -> [String] {
    let signed = executable.flatMap { try? Entitlements.appGroups(inExecutable: reader.open($0).source) }
    return signed ?? profiles.lazy
      .compactMap {
        try? Entitlements.appGroups(inProfile: reader.open($0).source.read(at: 0, upTo: 1 << 20))
      }
      .first ?? []
  }
}
