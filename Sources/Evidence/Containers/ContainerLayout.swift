import ResidueFormats
import ResidueModel

/// Identifies and sorts the containers that a ``ContainerFinder`` found, and assigns every folder to its
/// container.
///
/// For example, the listed folder `private/var/mobile/Containers/Data/Application/UUID/Library/Caches`
/// becomes `Library/Caches` in the container `com.example.bank`.
struct ContainerLayout {
  private static let mainFolders: Set<String> = ["Documents", "Library", "tmp"]

  /// Identified third-party containers, then unidentified ones, then Apple's, each sorted by id.
  let containers: [Container]
  let bundles: [AppBundle]
  let appList: UFADEAppList
  private let finder: ContainerFinder
  /// The top folder of each container, in the order of ``containers``.
  private let roots: [ContainerFinder.Root]
  /// For each node of the folder tree, the index of its container, or nil outside every container.
  private let containerOfNode: [Int?]

  init(_ finder: ContainerFinder) {
    let tree = finder.tree
    var bundles: [AppBundle] = []
    let appList = UFADEAppList(finder)
    self.appList = appList
    lazy var listed = Self.listedApps(in: tree)
    var named = finder.roots.map { root in
      let bundle = AppBundle(at: root, in: tree)
      if let bundle { bundles.append(bundle) }
      var container = ContainerNaming(root: root, tree: tree).container(holding: bundle) {
        appList.ids[$0] ?? listed[$0]
      }
      if container.isNamedOnlyByDevice, appList.ids[tree[root.node].name] != nil {
        container.isNamedOnlyByVendor = true
      }
      container.isInBackup = finder.isPartial(root)
      if case .standaloneBundle = root.indicator {
        container.isOnSystemVolume = SystemVolume.contains(
          tree.path(of: root.node), below: finder.systemVolumeRoots)
      }
      return (root: root, container: container)
    }
    func rank(_ container: Container) -> (Int, String, Int) {
      (
        container.belongsToApple ? 2 : container.isIdentified ? 0 : 1, container.id,
        Container.Kind.allCases.firstIndex(of: container.kind) ?? 0
      )
    }
    named.sort { rank($0.container) < rank($1.container) }
    var containerOfNode = [Int?](repeating: nil, count: tree.nodes.count)
    for (number, entry) in named.enumerated() { containerOfNode[entry.root.node] = number }
    for node in tree.nodes.indices where containerOfNode[node] == nil {
      containerOfNode[node] = tree.nodes[node].parent.flatMap { containerOfNode[$0] }
    }
    containers = Ownership(bundles: bundles, listedUsers: appList.groupUsers, reader: tree.reader)
      .assignOwners(
        named.map(\.container))
    self.finder = finder
    self.bundles = bundles
    self.containerOfNode = containerOfNode
    roots = named.map(\.root)
  }

  /// Every folder that holds files, with its path made relative to its container.
  var folders: [EvidenceFolder] {
    zip(finder.listing.folders, finder.tree.folderNodes).compactMap { folder, node in
      let container = containerOfNode[node]
      let files =
        appList.nodes.contains(node) ? folder.files.filter { $0.name != UFADEAppList.fileName } : folder.files
      guard !files.isEmpty else { return nil }
      return EvidenceFolder(
        container: container, path: path(folder.path, in: container), files: files,
        listedPath: folder.path, isInBackup: folder.isInBackup || container.map { roots[$0].isDomain } == true
      )
    }
  }

  /// Links and empty folders, by container. Folders with files below them are left out, because only some
  /// archives have entries for them.
  var nameOnlyEntries: [(container: Int?, path: String)] {
    finder.listing.nameOnlyEntries.compactMap { listedPath in
      let (node, isExact) = nearestNode(to: listedPath)
      return isExact ? nil : (containerOfNode[node], path(listedPath, in: containerOfNode[node]))
    }
  }

