import ResidueModel

/// What walking the trees showed about each page. Recovery looks only where this points it.
final class SQLitePageUsage {
  struct Visit {
    let root: Int
    let walk: Int
  }

  private var walks: Int = 0
  private(set) var visits: [Int: Visit] = [:]
  /// Tree pages with something in their free space.
  var pagesWithLeftovers: Set<Int> = []
  /// Where the unused end of an overflow page starts, if it is not blank.
  var overflowTails: [Int: Int] = [:]
  /// The cells of each page that could not be read.
  var brokenCells: [Int: Set<Int>] = [:]

  func startWalk(root: Int) -> Visit {
    walks += 1
    return Visit(root: root, walk: walks)
  }

  /// A page has one place in one tree, which rules out cycles.
  func claim(_ number: Int, for visit: Visit) throws(FormatError) {
    if let earlier = visits[number], earlier.root != visit.root || earlier.walk == visit.walk {
      throw .because("second reference to page", number)
    }
    visits[number] = visit
  }
}
