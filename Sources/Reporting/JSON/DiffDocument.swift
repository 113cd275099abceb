import ResidueModel

/// The JSON form of a diff.
struct DiffDocument: Encodable {
  struct Side: Encodable {
    let sources: [SourceDescription]
    let options: SearchDescription
  }

  /// The `issues` member: the new and grown issues in a diff, or the old report's issues in a retest.
  enum Issues: Encodable {
    case worse([ReportIssue])
    case retested([Retest.Issue])

    func encode(to encoder: any Encoder) throws {
      switch self {
      case .worse(let issues): try issues.encode(to: encoder)
      case .retested(let issues): try issues.encode(to: encoder)
      }
    }
  }

  let schemaVersion: Int = Report.currentSchemaVersion
  let tool: Tool = .init()
  let old: Side
  let new: Side
  let summary: [String: Int]
  let changes: [FindingChange]
  let issues: Issues
  /// The new and grown issues in a retest. Nil in a plain diff, which has them in `issues`.
  let newIssues: [ReportIssue]?
  let newGaps: [Gap]
  let knownGaps: [Gap]
  let newlyStored: [StoredItem]
  let notes: [String]

  init(_ diff: ReportDiff) {
    old = Side(sources: diff.old.sources, options: diff.old.options)
    new = Side(sources: diff.new.sources, options: diff.new.options)
    summary = Dictionary(
      uniqueKeysWithValues: FindingChange.Status.allCases.map {
        ($0.rawValue, diff.changes(withStatus: $0).count)
      })
    changes = diff.changes
    let worse = diff.issues(withStatuses: [.new, .grew])
    issues = diff.retest.map { .retested($0.issues) } ?? .worse(worse)
    newIssues = diff.retest == nil ? nil : worse
    newGaps = diff.newGaps
    knownGaps = diff.knownGaps
    newlyStored = diff.newlyStored
    notes = diff.notes
  }
}
