import ResidueEssentials
import ResidueModel

/// Collects the matches of one file and its companion files, and merges repeats.
///
/// The same token in 500 rows of one column becomes a single match whose ``Match/count`` is 500.
package struct FileObservations {
  private struct Key: Hashable {
    let rule: Int
    let known: Int?
    let exception: Int?
    let value: Bytes
    let state: DataState
    let location: String
    let owner: String?
    let event: String?
    let statement: String?
  }

  private let detector: Detector
  private var matches: [Match] = []
  private var positions: [Key: Int] = [:]
  /// The last match's record identity and key path, and the same with placeholders for ids and numbers. They
  /// are cached because the next match is usually in the same column.
  private var latest: (steps: [String], template: String) = ([], "")
  private var isOverflowing: Bool = false

  package init(_ detector: Detector) { self.detector = detector }

  /// The reason for a gap if the file had too many matches to keep. Otherwise empty.
  package var damage: [String] { isOverflowing ? [FormatError.limit("findings per file").description] : [] }

  package var hasKnownValue: Bool { matches.contains { $0.known != nil } }

  /// Whether any match is a phone number or an e-mail address. The surrounding columns may show that such a
  /// contact belongs to a business.
  package var hasContact: Bool { matches.contains { $0.mayBePublicContact(by: detector) } }

  package mutating func add(_ more: [Match]) {
    for match in more { add(match) }
  }

  /// Adds the matches from the file's raw bytes that do not repeat a match from a record. Pass true for
  /// `asDeleted` if the carver read every live record, so that anything else must be deleted data.
  package mutating func addRaw(matches more: [Match], asDeleted: Bool) {
    guard !more.isEmpty else { return }
    let known = EarlierMatches(matches)
    for match in more where !known.explains(match) {
      add(asDeleted ? match.updatingProvenance { $0.state = .remnant } : match)
    }
  }

  /// Applies ``Judge``'s steps for one file, and returns the remaining matches followed by those of
  /// `columns`.
  package func judged(with columns: ClassifiedColumns? = nil, isInBundle: Bool = false) -> [Match] {
    guard !matches.isEmpty || columns?.columns.isEmpty == false || columns?.marked.isEmpty == false else {
      return []
    }
    return Judge.judgeFile(FileScope(matches, columns: columns, isInBundle: isInBundle, by: detector))
  }

  private mutating func add(_ match: Match) {
    let steps = match.identity + match.keyPath.map(\.text)
    if steps != latest.steps { latest = (steps, LocationTemplate.of(steps.joined(separator: "\0"))) }
    let isListed = detector.listsEveryLocation && match.known != nil
    let key = Key(
      rule: match.rule, known: match.known, exception: match.exception, value: match.value,
      state: match.state,
      location: isListed ? Location(match.label + match.keyPath).printed : latest.template,
      owner: match.owner,
      event: match.event.map { LocationTemplate.of($0.map(\.text).joined(separator: "\0")) },
      statement: match.statement.map { LocationTemplate.of($0) })
    // Known values get a higher limit, so that a flood of other matches cannot crowd out a canary.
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
