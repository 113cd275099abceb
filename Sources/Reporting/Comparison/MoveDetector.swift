import ResidueDetection
import ResidueModel

/// Follows known leaks through a refactor, so that a renamed key is one `moved` finding and not "1 new, 1
/// fixed".
///
/// Each location that has appeared must be matched with a different old location that is proven fixed and was
/// at least as bad. A refactor therefore cannot hide a leak: if one key is renamed and another is added, one
/// of the two stays `new`.
struct MoveDetector {
  /// A location that only the new report has, with the indices of the ``FindingChange``s that have it. There
  /// can be several, because one event can be in several files of an SDK queue.
  private typealias Arrival = (location: LeakLocation, changes: [Int])
  /// The locations that appeared and vanished for one rule and canary in one app.
  private typealias Group = (arrivals: [Arrival], vanished: [LeakLocation])

  /// The limit on comparisons for one rule in one app. Beyond it, moves are not detected and the findings
  /// stay `new`.
  private static let mostComparisons: Int = 250_000

  let before: DiffSide
  let after: DiffSide
  let proof: FixProof
  let queues: SDKQueues
  let references: SourceReference = .init()

  /// Returns `changes` with moved findings marked `moved`, and without the `fixed` changes for their old
  /// locations.
  func markMoves(in changes: [FindingChange]) -> [FindingChange] {
    var groups = groups(in: changes)
    guard !groups.isEmpty else { return changes }
    var found = groups.map(origins)
    // If `token` moved from `Chat.sqlite`, which is gone, to the new `Messages.sqlite`, then the file was
    // renamed. Knowing that, a second round can also match a column that was renamed at the same time.
    if case let renames = renames(in: groups, by: found), !renames.isEmpty {
      for index in groups.indices {
        groups[index].vanished = groups[index].vanished.map { $0.withFile(renamedTo: renames[$0.file]) }
      }
      found = groups.map(origins)
    }
    var changes = changes
    var moves: [Int: [(location: LeakLocation, origin: LeakLocation?)]] = [:]
    for (group, origins) in zip(groups, found) {
      for (arrival, origin) in zip(group.arrivals, origins) {
        let obstacle = origin == nil ? Self.obstacle(to: arrival.location, in: group) : nil
        for index in arrival.changes {
          moves[index, default: []].append((arrival.location, origin))
          changes[index].reason = changes[index].reason ?? obstacle
        }
      }
    }
    for (index, locations) in moves { Self.record(locations, in: &changes[index]) }
    let movedAway = Set(changes.flatMap(\.origins).map(\.key))
    return changes.filter { $0.status != .fixed || !movedAway.contains($0.finding.key) }
  }

  private func groups(in changes: [FindingChange]) -> [Group] {
    func kind(_ arrival: Arrival) -> DiffSide.Kind { after.kind(of: arrival.location.finding, in: nil) }
    let arrivals = arrivals(in: changes)
    guard !arrivals.isEmpty else { return [] }
    let departures = departures(in: changes, ofKinds: Set(arrivals.map(kind)))
    return arrivals.groups(by: kind).map { Group($0, departures[kind($0[0])] ?? []) }.filter {
      !$0.vanished.isEmpty
    }
  }

  /// Returns the new name of each old file that is gone and whose leaks all moved to one new file.
  private func renames(in groups: [Group], by origins: [[LeakLocation?]]) -> [DiffSide.LocationKey: String] {
    var targets: [DiffSide.LocationKey: Set<DiffSide.LocationKey>] = [:]
    for case (let arrival, let origin?) in zip(groups.flatMap(\.arrivals), origins.joined()) {
      targets[origin.file, default: []].insert(arrival.location.file)
    }
    return targets.filter { after.artifacts[$0.key] == nil }.compactMapValues { files in
      files.count == 1 ? files.first { before.artifacts[$0] == nil }?.name : nil
    }
  }

  /// Marks a change as `moved` if all its new locations have an origin and the finding is no worse. If one
  /// has no origin, the change keeps its status and shows that location first.
  private static func record(
    _ locations: [(location: LeakLocation, origin: LeakLocation?)], in change: inout FindingChange
  ) {
    let origins = locations.compactMap(\.origin)
    guard let first = origins.first else { return }
    change.origins = origins.map(\.finding).firstOfEach(by: \.key)
    if let unexplained = locations.first(where: { $0.origin == nil }) {
      return change.highlight(occurrence: unexplained.location.occurrence)
    }
    guard change.previous.flatMap({ worsening(from: $0, to: change.finding, isSameLocation: true) }) == nil
    else {
      return
    }
    change.status = .moved
    let wasReworded = first.occurrence.statement != nil && first.occurrence.path == change.finding.path
    change.reason =
      wasReworded
      ? "A log statement in the same source file has been reworded." : "It was at \(first.description)."
  }

  private func arrivals(in changes: [FindingChange]) -> [Arrival] {
    let all = changes.indices.flatMap { index -> [(location: LeakLocation, change: Int)] in
      let change = changes[index]
      let isNewLocation = change.status == .new && change.previous == nil && !change.isUnderNewerRule
      guard isNewLocation || !change.newSublocations.isEmpty else { return [] }
      let occurrences =
        change.newSublocations.isEmpty ? Self.occurrences(of: change.finding) : change.newSublocations
      return occurrences.map {
        (LeakLocation($0, of: change.finding, in: after, references: references), index)
      }
    }
    return all.groups { Self.identity(of: $0.location) }.map { ($0[0].location, $0.map(\.change)) }
  }

