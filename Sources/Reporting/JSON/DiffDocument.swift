import ResidueModel

/// The JSON form of a diff.
struct DiffDocument: Encodable {
  struct Side: Encodable {
    let sources: [SourceDescription]
    let options: SearchDescription
  }

  let schemaVersion: Int = Report.currentSchemaVersion
  let tool: Tool = .init()
  let old: Side
  let new: Side
  let summary: [String: Int]
  let changes: [Change]
  let issues: [ReportIssue]
  let newGaps: [Gap]
  let knownGaps: [Gap]
  let newlyStored: [StoredItem]
  let notes: [String]

  init(_ diff: ReportDiff) {
    old = Side(sources: diff.old.sources, options: diff.old.options)
    new = Side(sources: diff.new.sources, options: diff.new.options)
    summary = Dictionary(
      uniqueKeysWithValues: Change.Status.allCases.map { ($0.rawValue, diff.changes(that: $0).count) })
    changes = diff.changes
    issues = diff.issues(that: [.new, .grew])
    newGaps = diff.newGaps
    knownGaps = diff.knownGaps
    newlyStored = diff.newlyStored
    notes = diff.notes
  }
}
