import ResidueModel

/// Everything that an app's container holds at one time, as hashes. A logout builds one for the fresh install
/// and one for the signed-in app, and ``KeptContents`` compares the signed-out app with both.
package struct ContainerContents: Sendable {
  /// The content hash of every piece. See ``StoredLocation/Piece``.
  private(set) var pieces: Set<Int> = []
  /// The hashes of every file that holds a piece, and of every key path that leads to one. See
  /// ``StoredLocation/hashes(inFile:)``.
  private(set) var locations: Set<Int> = []
  /// How many pieces each location holds, counted separately for each ``StoredLocation/Piece/wording``.
  private(set) var counts: [Int: Int] = [:]

  package init() {}

  package mutating func add(_ stored: [StoredLocation], inFile path: String) {
    guard !stored.isEmpty else { return }
    let file = Self.hash(ofPath: path)
    for location in stored {
      let hashes = location.hashes(inFile: file)
      locations.formUnion(hashes)
      for piece in location.pieces {
        pieces.insert(piece.content)
        counts[piece.slot(at: hashes), default: 0] += 1
      }
    }
  }

  /// Returns a hash of `path` that ignores generated names, so that `tmp/<UUID>.dat` has the same hash for
  /// every UUID.
  package static func hash(ofPath path: String) -> Int {
    let steps = path.split(separator: "/").map { isShard($0) ? "00" : $0 }
    return Bytes(utf8: LocationTemplate.of(path: steps.joined(separator: "/"), app: nil)).valueHash
  }

  /// Returns the path that represents all files of a folder in a fingerprint. Trailing folders with generated
  /// names are dropped, so `Library/Caches/images/a3/9f2c41.jpg` gives `Library/Caches/images/*`.
  package static func folder(of path: String) -> String {
    var folders = path.split(separator: "/").dropLast()
    while let last = folders.last, isShard(last) || LocationTemplate.of(String(last)) == "*" {
      folders.removeLast()
    }
    return (folders + ["*"]).joined(separator: "/")
  }

  /// Returns whether a folder's name is one or two hex digits, as when a cache sorts files by the start of a
  /// hash.
  private static func isShard(_ name: Substring) -> Bool {
    name.utf8.count <= 2 && name.utf8.allSatisfy(\.isHexDigit)
  }
}

extension StoredLocation {
  /// Returns a hash for each prefix of the location. `cart › items` gives three: for the file, for `cart` and
  /// for `cart › items`. Ids and numbers in the steps are ignored.
  func hashes(inFile file: Int) -> [Int] {
    steps.reduce(into: [file]) { hashes, step in
      hashes.append(Bytes(utf8: LocationTemplate.of(step.text)).valueHash(after: hashes[hashes.count - 1]))
    }
  }
}

extension StoredLocation.Piece {
  /// Returns the piece's key in ``ContainerContents/counts``, given the hashes of its location.
  func slot(at hashes: [Int]) -> Int { hashes[hashes.count - 1] &+ (wording ?? 0) }
}
