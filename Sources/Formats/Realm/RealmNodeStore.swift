import ResidueModel

/// Loads the nodes of a Realm file, limits the work spent on them, and remembers which have been decoded.
///
/// One version of a Realm is a tree, so loading a node twice is reported as damage. This also rules out
/// cycles.
final class RealmNodeStore {
  /// The most values that may be held in memory between calls of ``releaseValues()``.
  private static let maxHeldValues: Int = 8 << 20

  let source: any ByteSource
  private(set) var decoded: RealmNodeSet
  private var recent: [Int] = []
  private var held: Int = 0
  private var allowance: Int

  init(_ source: any ByteSource) {
    self.source = source
    decoded = RealmNodeSet(fileSize: source.size)
    // A small file can hold many values: a node of 256 zeros takes only 12 bytes, including its reference.
    allowance = source.size * 32 + 100_000
  }

  func node(at offset: Int) throws(FormatError) -> RealmNode {
    let node = try RealmNode(at: offset, in: source)
    guard !decoded[offset] else { throw .invalid("second reference to a Realm node", offset: offset) }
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

  /// Builds `count` values with `make`, after checking the untrusted count against the limits.
  func values<Element>(_ count: Int, _ make: (Int) throws -> Element) throws -> [Element] {
    guard count >= 0, count <= Self.maxHeldValues - held else {
      throw FormatError.limit("values held in memory")
    }
    try spend(work: count)
    held += count
    return try (0..<count).map(make)
  }

  /// Runs `body`. If it throws, the nodes it loaded are marked as not decoded, so that
  /// ``RealmLeftoverScanner`` still searches them.
  func undoingOnFailure<Result>(_ body: () throws -> Result) rethrows -> Result {
    recent.removeAll(keepingCapacity: true)
    do { return try body() } catch {
      for offset in recent { decoded[offset] = false }
      throw error
    }
  }

  /// Resets the count of values held in memory. Call this once the decoded values have been passed on.
  func releaseValues() { held = 0 }

  enum Tree {
    /// A B+tree of values. An inner node holds a list of offsets, then its children, then a total count.
    case values
    /// A tree whose leaves are clusters, which each hold a batch of objects column by column. An inner node
    /// holds its object keys, depth and total count, then its children.
    case clusters
  }

  /// Visits a tree's leaves in order. If a child cannot be loaded, calls `skip`, which by default rethrows.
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

  /// Decodes every leaf of a B+tree, and returns the values in order.
  func joinLeaves(of root: RealmNode, _ decode: (RealmNode) throws -> [Value]) throws -> [Value] {
    var values: [Value] = []
    try forEachLeaf(of: .values, root: root) { values += try decode($0) }
    return values
  }
}
