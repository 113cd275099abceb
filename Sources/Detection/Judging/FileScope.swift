import ResidueModel

/// What the judge may ask about one file and its companions.
final class FileScope {
  private struct Cell: Hashable {
    let name: String?
    let value: Bytes
  }

  let matches: [Match]
  let isInBundle: Bool
  let detector: Detector
  private let judgement: Judgement?
  /// The marks that have taken a value in the file.
  private lazy var marks: [MarkedPlace] = (judgement?.marked.flatMap(\.marks) ?? []).uniqued()
  private lazy var live: KnownMatches = .init(matches.lazy.filter { $0.state == .live && !$0.value.isEmpty })
  private lazy var whole: KnownMatches = .init(matches.lazy.filter { !$0.isFragment })
  private lazy var liveEvents: Set<[Step]> = Set(
    matches.lazy.filter { $0.state == .live }.compactMap(\.event))
  private lazy var matchedCells: Set<Cell> = Set(
    matches.lazy.filter { $0.copy == nil }.map { Cell(name: $0.keyPath.last?.text, value: $0.value) })

  init(_ matches: [Match], columns: Judgement?, isInBundle: Bool, by detector: Detector) {
    self.matches = matches
    self.isInBundle = isInBundle
    self.detector = detector
    judgement = columns
  }

  var columns: [Column] { judgement?.columns ?? [] }

  /// Whether a column that the tester has marked stands for the match.
  func isReplacedByMark(_ match: Match) -> Bool {
    marks.contains { mark in
      // A match of the mark's own rule would be counted twice, and the mark answers a guess.
      match.known == nil && (detector.rules[match.rule].ruleID == mark.rule || match.isGuess)
        && mark.holds(match.label + match.keyPath)
    }
  }

  /// The matches of the marked columns. The first also masks the values of all that the marks replace.
  var markedMatches: [Match] {
    guard let marked = judgement?.marked, !marked.isEmpty else { return [] }
    let replaced = (matches + columns.flatMap(\.matches)).filter(isReplacedByMark).flatMap {
      [$0.value] + [$0.storedForm].compactMap(\.self) + ($0.column?.otherNames ?? [])
    }
    return marked.enumerated().flatMap { $1.matches(masking: $0 == 0 ? replaced : []) }
  }

  func isOlderVersion(_ match: Match) -> Bool {
    guard match.state != .live, !detector.listsEveryPlace || match.known == nil else { return false }
    // An event that was sent and deleted is no older version of another event.
    if let event = match.event, !liveEvents.contains(event) { return false }
    return match.isFragment
      ? live.explains(match) || whole.explains(match) : live.explains(match, allowingOverlap: false)
  }

  /// Whether it is a number or an address in a public record, which makes it a business's.
  func isPublicContact(_ match: Match) -> Bool {
    match.mayBePublicContact(by: detector) && judgement?.isPublic(match) == true
  }

  /// The file's matches, with each canary knowing the rule of a column that is no finding because of it.
  var matchesStandingInForColumns: [Match] {
    guard !columns.isEmpty, matches.contains(where: { $0.canary != nil }) else { return matches }
    let replaced = columns.filter {
      ($0.assessment.ceiling == nil || $0.assessment.needsReview) && hasAllValues(of: $0)
    }
    let cells = replaced.flatMap { column in
      column.rows.samples.map {
        (Cell(name: $0.site.keyPath.last?.text, value: $0.value), [column.assessment.rule])
      }
    }
    let rules = Dictionary(cells, uniquingKeysWith: +)
    return matches.map { match in
      match.standingIn(for: rules[Cell(name: match.keyPath.last?.text, value: match.value)] ?? [])
    }
  }

  func hasAllValues(of column: Column) -> Bool {
    // An address book is more than its numbers.
    column.assessment.rule != detector.index(of: .contacts)
      && column.rows.distinct <= column.rows.samples.count
      && column.rows.samples.allSatisfy {
        matchedCells.contains(Cell(name: $0.site.keyPath.last?.text, value: $0.value))
      }
  }
}
