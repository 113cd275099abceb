/// Finds the folders of a listing that are containers, and the folders that are the top of a device.
///
/// A folder is a container, at any depth, if it has a container metadata plist, is where iOS puts containers
/// (`Containers/Data/Application/UUID`), is a backup's app domain (`AppDomain-com.example.bank`), or is laid
/// out like a container, with `Documents` and `Library`. So is a lone `.app` bundle, or a folder in which a
/// forensic tool saved an app's shared files. Home folders such as `private/var/mobile` are not containers.
struct ContainerFinder {
  /// The top folder of a container.
  struct Root {
    /// How the folder was recognised as a container.
    enum Indicator {
      /// The folder holds a container metadata plist.
      case metadata
      /// The folder is where iOS or Xcode puts containers.
      case standardPath
      /// The only indicator is that the folder has a container's subfolders, such as `Documents` and
      /// `Library`.
      case layout
      /// The folder is a backup domain, whose name gives the id.
      case domain(id: String)
      /// The folder is an `.app` bundle outside any container.
      case standaloneBundle
      /// A forensic tool copied the folder from the app `id` through iOS's file sharing. If `isDocuments` is
      /// true, the folder is the app's `Documents` rather than the whole container.
      case shared(id: String, isDocuments: Bool)
    }

    let node: Int
    let indicator: Indicator
    var kind: Container.Kind = .app

    var isDomain: Bool { if case .domain = indicator { true } else { false } }
    var isShared: Bool { if case .shared = indicator { true } else { false } }
  }

  static let metadataName: String = ".com.apple.mobile_container_manager.metadata.plist"
  /// The kind of a container, by the two folders above it. For example, `Shared/AppGroup/UUID` is an app
  /// group.
  static let kindsByParentFolders: [[String]: Container.Kind] = [
    ["Data", "Application"]: .app, ["Data", "PluginKitPlugin"]: .plugin, ["Data", "InternalDaemon"]: .app,
    ["Data", "System"]: .app, ["Shared", "AppGroup"]: .group, ["Shared", "SystemGroup"]: .group,
    ["Bundle", "Application"]: .bundle,
  ]
  private static let domainFolders: [String: Container.Kind] = [
    "AppDomain": .app, "AppDomainGroup": .group, "AppDomainPlugin": .plugin,
  ]
  private static let domains: [(prefix: String, kind: Container.Kind)] = domainFolders.map { ($0 + "-", $1) }
  private static let containerFolders: Set<String> = [
    "Documents", "Library", "tmp", "SystemData", "StoreKit",
  ]
  private static let libraryFolders: [String] = [
    "Preferences", "Caches", "Cookies", "Application Support", "SplashBoard", "Saved Application State",
    "WebKit", "HTTPStorages",
  ]

  let listing: Listing
  let tree: FolderTree
  /// The containers that were found, outermost first.
  private(set) var roots: [Root] = []
  /// The folders that are in no container, or only in a container recognised by its layout. Outermost first.
  private(set) var unmarkedNodes: [Int] = []
  /// The outermost folders that belong to a device as a whole, such as its root or `private/var/mobile`.
  private(set) var deviceNodes: [Int] = []
  /// The folders where a forensic tool may have left its own files: outside every container, and not below
  /// the top folder of a device.
  private(set) var outerNodes: [Int] = []
  /// The top folders of backups that UFADE has unpacked to the device's paths, which makes them look like
  /// full device images.
  private(set) var unpackedBackupNodes: [Int] = []
  /// The paths of the folders that are a phone's `/`, with `.` for the top of the evidence. A forensic tool
  /// may keep the system volume in one folder, such as `filesystem1`, and `/private/var` in another.
  private(set) var systemVolumeRoots: [String] = []

