import Foundation
import ResidueModel

/// The JSON form of reports and diffs, as `docs/report.schema.json` describes it.
package enum JSONReport {
  package static func render(_ report: Report) -> String { encode(report) + "\n" }

  package static func render(_ diff: ReportDiff) -> String { encode(DiffDocument(diff)) + "\n" }

  static func encode(_ value: some Encodable, pretty: Bool = true) -> String {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes, pretty ? .prettyPrinted : []]
    do {
      return String(decoding: try encoder.encode(value), as: UTF8.self)
    } catch {
      preconditionFailure("Only floating-point numbers can fail to encode, and reports hold none.")
    }
  }
}

private struct DiffDocument: Encodable {
  struct Side: Encodable {
    let sources: [SourceDescription]
    let options: SearchDescription
  }

  let schemaVersion: Int = Report.currentSchemaVersion
  let tool: Tool = Tool()
  let old: Side
  let new: Side
  let summary: [String: Int]
  let changes: [Change]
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
    newGaps = diff.newGaps
    knownGaps = diff.knownGaps
    newlyStored = diff.newlyStored
    notes = diff.notes
  }
}