  /// Returns the old locations that are proven to be gone and were not accepted, by app, rule and canary.
  private func departures(in changes: [FindingChange], ofKinds kinds: Set<DiffSide.Kind>) -> [DiffSide.Kind:
    [LeakLocation]]
  {
    func isWanted(_ old: Finding) -> Bool { kinds.contains(before.kind(of: old, in: nil)) }
    let gone = changes.filter { $0.status == .fixed && isWanted($0.finding) }.map {
      (
        old: $0.finding,
        occurrences: queues.vanishedSublocations(of: $0.finding) ?? Self.occurrences(of: $0.finding)
      )
    }
    // A finding that is still present may have lost one of its log statements or row keys.
    let pairs = changes.compactMap { change in change.previous.map { (old: $0, new: change.finding) } }
    let shrunk = pairs.filter { isWanted($0.old) }.groups(by: \.old.key).map { partners in
      let old = partners[0].old
      let now = Sublocations(partners.map(\.new), migration: nil, asBaseline: false)
      return (old: old, occurrences: queues.vanishedSublocations(of: old) ?? now.unknown(in: old))
    }
    let locations =
      (gone + shrunk.filter { !$0.occurrences.isEmpty && proof.verify($0.old).status == .fixed })
      .flatMap {
        old, occurrences in
        occurrences.filter { $0.accepted != true }.map {
          LeakLocation($0, of: old, in: before, references: references)
        }
      }
    return Dictionary(grouping: locations.firstOfEach(by: Self.identity)) {
      before.kind(of: $0.finding, in: nil)
    }
  }

  /// Returns, for each location that has appeared, the vanished location that it moved from, or nil.
  private func origins(in group: Group) -> [LeakLocation?] {
    let locations = group.arrivals.map(\.location)
    let vanished = group.vanished
    guard !Self.isTooLarge(group) else { return locations.map { _ in nil } }
    let choices = locations.map { location in
      vanished.indices.compactMap { index in
        location.similarity(to: vanished[index]).flatMap { similarity in
          Self.worseningOfLocation(from: vanished[index], to: location) == nil
            ? (index: index, similarity: similarity) : nil
        }
      }.sorted { $0.similarity > $1.similarity }
    }
    // If two new locations could come from one old location, the more similar one is the move. In a tie the
    // accepted finding is the move, so that the unaccepted one stays `new` and fails the run.
    func rank(_ index: Int) -> Int {
      (choices[index].first?.similarity ?? 0) * 2 + (locations[index].finding.accepted == nil ? 0 : 1)
    }
    let order = locations.indices.sorted { rank($0) > rank($1) }
    var origins = [LeakLocation?](repeating: nil, count: locations.count)
    for (item, candidate) in BipartiteMatching.assignments(for: order.map { choices[$0].map(\.index) }) {
      origins[order[item]] = vanished[candidate]
    }
    return origins
  }

  private static func isTooLarge(_ group: Group) -> Bool {
    group.arrivals.count * group.vanished.count > mostComparisons
  }

  /// Explains why a new location that resembles a vanished one was not counted as a move. Returns nil if
  /// there is nothing to explain.
  private static func obstacle(to location: LeakLocation, in group: Group) -> String? {
    guard !isTooLarge(group) else {
      return "Too many findings of this kind have changed for the diff to tell which ones only moved."
    }
    let vanished = group.vanished
    if vanished.contains(where: location.lacksPublicSuffixList) {
      return
        "It may only have moved to another host of the same domain. Install libpsl so that the diff can compare domains."
    }
    return vanished.lazy.filter { location.similarity(to: $0) != nil }.compactMap { old in
      worseningOfLocation(from: old, to: location).map {
        "It may have moved from \(old.description), but it is worse now. \($0)"
      }
    }.first
  }

  /// Describes how a leak is worse at its new location. Returns nil if it is no worse.
  private static func worseningOfLocation(from old: LeakLocation, to new: LeakLocation) -> String? {
    if new.pathMentions.log, !old.pathMentions.log { return "It is now in a log." }
    if new.pathMentions.cache, !old.pathMentions.cache { return "It is now in a cache." }
    let isSameLocation = old.finding.placeFingerprint == new.finding.placeFingerprint || new.isOfRequest
    return worsening(from: old.finding, to: new.finding, isSameLocation: isSameLocation)
  }

  /// Describes how a finding is worse than an old one, or returns nil. At the same location, such as one
  /// request sent to another host, a higher number of tokens or rows is normal variation.
  private static func worsening(from old: Finding, to new: Finding, isSameLocation: Bool) -> String? {
    let pair = Regression.Pair(old: old, new: new, hasSameKindOfEvidence: true, isCustomRule: false)
    if let change = Regression.first(of: Regression.ofKnownLocation, in: pair) { return change.reason }
    let isCounted = !isSameLocation || new.hasSteadyCount
    return isCounted && new.distinctValues > max(old.distinctValues, 1)
      ? "It has \(new.distinctValues) different values, up from \(old.distinctValues)." : nil
  }

  private static func occurrences(of finding: Finding) -> [Occurrence] {
    let finer = finding.sublocations
    return finer.isEmpty ? Array(finding.occurrences.prefix(1)) : finer
  }

  /// Returns a key that is equal for duplicates of a location. In an SDK queue the key omits the file,
  /// because which file holds an event depends on timing.
  private static func identity(of location: LeakLocation) -> [String?] {
    let finding = location.finding
    return (finding.queue.map { [finding.app, $0, finding.rule, finding.canary] } ?? finding.key)
      + location.occurrence.sublocation
  }
}
