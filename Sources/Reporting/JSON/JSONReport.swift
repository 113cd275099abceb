import Foundation
import ResidueModel

/// The JSON form of reports and diffs, as `docs/report.schema.json` describes it.
package enum JSONReport {
  /// JSONEncoder needs ten times the size of its output, so the two long lists go through it in pieces.
  package static func render(_ report: Report) -> String {
    var frame = report
    (frame.artifacts, frame.findings) = ([], [])
    var rest = Bytes(utf8: encode(frame))
    var output = ""
    output.reserveCapacity(rest.count + report.artifacts.count * 768 + report.findings.count * 2048)
    splice(report.artifacts, after: "\n  \"artifacts\" : [", of: &rest, into: &output)
    splice(report.findings, after: "\n  \"findings\" : [", of: &rest, into: &output)
    output += rest.string + "\n"
    return output
  }

  private static func splice(
    _ items: [some Encodable], after opening: Bytes, of rest: inout Bytes, into output: inout String
  ) {
    guard let start = rest.find(opening), let end = rest.find(byte: 0x5D, from: start) else {
      preconditionFailure("Pretty-printed JSON has each top-level key on a line of its own.")
    }
    output += rest.slice(upTo: start + opening.count).string
    for first in stride(from: 0, to: items.count, by: 256) {
      let lines = Bytes(utf8: encode(Array(items[first...].prefix(256)))).parts(separatedBy: 0x0A)
      if first > 0 { output += "," }
      output += Bytes(joining: lines.dropFirst().dropLast().flatMap { ["\n  ", $0] }).string
    }
    if !items.isEmpty { output += "\n  " }
    rest = rest.slice(from: end)
  }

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
