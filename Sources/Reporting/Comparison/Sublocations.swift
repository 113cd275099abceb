import ResidueDetection
import ResidueMigration
import ResidueModel

/// The events, row keys and log statements in which a set of findings occurs.
///
/// These are more precise than a fingerprint. For example, an email address in a log is one finding, but a
/// second statement that logs the address is a new sublocation, so the finding `grew`.
struct Sublocations {
  private let known: [Occurrence]
  private let exact: Set<[String?]>
  private let migration: Migration?

  /// Collects the sublocations of `findings`, whose report has the migration `migration`. With `asBaseline`,
  /// accepted occurrences are left out, so that they count as new once their accepted entry is removed.
  init(_ findings: [Finding], migration: Migration?, asBaseline: Bool) {
    self.migration = migration
    known = findings.flatMap(\.occurrences).filter {
      $0.hasSublocation && !(asBaseline && $0.accepted == true)
    }.firstOfEach(by: \.sublocation)
    exact = Set(known.map(\.sublocation))
  }

  /// Returns one occurrence for each of the finding's sublocations that is not in this set. Returns none if
  /// this set is empty, since a store that could not be parsed gives nothing to compare.
  func unknown(in finding: Finding) -> [Occurrence] {
    guard !known.isEmpty else { return [] }
    let events = Set(finding.occurrences.compactMap(\.event))
    return finding.sublocations.filter { new in
      !exact.contains(new.sublocation)
        && !known.contains {
          new.hasEvent(of: $0, thatStayed: $0.event.map(events.contains) == true)
            && hasStatement(new, of: $0, in: finding)
        }
    }
  }

  /// Returns a change with `status` if the finding has an unaccepted sublocation that is not in this set.
  /// Otherwise returns nil.
  func change(to finding: Finding, as status: FindingChange.Status) -> FindingChange? {
    let sublocations = unknown(in: finding).filter { $0.accepted != true }
    guard let first = sublocations.first else { return nil }
    var change = FindingChange(finding: finding, status: status, reason: nil, newSublocations: sublocations)
    change.highlight(occurrence: first)
    return change
  }

  private func hasStatement(_ new: Occurrence, of old: Occurrence, in finding: Finding) -> Bool {
    guard new.statement != nil, old.statement != nil else { return new.statement == old.statement }
    guard let own = new.statementWords.map(StatementWords.init(printed:)),
      let theirs = old.statementWords.map(StatementWords.init(printed:))
    else {
      // The statements' words were not recorded, so assume a match unless there are more statements than
      // before.
      return Set(finding.occurrences.map(\.statement)).count <= Set(known.map(\.statement)).count
    }
    return own.isAlike(theirs) || migration?.isSameStatement(own, as: theirs) == true
  }
}

extension FindingChange {
  /// Moves a new event, key or log statement to the front of the finding's occurrences, and names it in the
  /// reason.
  mutating func highlight(occurrence: Occurrence) {
    guard let index = finding.occurrences.firstIndex(of: occurrence) else { return }
    finding.occurrences.insert(finding.occurrences.remove(at: index), at: 0)
    reason =
      "A new \(occurrence.statement == nil ? "event or key" : "log statement") holds it: \(occurrence.event ?? occurrence.location)."
  }
}

extension Finding {
  /// The first occurrence in each event, row key and log statement of this finding.
  var sublocations: [Occurrence] { occurrences.filter(\.hasSublocation).firstOfEach(by: \.sublocation) }
}

extension Occurrence {
  var hasSublocation: Bool { event != nil || statement != nil }

  /// A lookup key made of the occurrence's event, with its ids replaced by `*`, and its log statement.
  var sublocation: [String?] {
    [
      event.map { LocationTemplate.of(LocationTemplate.replacingMasksWithIDs($0)) },
      statementWords ?? statement,
    ]
  }

  fileprivate func hasEvent(of known: Occurrence, thatStayed: Bool) -> Bool {
    guard let event, let other = known.event else { return event == known.event }
    return sublocation[0] == known.sublocation[0]
      || NamePattern(event).differsByIDs(from: NamePattern(other), thatStayed: thatStayed)
  }
}
