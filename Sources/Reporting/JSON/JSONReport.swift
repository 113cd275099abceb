import ResidueEssentials
import ResidueModel

/// The JSON form of reports and diffs, as `docs/report.schema.json` describes it.
package enum JSONReport {
  package static func render(_ report: Report) -> String {
    var pieces: [Bytes] = []
    write(report) { pieces.append($0) }
    return Bytes(joining: pieces).string
  }

  /// Writes a report in chunks. The report is encoded with empty `artifacts` and `findings` lists, and their
  /// items are then inserted in batches, so that the whole JSON text is never in memory.
  package static func write(_ report: Report, to output: (Bytes) throws -> Void) rethrows {
    var frame = report
    frame.artifacts = []
    frame.findings = []
    var rest = Bytes(utf8: encode(ReportDocument(frame: frame, report: report)) + "\n")
    try splice(report.artifacts, after: "\n  \"artifacts\" : [", of: &rest, into: output)
    try splice(report.findings, after: "\n  \"findings\" : [", of: &rest, into: output)
    try output(rest)
  }

  /// Writes `rest` up to the end of `opening`, then writes `items` as that list's content. On return, `rest`
  /// starts at the list's closing bracket.
  private static func splice(
    _ items: [some Encodable], after opening: Bytes, of rest: inout Bytes,
    into output: (Bytes) throws -> Void
  ) rethrows {
    guard let start = rest.find(opening), let end = rest.find(byte: UInt8(ascii: "]"), from: start) else {
      preconditionFailure("Pretty-printed JSON has each top-level key on a line of its own.")
    }
    try output(rest.slice(upTo: start + opening.count))
    for first in stride(from: 0, to: items.count, by: 128) {
      // Nesting the batch in a second array gives its items the indentation that they have in the report.
      let nested = data(of: [Array(items[first...].prefix(128))], pretty: true)
      if first > 0 { try output(",") }
      try output(nested.slice("[\n  [".utf8.count..<nested.count - "\n  ]\n]".utf8.count))
    }
    if !items.isEmpty { try output("\n  ") }
    rest = rest.slice(from: end)
  }

  package static func render(_ diff: ReportDiff) -> String { encode(DiffDocument(diff)) + "\n" }

  static func encode(_ value: some Encodable, pretty: Bool = true) -> String {
    data(of: value, pretty: pretty).string
  }

  private static func data(of value: some Encodable, pretty: Bool) -> Bytes {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes, pretty ? .prettyPrinted : []]
    do {
      return try encoder.encode(value).withUnsafeBytes { Bytes($0) }
    } catch {
      preconditionFailure("Only floating-point numbers can fail to encode, and reports hold none.")
    }
  }
}

/// A report together with the issues, inventory and checklist derived from its findings. The derived members
/// are ignored when a report is read back, so they cannot become stale.
private struct ReportDocument: Encodable {
  private enum Key: CodingKey { case issues, inventory, tests }

  /// The report with its `artifacts` and `findings` emptied.
  let frame: Report
  let report: Report

  func encode(to encoder: any Encoder) throws {
    try frame.encode(to: encoder)
    var container = encoder.container(keyedBy: Key.self)
    let issues = ReportIssue.all(of: report.findings, in: report)
    try container.encode(issues, forKey: .issues)
    try container.encode(InventoryEntry.all(in: report, issues: issues), forKey: .inventory)
    let areAllOpen = report.findings.allSatisfy { $0.accepted == nil }
    try container.encode(Checklist(report, issues: areAllOpen ? issues : nil).entries, forKey: .tests)
  }
}