  init(_ listing: Listing, at location: [String]) {
    self.listing = listing
    tree = FolderTree(listing, at: location)
    guard listing.packaging != "file" else {
      outerNodes = [FolderTree.top]
      return
    }
    // Having `Documents` and `Library` is only a weak indicator of a container, so it is ignored inside a
    // device. The search also continues below such a folder, in case real containers are nested in it.
    var waiting = [(node: FolderTree.top, trustsLayout: true, isOutsideContainers: true)][...]
    while case (let node, var trustsLayout, var isOutsideContainers)? = waiting.popFirst() {
      // In a zip made by the Finder, `__MACOSX` mirrors the folder tree but holds only extended attributes.
      if tree[node].name == "__MACOSX" { continue }
      if let root = (trustsLayout ? sharedRoot(at: node) : nil) ?? markedRoot(at: node)
        ?? (isOutsideContainers ? looseBundle(at: node) : nil)
      {
        roots.append(root)
        continue
      }
      if trustsLayout, isDeviceWide(node) {
        deviceNodes.append(node)
        outerNodes.append(node)
        if tree[node].children[UFADEAppList.folderName] != nil || tree[node].name.contains("_prfs_") {
          unpackedBackupNodes.append(node)
        }
        trustsLayout = false
      } else if trustsLayout, isLaidOutAsContainer(node) {
        roots.append(Root(node: node, indicator: .layout))
        trustsLayout = false
        isOutsideContainers = false
      } else if trustsLayout {
        outerNodes.append(node)
      }
      unmarkedNodes.append(node)
      waiting += tree.children(of: node).map { ($0, trustsLayout, isOutsideContainers) }
    }
    systemVolumeRoots = deviceNodes.filter(holdsSystemVolume).map {
      $0 == FolderTree.top ? "." : tree.path(of: $0)
    }
  }

  /// Returns whether a container came from a backup or from file sharing, and therefore has no caches.
  func isPartial(_ root: Root) -> Bool {
    root.isDomain || root.isShared
      || tree.lineage(of: root.node).contains(where: unpackedBackupNodes.contains)
  }

  /// Returns whether one of ``deviceNodes`` is a Simulator's data folder.
  func isSimulator(_ node: Int) -> Bool {
    tree[node].name == "data" || tree.name(above: node, by: 1) == "iPhone Simulator"
  }

  /// Returns whether one of ``deviceNodes`` is the root of a phone's system volume, which scans skip.
  ///
  /// A wrong answer of true would skip the folder's `Library`. So a home folder or a container must not
  /// qualify merely because it has a `System` or `var` folder.
  private func holdsSystemVolume(_ node: Int) -> Bool {
    let isInBackup = Self.isDomain(tree[node].name) || unpackedBackupNodes.contains(node)
    guard !isInBackup, !isSimulator(node), tree.hasFolder("System", "Library", in: node),
      !tree.hasFolder("Documents", in: node)
    else { return false }
    if tree.hasFolder("private", "var", in: node) || tree.hasFolder("var", "mobile", in: node) { return true }
    if ["tmp", "mobile", "Containers", "Media"].contains(where: { tree.hasFolder($0, in: node) }) {
      return false
    }
    let hasUsersLibrary = ["Preferences", "Caches"].contains { tree.hasFolder("Library", $0, in: node) }
    return !hasUsersLibrary || tree.hasFolder("usr", in: node)
      || tree.hasFolder("System", "Library", "CoreServices", in: node)
  }

  /// Returns whether `name` is a backup domain, such as `HomeDomain` or `AppDomain-com.example.app`.
  static func isDomain(_ name: String) -> Bool {
    let family = name.prefix { $0 != "-" }
    return family.first?.isUppercase == true && family.allSatisfy(\.isLetter)
      && (family.hasPrefix("AppDomain") || (family.hasSuffix("Domain") && family != "Domain"))
  }

  /// Returns whether a path, judged only by its folder names, is a container or a folder on the way to
  /// containers, such as `mobile/Containers` or `Containers/Data/Application`.
  static func leadsToContainers(_ names: [String]) -> Bool {
    guard let name = names.last, let parent = names.dropLast().last else { return false }
    return kindsByParentFolders[Array(names.dropLast().suffix(2))] != nil
      || kindsByParentFolders[[parent, name]] != nil && names.dropLast(2).last?.lowercased() == "containers"
      || parent.lowercased() == "containers" && ["Data", "Shared", "Bundle"].contains(name)
      || ["mobile", "var", "data"].contains(parent) && name.lowercased() == "containers"
      || parent == "Applications" && name.isUUID
      || name.hasSuffix(".xcappdata") || parent.hasSuffix(".xcappdata") && name == "AppData"
      || domainFolders[parent] != nil || domains.contains { name.hasPrefix($0.prefix) }
  }

