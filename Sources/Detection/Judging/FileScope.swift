import ResidueModel

/// The matches and columns of one file and its companions. The steps in ``Judge/file`` and ``Judge/columns``
/// query it to decide what to report.
final class FileScope {
  private struct Cell: Hashable {
    let name: String?
    let value: Bytes
  }

  let matches: [Match]
  let isInBundle: Bool
  let detector: Detector
  private let classified: ClassifiedColumns?
  /// The marks that apply to at least one value in the file.
  private lazy var marks: [MarkedLocation] = (classified?.marked.flatMap(\.marks) ?? []).uniqued()
  private lazy var live: EarlierMatches = .init(
    matches.lazy.filter { $0.state == .live && !$0.value.isEmpty })
  private lazy var whole: EarlierMatches = .init(matches.lazy.filter { !$0.isFragment })
  private lazy var liveEvents: Set<[LocationStep]> = Set(
    matches.lazy.filter { $0.state == .live }.compactMap(\.event))
  private lazy var matchedCells: Set<Cell> = Set(
    matches.lazy.filter { $0.copy == nil }.map { Cell(name: $0.keyPath.last?.text, value: $0.value) })

  init(_ matches: [Match], columns: ClassifiedColumns?, isInBundle: Bool, by detector: Detector) {
    self.matches = matches
    self.isInBundle = isInBundle
    self.detector = detector
    classified = columns
  }

  var columns: [ReportableColumn] { classified?.columns ?? [] }

  /// Returns whether `match` is redundant because the tester has marked its column.
  func isReplacedByMark(_ match: Match) -> Bool {
    marks.contains { mark in
      // A match of the mark's own rule would be counted twice, and the tester's mark overrules a guess.
      match.known == nil && (detector.rules[match.rule].ruleID == mark.rule || match.isGuess)
        && mark.covers(match.label + match.keyPath)
    }
  }

  /// The matches of the marked columns. The first column also carries the values of the matches that the
  /// marks replace, so that those values are still masked in the report.
  var markedMatches: [Match] {
    guard let marked = classified?.marked, !marked.isEmpty else { return [] }
    let replaced = (matches + columns.flatMap(\.matches)).filter(isReplacedByMark).flatMap {
      [$0.value] + [$0.storedForm].compactMap(\.self) + ($0.column?.otherNames ?? [])
    }
    return marked.enumerated().flatMap { $1.matches(masking: $0 == 0 ? replaced : []) }
  }

  /// Returns whether `match` is deleted data that only repeats a live value, or a fragment of a value that
  /// was also found whole.
  func isOlderVersion(_ match: Match) -> Bool {
    guard match.state != .live, !detector.listsEveryLocation || match.known == nil else { return false }
    // A deleted analytics event is a leak of its own, unless a live event has the same name and keys.
    if let event = match.event, !liveEvents.contains(event) { return false }
    return match.isFragment
      ? live.explains(match) || whole.explains(match) : live.explains(match, allowingOverlap: false)
  }

  /// Returns whether `match` is a phone number or e-mail address in a record that the classifier considers
  /// public, such as a shop's listing.
  func isPublicContact(_ match: Match) -> Bool {
    match.mayBePublicContact(by: detector) && classified?.isPublic(match) == true
  }

  /// The file's matches, with extra rules added to the canaries. If a column of personal data goes unreported
  /// because it holds only canaries and other matched values, those canaries also list the column's rule.
  var matchesWithColumnRules: [Match] {
    guard !columns.isEmpty, matches.contains(where: { $0.canary != nil }) else { return matches }
    let replaced = columns.filter {
      ($0.assessment.ceiling == nil || $0.assessment.needsReview) && hasMatchesForAllValues(of: $0)
    }
    let cells = replaced.flatMap { column in
      column.rows.samples.map {
        (Cell(name: $0.provenance.keyPath.last?.text, value: $0.value), [column.assessment.rule])
      }
    }
    let rules = Dictionary(cells, uniquingKeysWith: +)
    return matches.map { match in
      match.replacingMatches(of: rules[Cell(name: match.keyPath.last?.text, value: match.value)] ?? [])
    }
  }

  /// Returns whether every value in `column` already has a match under the same key.
  func hasMatchesForAllValues(of column: ReportableColumn) -> Bool {
    // A list of contacts is reported even if each of its phone numbers already has a match.
    column.assessment.rule != detector.index(of: .contacts)
      && column.rows.distinct <= column.rows.samples.count
      && column.rows.samples.allSatisfy {
        matchedCells.contains(Cell(name: $0.provenance.keyPath.last?.text, value: $0.value))
      }
  }
}
