import ResidueFormats
import ResidueModel

/// A ``Listing`` arranged as a tree of folders. A node is referred to by its index in ``nodes``.
///
/// Folders with no file below them are left out, since many archives do not record them.
struct FolderTree {
  struct Node {
    let name: String
    let parent: Int?
    /// The length in bytes of the folder's path in the listing.
    let pathLength: Int
    var children: [String: Int] = [:]
    var files: [EvidenceFile] = []
  }

  static let top: Int = 0
  private static let maxPlistBytes: Int = 16 << 20

  /// Every folder of the tree. A parent always comes before its children.
  private(set) var nodes: [Node]
  /// The node of each folder of the listing, in the listing's order.
  private(set) var folderNodes: [Int] = []
  let reader: any FileStoreReader
  /// The names of the folders above the evidence on disk, innermost last. Empty unless the evidence is a
  /// folder.
  private let enclosingFolders: [String]

  init(_ listing: Listing, at location: [String]) {
    nodes = [Node(name: location.last ?? "", parent: nil, pathLength: 0)]
    enclosingFolders = listing.packaging == "folder" ? location.dropLast() : []
    reader = listing.store.makeReader()
    var previous = (path: Bytes(), node: Self.top)
    for folder in listing.folders {
      // Consecutive folders of a listing share most of their path. So climb from the previous folder to the
      // common ancestor, instead of starting again at the top.
      let path = Bytes(utf8: folder.path)
      var node = previous.node
      while let parent = nodes[node].parent, !path.isWithin(previous.path.slice(upTo: nodes[node].pathLength))
      {
        node = parent
      }
      for step in path.slice(from: nodes[node].pathLength).parts(separatedBy: 47) where !step.isEmpty {
        node = child(step.string, of: node)
      }
      if nodes[node].files.isEmpty { nodes[node].files = folder.files }
      folderNodes.append(node)
      previous = (path, nodes[node].pathLength == path.count ? node : Self.top)
    }
  }

  subscript(node: Int) -> Node { nodes[node] }

  /// Returns the folder reached by following `path` down from `start`, or nil if there is none.
  func node(_ path: String..., from start: Int) -> Int? { descend(path, from: start) }

  func hasFolder(_ path: String..., in node: Int) -> Bool { descend(path, from: node) != nil }

  /// Returns `node` followed by each folder above it, up to the top of the evidence.
  func lineage(of node: Int) -> some Sequence<Int> { sequence(first: node) { nodes[$0].parent } }

  /// Returns the subfolders of `node`, sorted by name.
  func children(of node: Int?) -> [Int] {
    node.map { nodes[$0].children.sorted { $0.key < $1.key }.map(\.value) } ?? []
  }

  func path(of node: Int) -> String {
    lineage(of: node).reversed().dropFirst().map { nodes[$0].name }.joined(separator: "/")
  }

  /// Returns the name of the folder `levels` above `node`, even if that folder is outside the evidence.
  /// Returns an empty string if the name is unknown.
  func name(above node: Int, by levels: Int) -> String {
    guard levels > 0 else { return nodes[node].name }
    return nodes[node].parent.map { name(above: $0, by: levels - 1) }
      ?? enclosingFolders.dropLast(levels - 1).last ?? ""
  }

  func has(file name: String, in node: Int) -> Bool { nodes[node].files.named(name) != nil }

  /// Parses a property list in a folder, keeping whatever is readable if the file is damaged.
  func plist(_ name: String, in node: Int?) -> Value? {
    guard let node, let file = nodes[node].files.named(name),
      let bytes = try? reader.open(file).source.read(at: 0, upTo: Self.maxPlistBytes)
    else { return nil }
    return PropertyList.salvage(bytes).value
  }

  private func descend(_ path: [String], from start: Int) -> Int? {
    path.reduce(start) { node, name in node.flatMap { nodes[$0].children[name] } }
  }

  private mutating func child(_ name: String, of parent: Int) -> Int {
    if let known = nodes[parent].children[name] { return known }
    let start = parent == Self.top ? 0 : nodes[parent].pathLength + 1
    nodes.append(Node(name: name, parent: parent, pathLength: start + name.utf8.count))
    nodes[parent].children[name] = nodes.count - 1
    return nodes.count - 1
  }
}

extension Bytes {
  fileprivate func isWithin(_ folder: Bytes) -> Bool {
    hasPrefix(folder) && (count == folder.count || self[folder.count].is("/"))
  }
}