  /// Recognises a container by a reliable indicator: a backup domain, a metadata plist or a standard path.
  private func markedRoot(at node: Int) -> Root? {
    let name = tree[node].name
    let parent = tree.name(above: node, by: 1)
    for (prefix, kind) in Self.domains where name.utf8.starts(with: prefix.utf8) {
      return Root(node: node, indicator: .domain(id: String(name.dropFirst(prefix.count))), kind: kind)
    }
    if let kind = Self.domainFolders[parent] {
      return Root(node: node, indicator: .domain(id: name), kind: kind)
    }
    let kindByPath = Self.kindsByParentFolders[[tree.name(above: node, by: 2), parent]]
    if tree.has(file: Self.metadataName, in: node) {
      return Root(node: node, indicator: .metadata, kind: kindByPath ?? .app)
    }
    if let kindByPath, name.isUUID || tree.name(above: node, by: 3).lowercased() == "containers" {
      return Root(node: node, indicator: .standardPath, kind: kindByPath)
    }
    let isPackaged =
      name == "AppData"
      && (parent.hasSuffix(".xcappdata")
        || tree[node].parent.map { tree.has(file: "AppDataInfo.plist", in: $0) } == true)
    return isPackaged || (parent == "Applications" && name.isUUID)
      ? Root(node: node, indicator: .standardPath) : nil
  }

  /// Recognises the folder in which a forensic tool saved the files that an app offers through file sharing.
  ///
  /// Cellebrite writes `iPhoneDump/Applications/ID/a.pdf`. UFADE writes
  /// `App_Share/ID/…/Application/UUID/Documents/a.pdf`.
  private func sharedRoot(at node: Int) -> Root? {
    let id = tree[node].name
    let parent = tree.name(above: node, by: 1)
    guard parent == "App_Share" || parent == "Applications" && tree.name(above: node, by: 2) == "iPhoneDump",
      id.contains(".")
    else { return nil }
    let chain = sequence(first: node) {
      tree[$0].files.isEmpty && tree[$0].children.count == 1 ? tree[$0].children.first?.value : nil
    }
    let container =
      chain.first { tree[$0].name.isUUID && tree.name(above: $0, by: 1) == "Application" } ?? node
    let isDocuments = container == node && !(tree[node].files.isEmpty && isLaidOutAsContainer(node))
    return Root(node: container, indicator: .shared(id: id, isDocuments: isDocuments))
  }

  private func looseBundle(at node: Int) -> Root? {
    guard tree[node].name.hasSuffix(".app"),
      tree.has(file: "Info.plist", in: node) || tree.name(above: node, by: 1) == "Payload"
    else { return nil }
    return Root(node: node, indicator: .standaloneBundle, kind: .bundle)
  }

  /// Returns whether a folder belongs to the device as a whole. Home and system folders have a `Library` too,
  /// and would otherwise be mistaken for containers.
  private func isDeviceWide(_ node: Int) -> Bool {
    func has(_ first: String, _ second: String) -> Bool { tree.hasFolder(first, second, in: node) }
    let name = tree[node].name
    let children = tree[node].children
    if Self.isDomain(name) { return true }
    if has("private", "var") || has("System", "Library") || has("var", "mobile") { return true }
    if ["Library", "Containers", "Media", "Applications"].contains(where: { has("mobile", $0) }) {
      return true
    }
    if ["Data", "Shared", "Bundle"].contains(where: { has("Containers", $0) }) { return true }
    if tree.children(of: children["Applications"]).contains(where: { tree[$0].name.isUUID }) { return true }
    guard let library = children["Library"] else { return name == "mobile" && children["Documents"] != nil }
    let parent = tree.name(above: node, by: 1)
    if name == "mobile" || (name == "root" && parent == "var") || (name == "data" && parent.isUUID) {
      return true
    }
    let hasSharedStores =
      tree.node("Keyboard", from: library) ?? tree.node("Caches", "com.apple.Pasteboard", from: library)
      ?? tree.node("Caches", "com.apple.UIKit.pboard", from: library)
    return hasSharedStores != nil && children["Documents"] == nil && !name.isUUID
  }

  private func isLaidOutAsContainer(_ node: Int) -> Bool {
    let children = tree[node].children
    guard children["Documents"] != nil || children["Library"] != nil else { return false }
    return Self.libraryFolders.contains { tree.hasFolder("Library", $0, in: node) }
      || (children["Documents"] != nil && children["Library"] != nil)
      || children.keys.allSatisfy { Self.containerFolders.contains($0) || $0.hasSuffix(".app") }
  }
}
