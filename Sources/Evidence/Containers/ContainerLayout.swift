/// Names and orders the containers of a survey, and gives every folder its place among them.
struct ContainerLayout {
  let containers: [Container]
  let bundles: [AppBundle]
  private let survey: Survey
  /// In the order of ``containers``.
  private let roots: [Survey.Root]
  private let containerOfNode: [Int?]

  init(_ survey: Survey) {
    let tree = survey.tree
    var bundles: [AppBundle] = []
    var named = survey.roots.map { root in
      let bundle = AppBundle(at: root, in: tree)
      if let bundle { bundles.append(bundle) }
      return (root: root, container: ContainerNaming(root: root, tree: tree).container(holding: bundle))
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
    containers = Ownership(bundles: bundles, reader: tree.reader).attribute(named.map(\.container))
    (self.survey, self.bundles, self.containerOfNode, roots) = (
      survey, bundles, containerOfNode, named.map(\.root)
    )
  }

  var folders: [EvidenceFolder] {
    zip(survey.listing.folders, survey.tree.folderNodes).map { folder, node in
      let container = containerOfNode[node]
      return EvidenceFolder(
        container: container, path: path(folder.path, in: container), files: folder.files,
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

  func place(ofGap listedPath: String) -> (container: Int?, path: String) {
    guard listedPath != "." else { return (nil, listedPath) }
    let container = containerOfNode[nearestNode(to: listedPath).node]
    let path = path(listedPath, in: container)
    return (container, path.isEmpty ? "." : path)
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
    return path
  }
}
