import ResidueDetection
import ResidueMigration
import ResidueModel

/// Tells apart what lies at one place: the events, keys and log statements that hold a value.
struct FinerPlaces {
  private let known: [Occurrence]
  private let exact: Set<[String?]>
  private let migration: Migration?
  /// For a comparison with a report that names no events.
  let lastKeys: LastKeys

  /// `migration` is that of the report which has the findings.
  init(_ findings: [Finding], migration: Migration? = nil) {
    self.migration = migration
    known = findings.flatMap(\.occurrences).filter(\.hasFinerPlace).groups(by: \.finerPlace).map { $0[0] }
    exact = Set(known.map(\.finerPlace))
    lastKeys = LastKeys(of: findings)
  }

  /// Why the finding is more than these, if it is, and the finding with the new occurrence first.
  /// What could not be parsed on either side says nothing.
  func novelty(in finding: Finding) -> (reason: String, finding: Finding)? {
    guard !known.isEmpty else { return nil }
    let events = Set(finding.occurrences.compactMap(\.event))
    for (index, new) in finding.occurrences.enumerated()
    where new.hasFinerPlace && !exact.contains(new.finerPlace) {
      let sameEvent = known.filter { new.hasEvent(of: $0, thatStayed: $0.event.map(events.contains) == true) }
      guard !sameEvent.contains(where: { hasStatement(new, of: $0, in: finding) }) else { continue }
      var reordered = finding
      reordered.occurrences.insert(reordered.occurrences.remove(at: index), at: 0)
      let event = sameEvent.isEmpty ? new.event : nil
      return (
        event.map { "A new event or key holds it: \($0)." }
          ?? "A new log statement holds it: \(new.location).", reordered
      )
    }
    return nil
  }

  private func hasStatement(_ new: Occurrence, of old: Occurrence, in finding: Finding) -> Bool {
    guard new.statement != nil, old.statement != nil else { return new.statement == old.statement }
    guard let own = new.statementWords.map(StatementWords.init(printed:)),
      let theirs = old.statementWords.map(StatementWords.init(printed:))
    else {
      // Without their words, statements can only be counted.
      return Set(finding.occurrences.map(\.statement)).count <= Set(known.map(\.statement)).count
    }
    return own.isAlike(theirs) || migration?.isSameStatement(own, as: theirs) == true
  }
}

/// The findings in SDKs' queues. There a file's name, its being open or closed, and live against deleted are timing.
struct Queues {
  private struct Key: Hashable {
    let container: PlaceIndex.Container
    let names: [String?]

    init?(_ finding: Finding, in index: PlaceIndex) {
      guard let queue = finding.queue else { return nil }
      (container, names) = (index.container(finding.app), [queue, finding.rule, finding.canary])
    }
  }

  private let before: PlaceIndex
  private let after: PlaceIndex
  private let old: [Key?: FinerPlaces]
  private let new: [Key?: FinerPlaces]

  init(_ before: PlaceIndex, _ after: PlaceIndex) {
    func places(in index: PlaceIndex) -> [Key?: FinerPlaces] {
      Dictionary(grouping: index.report.findings.filter { $0.queue != nil }) { Key($0, in: index) }.mapValues
      {
        FinerPlaces($0, migration: index.migration)
      }
    }
    (self.before, self.after, old, new) = (before, after, places(in: before), places(in: after))
  }

  /// For a finding of the new scan. Nil unless the old one had the same kind of value in the same queue.
  func change(to finding: Finding, isAtKnownPlace: Bool) -> Change? {
    guard !old.isEmpty, let places = old[Key(finding, in: after)] else { return nil }
    if before.migration?.lacks(.events) == true, !isAtKnownPlace, !places.lastKeys.cover(finding) {
      return nil
    }
    guard let (reason, reordered) = places.novelty(in: finding) else {
      return Change(finding: finding, status: .unchanged, reason: nil)
    }
    return Change(finding: reordered, status: isAtKnownPlace ? .grew : .new, reason: reason)
  }

  /// Whether a finding of the old scan has only moved within its queue.
  func stillHolds(_ finding: Finding) -> Bool {
    guard let places = new[Key(finding, in: before)] else { return false }
    return before.migration?.lacks(.events) == true
      ? places.lastKeys.cover(finding) : places.novelty(in: finding) == nil
  }
}

extension Occurrence {
  var hasFinerPlace: Bool { event != nil || statement != nil }

  var finerPlace: [String?] {
    [event.map { PlaceTemplate.of(PlaceTemplate.unmasked($0)) }, statementWords ?? statement]
  }

  fileprivate func hasEvent(of known: Occurrence, thatStayed: Bool) -> Bool {
    guard let event, let other = known.event else { return event == known.event }
    return finerPlace[0] == known.finerPlace[0]
      || NamePattern(event).differsByIDs(from: NamePattern(other), thatStayed: thatStayed)
  }
}
