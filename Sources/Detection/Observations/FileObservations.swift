import ResidueEssentials
import ResidueModel

/// Gathers the matches of one file and its companions, and counts the repeats of a value at one kind of place.
package struct FileObservations {
  private struct Key: Hashable {
    let rule: Int
    let known: Int?
    let exception: Int?
    let value: Bytes
    let state: DataState
    let place: String
    let owner: String?
    let event: String?
    let statement: String?
  }

  private let detector: Detector
  private var matches: [Match] = []
  private var positions: [Key: Int] = [:]
  /// The next match is usually in the same column.
  private var latest: (steps: [String], template: String) = ([], "")
  private var isOverflowing: Bool = false

  package init(_ detector: Detector) { self.detector = detector }

  /// Why matches were left out.
  package var damage: [String] { isOverflowing ? [FormatError.limit("findings per file").description] : [] }

  package var hasKnownValue: Bool { matches.contains { $0.known != nil } }

  /// Whether it has a phone number or an e-mail address, which the columns around it may show to be a business's.
  package var hasContact: Bool { matches.contains { $0.mayBePublicContact(by: detector) } }

  package mutating func add(_ more: [Match]) {
    for match in more { add(match) }
  }

  /// Adds what the raw pass found and no record explains. In a store that was read whole, that is a remnant.
  package mutating func add(raw more: [Match], asRemnants: Bool) {
    guard !more.isEmpty else { return }
    let known = KnownMatches(matches)
    for match in more where !known.explains(match) {
      add(asRemnants ? match.placed { $0.state = .remnant } : match)
    }
  }

  /// The matches that stand, and after them those of the file's `columns`.
  package func judged(with columns: Judgement? = nil, isInBundle: Bool = false) -> [Match] {
    guard !matches.isEmpty || columns?.columns.isEmpty == false || columns?.marked.isEmpty == false else {
      return []
    }
    return Judge.judge(FileScope(matches, columns: columns, isInBundle: isInBundle, by: detector))
  }

  private mutating func add(_ match: Match) {
    let steps = match.identity + match.keyPath.map(\.text)
    if steps != latest.steps { latest = (steps, PlaceTemplate.of(steps.joined(separator: "\0"))) }
    let isListed = detector.listsEveryPlace && match.known != nil
    let key = Key(
      rule: match.rule, known: match.known, exception: match.exception, value: match.value,
      state: match.state,
      place: isListed ? Place(match.label + match.keyPath).printed : latest.template, owner: match.owner,
      event: match.event.map { PlaceTemplate.of($0.map(\.text).joined(separator: "\0")) },
      statement: match.statement.map { PlaceTemplate.of($0) })
    // A flood of other findings must not crowd a canary out.
    let limit = match.known == nil ? Limits.findings : Limits.findings * 2
    if let position = positions[key] {
      matches[position].count += 1
    } else if matches.count < limit {
      positions[key] = matches.count
      matches.append(match)
    } else {
      isOverflowing = true
    }
  }
}