  /// A gap for each symbolic link that may stand in for a container, or for its `Documents`, `Library` or
  /// `tmp`. Links are not followed, so everything behind such a link goes unscanned.
  var gapsBehindLinks: [(path: String, reason: String)] {
    let tree = finder.tree
    let enclosingFolders = (0..<3).reversed().map { tree.name(above: FolderTree.top, by: $0) }
    let parentsOfContainers = Set(roots.filter { $0.kind != .bundle }.compactMap { tree[$0.node].parent })
    return finder.listing.nameOnlyEntries.filter { !$0.hasSuffix("/") }.compactMap { link in
      let steps = link.pathSegments
      let node = nearestNode(to: link).node
      let names = enclosingFolders + steps
      let container = containerOfNode[node]
      if let container, Self.mainFolders.contains(path(link, in: container)) {
        return (link + "/", "a link, which is not followed; copy the folder itself")
      }
      // A link beside a container may be another container. A device has many other links, so on a device the
      // link's name must also be a UUID.
      let isOnDevice = tree.lineage(of: node).contains(where: finder.deviceNodes.contains)
      let isBesideContainer =
        parentsOfContainers.contains(node) && tree.path(of: node).pathSegments == steps.dropLast()
        && (!isOnDevice || steps.last?.isUUID == true)
      // If `Documents`, `Library` and `tmp` are all links, their container has no files and was not
      // recognised. So judge by the link's path alone.
      let isMainFolder =
        Self.mainFolders.contains(steps.last ?? "")
        && (finder.deviceNodes.isEmpty && steps.count == 1
          || ContainerFinder.leadsToContainers(names.dropLast()))
      let isNamedAsContainer = container == nil && (isMainFolder || ContainerFinder.leadsToContainers(names))
      return isBesideContainer || isNamedAsContainer ? (link + "/", Evidence.linkedContainerReason) : nil
    }
  }

  /// The paths of `.app` bundles that are not containers themselves, by the container that holds them.
  ///
  /// Old Simulators keep `Bank.app` beside `Documents`. The folder must hold its executable or an
  /// `Info.plist` with a bundle id, because `com.example.app` is also a common name for a folder of data.
  var bundlePaths: [Int?: [String]] {
    let tree = finder.tree
    return tree.nodes.indices.reduce(into: [:]) { paths, node in
      let container = containerOfNode[node]
      guard let stem = tree[node].name.removing(suffix: ".app"),
        container.map({ roots[$0].node == tree[node].parent }) ?? true,
        tree.has(file: stem, in: node) || tree.plist("Info.plist", in: node)?["CFBundleIdentifier"] != nil
      else { return }
      paths[container, default: []].append(path(tree.path(of: node), in: container))
    }
  }

  /// Converts a gap's path in the listing to a container and a path within that container.
  func location(ofGap listedPath: String) -> (container: Int?, path: String) {
    guard listedPath != "." else { return (nil, listedPath) }
    let container = containerOfNode[nearestNode(to: listedPath).node]
    let path = path(listedPath, in: container)
    return (container, path.isEmpty ? "." : path)
  }

  /// Reads bundle ids, by container folder name, from the device's `applicationState.db`. An unreadable
  /// database is skipped here, and becomes a gap when the file itself is scanned.
  private static func listedApps(in tree: FolderTree) -> [String: String] {
    tree.nodes.filter { $0.name == "FrontBoard" }.reduce(into: [:]) { apps, folder in
      func open(_ suffix: String) -> (any ByteSource)? {
        folder.files.named("applicationState.db" + suffix).flatMap { try? tree.reader.open($0).source }
      }
      guard let main = open(""), let database = try? SQLiteDatabase(main, wal: open("-wal")) else { return }
      apps.merge(ApplicationState.apps(in: database)) { first, _ in first }
    }
  }

  /// Follows `listedPath` down the tree as far as its folders exist, and returns the last one. `isExact` is
  /// true if the whole path was followed.
  private func nearestNode(to listedPath: String) -> (node: Int, isExact: Bool) {
    var node = FolderTree.top
    for step in listedPath.pathSegments {
      guard let child = finder.tree.node(step, from: node) else { return (node, false) }
      node = child
    }
    return (node, true)
  }

  private func path(_ listedPath: String, in container: Int?) -> String {
    guard let container else { return listedPath }
    let top = finder.tree[roots[container].node]
    let path = listedPath.relativePath(after: top.pathLength)
    // Keep `Bank.app/` at the start of a lone bundle's paths, so that they are the same in an .ipa as on a
    // device.
    if case .standaloneBundle = roots[container].indicator { return top.name.appending(segment: path) }
    if case .shared(_, isDocuments: true) = roots[container].indicator {
      return "Documents".appending(segment: path)
    }
    return path
  }
}
