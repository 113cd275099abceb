import ResidueEssentials
import ResidueModel

extension Reconciler {
  /// Gathers the matches of one file and its companions.
  package struct File {
    private struct Key: Hashable {
      let rule: Int
      let canary: Int?
      let exception: Int?
      let value: Bytes
      let state: DataState
      let place: String
      let owner: String?
      let event: String?
      let statement: String?
    }

    private struct Pair: Hashable {
      let place: String?
      let value: Bytes
    }

    private let detector: Detector
    private var entries: [Match] = []
    private var positions: [Key: Int] = [:]
    private var tallies: [Tally] = []
    /// The next match is usually in the same column.
    private var latest: (steps: [String], template: String) = ([], "")
    private var isOverflowing: Bool = false

    package init(_ detector: Detector) { self.detector = detector }

    /// Why matches were left out.
    package var damage: [String] { isOverflowing ? [FormatError.limit("findings per file").description] : [] }

    package mutating func add(_ matches: [Match]) {
      for match in matches { add(match) }
    }

    /// An app's bundle holds only samples of personal data. A number or an address in a public record is a business's.
    package mutating func add(_ judgement: Judgement, isInBundle: Bool = false) {
      if !isInBundle { tallies += judgement.tallies }
      // Only matches leave a worker, so the hashes go in one that has no value and that no logout reports.
      if !isInBundle, !judgement.cellHashes.isEmpty, let rule = detector.index(of: .falseAlarm) {
        entries.append(Match(rule: rule) { $0.columnHashes = judgement.cellHashes })
      }
      guard let business = detector.index(of: .businessContact) else { return }
      let contacts = [RuleID.email, .phone, .phoneField].compactMap(detector.index)
      for (index, match) in entries.enumerated()
      where contacts.contains(match.rule) && match.exception == nil && judgement.isPublic(match) {
        entries[index] = match.with {
          ($0.loweredRule, $0.rule, $0.detail) = (
            match.rule, business, "It stands in a record that is probably public"
          )
        }
      }
    }

    /// Adds what the raw pass found and no record explains. In a store that was read whole, that is a remnant.
    package mutating func add(raw matches: [Match], asRemnants: Bool) {
      guard !matches.isEmpty else { return }
      let known = KnownMatches(entries)
      for match in matches where !known.explains(match) {
        add(asRemnants ? match.with { $0.state = .remnant } : match)
      }
    }

    package var matches: [Match] { tallies.isEmpty ? ofValues : ofValues + ofColumns }

    /// A column is left out if a canary or a more specific rule has all its values.
    private var ofColumns: [Match] {
      let known = Set(
        entries.lazy.filter { !$0.isCopy }.map {
          Pair(place: $0.keyPath.last?.text, value: $0.value)
        })
      return tallies.flatMap { tally -> [Match] in
        let isKnown = tally.samples.allSatisfy {
          known.contains(Pair(place: $0.keyPath.last?.text, value: $0.value))
        }
        // An address book is more than its numbers.
        let isWhole = tally.samples.first?.rule == detector.index(of: .contacts)
        guard !isKnown || isWhole || tally.distinct > tally.samples.count, let last = tally.samples.last
        else {
          return []
        }
        var rest = last.with { site in
          site.otherValues = tally.distinct - tally.samples.count
          site.otherNames = tally.names.isEmpty ? nil : tally.names
        }
        rest.count = tally.count - tally.samples.count + 1
        return tally.samples.dropLast() + [rest]
      }
    }

    /// A live value is not reported again for its older copies, nor a rebuilt record for its fragments.
    private var ofValues: [Match] {
      guard entries.contains(where: { $0.state != .live }) else { return entries.map(finished) }
      let live = KnownMatches(
        entries.lazy.filter { $0.state == .live && !$0.value.isEmpty })
      let whole = KnownMatches(entries.lazy.filter { !$0.isFragment })
      let liveEvents = Set(entries.lazy.filter { $0.state == .live }.compactMap(\.event))
      func isCopy(_ match: Match) -> Bool {
        guard !detector.listsEveryPlace || match.canary == nil else { return false }
        // An event that was sent and deleted is no older copy of another event.
        if let event = match.event, !liveEvents.contains(event) { return false }
        return match.isFragment
          ? live.explains(match) || whole.explains(match) : live.explains(match, allowingOverlap: false)
      }
      return entries.filter { $0.state == .live || !isCopy($0) }.map(finished)
    }

    private func finished(_ match: Match) -> Match {
      if match.isCopy { return match.with { $0.canary = nil } }
      return match.exception.map { match.lowered(by: detector.exceptions[$0]) } ?? match
    }

    private mutating func add(_ match: Match) {
      let steps = match.identity + match.keyPath.map(\.text)
      if steps != latest.steps { latest = (steps, PlaceTemplate.of(steps.joined(separator: "\0"))) }
      let isListed = detector.listsEveryPlace && match.canary != nil
      let key = Key(
        rule: match.rule, canary: match.canary, exception: match.exception, value: match.value,
        state: match.state,
        place: isListed
          ? Place(match.label + match.keyPath).printed : latest.template,
        owner: match.owner,
        event: match.event.map { PlaceTemplate.of($0.map(\.text).joined(separator: "\0")) },
        statement: match.statement.map { PlaceTemplate.of($0) })
      // A flood of other findings must not crowd a canary out.
      let limit = match.canary == nil ? Limits.findings : Limits.findings * 2
      if let position = positions[key] {
        entries[position].count += 1
      } else if entries.count < limit {
        positions[key] = entries.count
        entries.append(match)
      } else {
        isOverflowing = true
      }
    }
  }
}
