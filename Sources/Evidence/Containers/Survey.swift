/// Finds the folders of a listing that are containers.
struct Survey {
  /// The top of a container.
  struct Root {
    enum Sign {
      /// It has a metadata plist, lies where iOS puts containers, or is laid out as one.
      case metadata, place, layout
      /// It is a backup's domain, whose name gives the id.
      case domain(id: String)
      /// It is an `.app` outside any container.
      case looseBundle
      /// It is what a logical extraction got from an app that shares its Documents, in a folder named after the app.
      /// With `isDocuments`, the folder stands for `Documents` and not for the container.
      case shared(id: String, isDocuments: Bool)
    }

    let node: Int
    let sign: Sign
    var kind: Container.Kind = .app

    var isDomain: Bool { if case .domain = sign { true } else { false } }
    var isShared: Bool { if case .shared = sign { true } else { false } }
  }

  static let metadataName: String = ".com.apple.mobile_container_manager.metadata.plist"
  static let places: [[String]: Container.Kind] = [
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
  /// Outer ones first.
  private(set) var roots: [Root] = []
  /// The folders that lie in no container but one known by its layout alone, outer ones first.
  private(set) var unmarkedNodes: [Int] = []
  /// The outermost folders that belong to a device as a whole.
  private(set) var deviceNodes: [Int] = []
  /// The folders in which a tool may have left files of its own: those in no container, and not below a device's top.
  private(set) var looseNodes: [Int] = []
  /// The tops of backups that UFADE has unpacked to the device's paths, so that they look like whole images.
  private(set) var unpackedBackupNodes: [Int] = []

  init(_ listing: Listing, at location: [String]) {
    self.listing = listing
    tree = FolderTree(listing, at: location)
    guard listing.packaging != "file" else {
      looseNodes = [FolderTree.top]
      return
    }
    // A layout is only a hint: it counts for nothing on a device, and a surer sign below it wins.
    var waiting = [(node: FolderTree.top, trustsLayout: true, isLoose: true)][...]
    while case (let node, var trustsLayout, var isLoose)? = waiting.popFirst() {
      // The Finder mirrors a zip's tree here, for attributes alone.
      if tree[node].name == "__MACOSX" { continue }
      if let root = (trustsLayout ? sharedRoot(at: node) : nil) ?? markedRoot(at: node)
        ?? (isLoose ? looseBundle(at: node) : nil)
      {
        roots.append(root)
        continue
      }
      if trustsLayout, isDeviceWide(node) {
        deviceNodes.append(node)
        looseNodes.append(node)
        if tree[node].children[UFADEAppList.folderName] != nil || tree[node].name.contains("_prfs_") {
          unpackedBackupNodes.append(node)
        }
        trustsLayout = false
      } else if trustsLayout, isLaidOutAsContainer(node) {
        roots.append(Root(node: node, sign: .layout))
        (trustsLayout, isLoose) = (false, false)
      } else if trustsLayout {
        looseNodes.append(node)
      }
      unmarkedNodes.append(node)
      waiting += tree.children(of: node).map { ($0, trustsLayout, isLoose) }
    }
  }

  /// Whether a container has at most what a backup or file sharing gives, and so no caches.
  func isPartial(_ root: Root) -> Bool {
    root.isDomain || root.isShared
      || sequence(first: root.node) { tree[$0].parent }.contains(where: unpackedBackupNodes.contains)
  }

  /// For one of ``deviceNodes``.
  func isSimulator(_ node: Int) -> Bool {
    tree[node].name == "data" || tree.name(above: node, by: 1) == "iPhone Simulator"
  }

  /// The paths of the folders that stand for a phone's `/`, with `.` for the top. A forensic tool may keep the system
  /// volume in a folder of its own, such as `filesystem1`, and `/private/var` in another.
  var systemVolumeRoots: [String] {
    deviceNodes.filter { node in
      let isInBackup = Self.isDomain(tree[node].name) || unpackedBackupNodes.contains(node)
      guard !isInBackup, !isSimulator(node) else { return false }
      return holdsSystemVolume(node)
    }.map { $0 == FolderTree.top ? "." : tree.path(of: $0) }
  }

  /// A home or a container has a `Library` too, which must be read even if a `System` or a `var` lies beside it.
  private func holdsSystemVolume(_ node: Int) -> Bool {
    func has(_ path: String...) -> Bool {
      path.reduce(node as Int?) { folder, name in folder.flatMap { tree[$0].children[name] } } != nil
    }
    guard has("System", "Library"), !has("Documents") else { return false }
    if has("private", "var") || has("var", "mobile") { return true }
    if ["tmp", "mobile", "Containers", "Media"].contains(where: { has($0) }) { return false }
    let hasUsersLibrary = has("Library", "Preferences") || has("Library", "Caches")
    return !hasUsersLibrary || has("usr") || has("System", "Library", "CoreServices")
  }

  /// Whether a name is that of a backup domain, such as `HomeDomain` or `AppDomain-com.example.app`.
  static func isDomain(_ name: String) -> Bool {
    let family = name.prefix { $0 != "-" }
    return family.first?.isUppercase == true && family.allSatisfy(\.isLetter)
      && (family.hasPrefix("AppDomain") || (family.hasSuffix("Domain") && family != "Domain"))
  }

  /// Whether a path's names alone say that it is a container, or one of the folders in which iOS keeps containers.
  static func leadsToContainers(_ names: [String]) -> Bool {
    guard let name = names.last, let parent = names.dropLast().last else { return false }
    return places[Array(names.dropLast().suffix(2))] != nil
      || places[[parent, name]] != nil && names.dropLast(2).last?.lowercased() == "containers"
      || parent.lowercased() == "containers" && ["Data", "Shared", "Bundle"].contains(name)
      || ["mobile", "var", "data"].contains(parent) && name.lowercased() == "containers"
      || parent == "Applications" && name.isUUID
      || name.hasSuffix(".xcappdata") || parent.hasSuffix(".xcappdata") && name == "AppData"
      || domainFolders[parent] != nil || domains.contains { name.hasPrefix($0.prefix) }
  }

  private func markedRoot(at node: Int) -> Root? {
    let (name, parent) = (tree[node].name, tree.name(above: node, by: 1))
    for (prefix, kind) in Self.domains where name.utf8.starts(with: prefix.utf8) {
      return Root(node: node, sign: .domain(id: String(name.dropFirst(prefix.count))), kind: kind)
    }
    if let kind = Self.domainFolders[parent] { return Root(node: node, sign: .domain(id: name), kind: kind) }
    let place = Self.places[[tree.name(above: node, by: 2), parent]]
    if tree.has(file: Self.metadataName, in: node) {
      return Root(node: node, sign: .metadata, kind: place ?? .app)
    }
    if let place, name.isUUID || tree.name(above: node, by: 3).lowercased() == "containers" {
      return Root(node: node, sign: .place, kind: place)
    }
    let isPackaged =
      name == "AppData"
      && (parent.hasSuffix(".xcappdata")
        || tree[node].parent.map { tree.has(file: "AppDataInfo.plist", in: $0) } == true)
    return isPackaged || (parent == "Applications" && name.isUUID) ? Root(node: node, sign: .place) : nil
  }

  /// Cellebrite writes `iPhoneDump/Applications/ID/a.pdf`. UFADE writes `App_Share/ID/`, then the container's path on
  /// the device, then `Documents/a.pdf`.
  private func sharedRoot(at node: Int) -> Root? {
    let (id, parent) = (tree[node].name, tree.name(above: node, by: 1))
    guard parent == "App_Share" || parent == "Applications" && tree.name(above: node, by: 2) == "iPhoneDump",
      id.contains(".")
    else { return nil }
    let chain = sequence(first: node) {
      tree[$0].files.isEmpty && tree[$0].children.count == 1 ? tree[$0].children.first?.value : nil
    }
    let container =
      chain.first { tree[$0].name.isUUID && tree.name(above: $0, by: 1) == "Application" } ?? node
    let isDocuments = container == node && !(tree[node].files.isEmpty && isLaidOutAsContainer(node))
    return Root(node: container, sign: .shared(id: id, isDocuments: isDocuments))
  }

  private func looseBundle(at node: Int) -> Root? {
    guard tree[node].name.hasSuffix(".app"),
      tree.has(file: "Info.plist", in: node) || tree.name(above: node, by: 1) == "Payload"
    else { return nil }
    return Root(node: node, sign: .looseBundle, kind: .bundle)
  }

  /// Homes and system folders have a `Library` too.
  private func isDeviceWide(_ node: Int) -> Bool {
    func has(_ first: String, _ second: String) -> Bool { tree.node(first, second, from: node) != nil }
    let (name, children) = (tree[node].name, tree[node].children)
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
    return Self.libraryFolders.contains { tree.node("Library", $0, from: node) != nil }
      || (children["Documents"] != nil && children["Library"] != nil)
      || children.keys.allSatisfy { Self.containerFolders.contains($0) || $0.hasSuffix(".app") }
  }
}
