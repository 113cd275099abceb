import ResidueFormats
import ResidueModel

/// Names and orders the containers of a survey, and gives every folder its place among them.
struct ContainerLayout {
  let containers: [Container]
  let bundles: [AppBundle]
  let appList: UFADEAppList
  private let survey: Survey
  /// In the order of ``containers``.
  private let roots: [Survey.Root]
  private let containerOfNode: [Int?]

  init(_ survey: Survey) {
    let tree = survey.tree
    var bundles: [AppBundle] = []
    let appList = UFADEAppList(survey)
    self.appList = appList
    let volumeRoots = survey.systemVolumeRoots
    lazy var listed = Self.listedApps(in: tree)
    var named = survey.roots.map { root in
      let bundle = AppBundle(at: root, in: tree)
      if let bundle { bundles.append(bundle) }
      var container = ContainerNaming(root: root, tree: tree).container(holding: bundle) {
        appList.ids[$0] ?? listed[$0]
      }
      if container.isNamedOnlyByDevice, appList.ids[tree[root.node].name] != nil {
        container.isNamedOnlyByVendor = true
      }
      container.isInBackup = survey.isPartial(root)
      if case .looseBundle = root.sign {
        container.isOnSystemVolume = SystemVolume.holds(tree.path(of: root.node), below: volumeRoots)
      }
      return (root: root, container: container)
    }
    func rank(_ container: Container) -> (Int, String, Int) {
      (
        container.isApples ? 2 : container.isIdentified ? 0 : 1, container.id,
        Container.Kind.allCases.firstIndex(of: container.kind) ?? 0
      )
    }
    named.sort { rank($0.container) < rank($1.container) }
    var containerOfNode = [Int?](repeating: nil, count: tree.nodes.count)
    for (number, entry) in named.enumerated() { containerOfNode[entry.root.node] = number }
    for node in tree.nodes.indices where containerOfNode[node] == nil {
      containerOfNode[node] = tree.nodes[node].parent.flatMap { containerOfNode[$0] }
    }
    containers = Ownership(bundles: bundles, listedUsers: appList.groupUsers, reader: tree.reader).attribute(
      named.map(\.container))
    (self.survey, self.bundles, self.containerOfNode, roots) = (
      survey, bundles, containerOfNode, named.map(\.root)
    )
  }

  var folders: [EvidenceFolder] {
    zip(survey.listing.folders, survey.tree.folderNodes).compactMap { folder, node in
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

  /// Without the folders that have files below them, which archives list or not as they please.
  var bareEntries: [(container: Int?, path: String)] {
    survey.listing.bareEntries.compactMap { listedPath in
      let (node, isWhole) = nearestNode(to: listedPath)
      return isWhole ? nil : (containerOfNode[node], path(listedPath, in: containerOfNode[node]))
    }
  }

  /// The links that stand where a container or one of its main folders should, with all of it behind them.
  var gapsBehindLinks: [(path: String, reason: String)] {
    let tree = survey.tree
    let surroundings = (0..<3).reversed().map { tree.name(above: FolderTree.top, by: $0) }
    let parentsOfContainers = Set(roots.filter { $0.kind != .bundle }.compactMap { tree[$0.node].parent })
    return survey.listing.bareEntries.filter { !$0.hasSuffix("/") }.compactMap { link in
      let (steps, node) = (link.steps, nearestNode(to: link).node)
      let (names, container) = (surroundings + steps, containerOfNode[node])
      if let container, ["Documents", "Library", "tmp"].contains(path(link, in: container)) {
        return (link + "/", "a link, which is not followed; copy the folder itself")
      }
      // On a device, links lie beside all kinds of folders, and only a container is named by a UUID.
      let isOnDevice = sequence(first: node) { tree[$0].parent }.contains(where: survey.deviceNodes.contains)
      let isBesideContainer =
        parentsOfContainers.contains(node) && tree.path(of: node).steps == steps.dropLast()
        && (!isOnDevice || steps.last?.isUUID == true)
      // A container whose main folders are all links has no file to be recognised by.
      let isMainFolder =
        ["Documents", "Library", "tmp"].contains(steps.last)
        && (survey.deviceNodes.isEmpty && steps.count == 1 || Survey.leadsToContainers(names.dropLast()))
      let isNamedSo = container == nil && (isMainFolder || Survey.leadsToContainers(names))
      return isBesideContainer || isNamedSo ? (link + "/", Evidence.linkedContainer) : nil
    }
  }

  /// The paths of the bundles that are no container of their own, by the container that they lie in. Old
  /// Simulators keep `Bank.app` beside `Documents`. A name proves nothing, since `com.example.app` is a
  /// common name for a folder of data.
  var bundlePaths: [Int?: [String]] {
    let tree = survey.tree
    return tree.nodes.indices.reduce(into: [:]) { paths, node in
      let container = containerOfNode[node]
      guard let stem = tree[node].name.removing(suffix: ".app"),
        container.map({ roots[$0].node == tree[node].parent }) ?? true,
        tree.has(file: stem, in: node) || tree.plist("Info.plist", in: node)?["CFBundleIdentifier"] != nil
      else { return }
      paths[container, default: []].append(path(tree.path(of: node), in: container))
    }
  }

  func place(ofGap listedPath: String) -> (container: Int?, path: String) {
    guard listedPath != "." else { return (nil, listedPath) }
    let container = containerOfNode[nearestNode(to: listedPath).node]
    let path = path(listedPath, in: container)
    return (container, path.isEmpty ? "." : path)
  }

  /// A list that cannot be read names nobody here, and is a gap when it is scanned.
  private static func listedApps(in tree: FolderTree) -> [String: String] {
    tree.nodes.filter { $0.name == "FrontBoard" }.reduce(into: [:]) { apps, folder in
      func open(_ suffix: String) -> (any ByteSource)? {
        folder.files.named("applicationState.db" + suffix).flatMap { try? tree.reader.open($0).source }
      }
      guard let main = open(""), let database = try? SQLiteDatabase(main, wal: open("-wal")) else { return }
      apps.merge(ApplicationState.apps(in: database)) { first, _ in first }
    }
  }

  private func nearestNode(to listedPath: String) -> (node: Int, isWhole: Bool) {
    var node = FolderTree.top
    for step in listedPath.steps {
      guard let child = survey.tree.node(step, from: node) else { return (node, false) }
      node = child
    }
    return (node, true)
  }

  private func path(_ listedPath: String, in container: Int?) -> String {
    guard let container else { return listedPath }
    let top = survey.tree[roots[container].node]
    let path = listedPath.relativePath(after: top.pathLength)
    // A bundle's paths are the same in an .ipa as on a device.
    if case .looseBundle = roots[container].sign { return top.name.appending(step: path) }
    if case .shared(_, isDocuments: true) = roots[container].sign { return "Documents".appending(step: path) }
    return path
  }
}
