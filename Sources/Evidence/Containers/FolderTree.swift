import ResidueFormats
import ResidueModel

/// A listing as a tree. Folders with no file below them are left out, as many archives leave them out.
struct FolderTree {
  struct Node {
    let name: String
    let parent: Int?
    /// The length in bytes of its path in the listing.
    let pathLength: Int
    var children: [String: Int] = [:]
    var files: [EvidenceFile] = []
  }

  static let top: Int = 0
  private static let mostPlistBytes: Int = 16 << 20

  /// A parent comes before its children.
  private(set) var nodes: [Node]
  /// The node of each folder in the listing.
  private(set) var folderNodes: [Int] = []
  let reader: any FileStoreReader
  /// The names of the folders that the source lies in, innermost last.
  private let surroundings: [String]

  init(_ listing: Listing, at location: [String]) {
    nodes = [Node(name: location.last ?? "", parent: nil, pathLength: 0)]
    surroundings = listing.packaging == "folder" ? location.dropLast() : []
    reader = listing.store.makeReader()
    var previous = (path: Bytes(), node: Self.top)
    for folder in listing.folders {
      // Neighbours in a listing share most of their path, so only the rest is looked up.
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

  func node(_ steps: String..., from start: Int) -> Int? {
    steps.reduce(start) { node, step in node.flatMap { nodes[$0].children[step] } }
  }

  /// The folders in a folder, in order of name.
  func children(of node: Int?) -> [Int] {
    node.map { nodes[$0].children.sorted { $0.key < $1.key }.map(\.value) } ?? []
  }

  func path(of node: Int) -> String {
    sequence(first: node) { nodes[$0].parent }.reversed().dropFirst().map { nodes[$0].name }.joined(
      separator: "/")
  }

  /// The name of the folder `levels` above a node, even where that is outside the source.
  func name(above node: Int, by levels: Int) -> String {
    guard levels > 0 else { return nodes[node].name }
    return nodes[node].parent.map { name(above: $0, by: levels - 1) }
      ?? surroundings.dropLast(levels - 1).last ?? ""
  }

  func has(file name: String, in node: Int) -> Bool { nodes[node].files.named(name) != nil }

  /// As much of a property list as can be read.
  func plist(_ name: String, in node: Int?) -> Value? {
    guard let node, let file = nodes[node].files.named(name),
      let bytes = try? reader.open(file).source.read(at: 0, upTo: Self.mostPlistBytes)
    else { return nil }
    return PropertyList.salvage(bytes).value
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
