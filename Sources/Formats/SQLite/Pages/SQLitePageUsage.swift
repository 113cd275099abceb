import ResidueModel

/// Records what cursors found on each page while reading the b-trees. ``SQLiteRecovery`` uses this to skip
/// pages that hold only live rows.
final class SQLitePageUsage {
  /// One traversal of a b-tree: the tree's root page, and a serial number for the traversal.
  struct Traversal {
    let root: Int
    let serial: Int
  }

  private var traversalCount: Int = 0
  /// The latest traversal to reach each page, by page number. A page that no tree reaches has no entry.
  private(set) var visits: [Int: Traversal] = [:]
  /// The b-tree pages whose free space is not empty.
  var pagesWithLeftovers: Set<Int> = []
  /// For each overflow page with leftover bytes after its payload, the offset at which they start.
  var overflowTails: [Int: Int] = [:]
  /// The indexes of the cells that could not be read, by page number.
  var brokenCells: [Int: Set<Int>] = [:]

  func startTraversal(root: Int) -> Traversal {
    traversalCount += 1
    return Traversal(root: root, serial: traversalCount)
  }

  /// Records that a traversal reached a page. Throws if the page belongs to another tree or this traversal
  /// has already reached it, which rules out cycles.
  func claim(_ number: Int, for visit: Traversal) throws(FormatError) {
    if let earlier = visits[number], earlier.root != visit.root || earlier.serial == visit.serial {
      throw .because("second reference to page", number)
    }
    visits[number] = visit
  }
}
