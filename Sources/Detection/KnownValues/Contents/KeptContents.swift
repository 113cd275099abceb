import ResidueModel

/// Finds the data that one container kept through a logout, whether or not a rule recognises it.
///
/// A piece (a value, a row or a file) is kept if the signed-in app had the same content and the fresh install
/// does not account for it. Each piece of the fresh install accounts for one piece at the same location, even
/// with different content, since ids and times differ between installs. If the fresh install has one
/// `tmp/<UUID>.dat` and three are left after the logout, then two are kept.
package struct KeptContents {
  private let fresh: ContainerContents
  private let signedIn: ContainerContents
  /// For each key of ``ContainerContents/counts``, how many pieces of the fresh install are not yet paired
  /// with a piece that is left after the logout.
  private var unused: [Int: Int]

  /// Prepares the comparison. `files` must be all files of the signed-out container.
  package init(
    fresh: ContainerContents, signedIn: ContainerContents, files: [(path: String, places: [StoredLocation])]
  ) {
    self.fresh = fresh
    self.signedIn = signedIn
    unused = fresh.counts
    // First pair each unchanged value or file with its copy in the fresh install. Otherwise that copy could
    // be paired with one of the user's files at the same location, and hide it.
    for (path, locations) in files {
      let file = ContainerContents.hash(ofPath: path)
      for location in locations {
        let hashes = location.hashes(inFile: file)
        for piece in location.pieces where piece.wording == nil && fresh.pieces.contains(piece.content) {
          _ = useFreshPiece(in: piece.slot(at: hashes))
        }
      }
    }
  }

  /// Returns a match of `rule` for each location in the file that kept data, unless one of `survivors`
  /// already reports that location.
  ///
  /// A match's location ends at the first key that the fresh install lacks. If the fresh install has
  /// `settings` but not `settings › recent`, everything below `recent` becomes one match.
  package mutating func matches(
    in locations: [StoredLocation], ofFile path: String, besides survivors: [Match], rule: Int
  ) -> [Match] {
    let file = ContainerContents.hash(ofPath: path)
    let reported = ReportedLocations(survivors)
    var matches: [Match] = []
    var positions: [[LocationStep]: Int] = [:]
    for location in locations {
      let hashes = location.hashes(inFile: file)
      let count = location.pieces.count { isKept($0, in: $0.slot(at: hashes)) }
      guard count > 0, !reported.covers(location) else { continue }
      let isResponse = location.record.last?.kind == .request
      let firstNewStep =
        isResponse ? 0 : hashes.firstIndex { !fresh.locations.contains($0) } ?? location.steps.count
      let steps = Array(location.steps.prefix(max(firstNewStep, location.fewestSteps)))
      let record = steps.prefix { !$0.isName }
      let shown = isResponse ? location.record : Array(record)
      var provenance = Provenance()
      provenance.identity = record.map(\.text)
      provenance.keyPath = Array(steps.dropFirst(record.count))
      if let position = positions[shown + provenance.keyPath] {
        if !steps.isEmpty { matches[position].count += count }
      } else {
        positions[shown + provenance.keyPath] = matches.count
        var match = Match(Assessment(rule: rule, needsReview: true), label: shown, provenance: provenance)
        if !steps.isEmpty { match.count = count }
        matches.append(match)
      }
    }
    return matches
  }

  private mutating func isKept(_ piece: StoredLocation.Piece, in slot: Int) -> Bool {
    // If the fresh install has rows with the same wording, only rows beyond its count are kept. Content
    // cannot decide, since a user's row may differ from a sample row only in a numeric column, which is not
    // hashed.
    let isCounted = piece.wording != nil && fresh.counts[slot] != nil
    guard isCounted || !fresh.pieces.contains(piece.content) else { return false }
    return !useFreshPiece(in: slot) && signedIn.pieces.contains(piece.content)
  }

  private mutating func useFreshPiece(in slot: Int) -> Bool {
    guard let left = unused[slot], left > 0 else { return false }
    unused[slot] = left - 1
    return true
  }
}

/// The locations in one file at which other rules found a survivor, meaning data that outlasted the logout.
private struct ReportedLocations {
  /// The key path of each survivor, and every prefix of that path.
  private var paths: Set<[String]> = []
  private var records: Set<[LocationStep]> = []
  /// The key path of each map that directly contains a survivor.
  private var maps: Set<[String]> = []

  init(_ survivors: [Match]) {
    for match in survivors where match.state == .live {
      let path = match.identity + match.keyPath.map(\.text)
      for length in 0...path.count { paths.insert(Array(path.prefix(length))) }
      records.insert(match.label)
      if !path.isEmpty { maps.insert(path.dropLast()) }
    }
  }

  /// Returns whether a survivor already reports `location`. In a JSON file or a property list, a survivor
  /// also covers the single values in its map, as `token` covers `token_type`.
  func covers(_ location: StoredLocation) -> Bool {
    let path = location.steps.map(\.text)
    let isValueInDocument = location.fewestSteps == 0 && !path.isEmpty && location.pieces[0].wording == nil
    return paths.contains(path) || isValueInDocument && maps.contains(path.dropLast())
      || !location.record.isEmpty && records.contains(location.record)
  }
}
