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

  func isOlderVersion(_ match: Match) -> Bool {
    guard match.state != .live, !detector.listsEveryPlace || match.known == nil else { return false }
    // An event that was sent and deleted is no older version of another event.
    if let event = match.event, !liveEvents.contains(event) { return false }
    return match.isFragment
      ? live.explains(match) || whole.explains(match) : live.explains(match, allowingOverlap: false)
  }

  /// Whether it is a number or an address in a public record, which makes it a business's.
  func isPublicContact(_ match: Match) -> Bool {
    match.exception == nil && [.email, .phone, .phoneField].contains(detector.rules[match.rule].ruleID)
      && judgement?.isPublic(match) == true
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
