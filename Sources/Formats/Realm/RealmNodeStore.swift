import ResidueModel

/// Hands out each node of a Realm once, and remembers which were decoded.
///
/// One version of a Realm is a tree, so a node that is asked for twice is damage. That rules out cycles.
final class RealmNodeStore {
  /// Values decoded before any of them is handed on.
  private static let heldValues: Int = 8 << 20

  let source: any ByteSource
  private(set) var decoded: RealmNodeSet
  private var recent: [Int] = []
  private var held: Int = 0
  private var allowance: Int

  init(_ source: any ByteSource) {
    self.source = source
    decoded = RealmNodeSet(fileSize: source.size)
    // A leaf of 256 zeros takes 12 bytes with its reference, so a file can hold more values than bytes.
    allowance = source.size * 32 + 100_000
  }

  func node(at offset: Int) throws(FormatError) -> RealmNode {
    let node = try RealmNode(at: offset, in: source)
    guard !decoded[offset] else { throw .invalid("shared Realm node", offset: offset) }
    try spend(work: node.extent.count)
    decoded[offset] = true
    recent.append(offset)
    return node
  }

  func child(_ index: Int, of parent: RealmNode) throws(FormatError) -> RealmNode {
    try node(at: parent.integer(index))
  }

  func optionalChild(_ index: Int, of parent: RealmNode) throws(FormatError) -> RealmNode? {
    guard let offset = parent.reference(index) else { return nil }
    return try node(at: offset)
  }

  func spend(work: Int) throws(FormatError) {
    guard work <= allowance else { throw .limit("values in a Realm of this size") }
    allowance -= work
  }

  /// Makes `count` values, where `count` came from evidence.
  func values<Element>(_ count: Int, _ make: (Int) throws -> Element) throws -> [Element] {
    guard count >= 0, count <= Self.heldValues - held else {
      throw FormatError.limit("values held in memory")
    }
    try spend(work: count)
    held += count
    return try (0..<count).map(make)
  }

  /// If `body` throws, the nodes that it took count as not decoded, which leaves them to the string scan.
  func undoingOnFailure<Result>(_ body: () throws -> Result) rethrows -> Result {
    recent.removeAll(keepingCapacity: true)
    do { return try body() } catch {
      for offset in recent { decoded[offset] = false }
      throw error
    }
  }

  /// Says that the values made so far have been handed on.
  func releaseValues() { held = 0 }

  enum Tree {
    /// A B+tree of values. An inner node has its children between their offsets and their total.
    case values
    /// A tree of objects. An inner node has keys, depth and total before its children.
    case clusters
  }

  /// Visits the leaves in order. A child that cannot be loaded goes to `skip`, which may throw.
  func forEachLeaf(
    of tree: Tree, root: RealmNode, skip: (FormatError) throws -> Void = { throw $0 },
    _ visit: (RealmNode) throws -> Void
  ) throws {
    var path = [(node: root, next: tree == .values ? 1 : 3)]
    while let (node, next) = path.popLast() {
      guard node.isInner else {
        try visit(node)
        continue
      }
      guard node.width > 0 else { throw FormatError.invalid("Realm tree", offset: node.offset) }
      guard next < node.count - (tree == .values ? 1 : 0) else { continue }
      path.append((node, next + 1))
      do { path.append((try child(next, of: node), tree == .values ? 1 : 3)) } catch { try skip(error) }
    }
  }

  /// The values of all leaves of a B+tree.
  func joinLeaves(of root: RealmNode, _ decode: (RealmNode) throws -> [Value]) throws -> [Value] {
    var values: [Value] = []
    try forEachLeaf(of: .values, root: root) { values += try decode($0) }
    return values
  }
}
