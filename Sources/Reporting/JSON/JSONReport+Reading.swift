import ResidueEssentials
import ResidueFormats
import ResidueMigration
import ResidueModel

/// The reason why a file cannot be read as a report. The description never quotes the file.
package enum ReportReadingError: Error, Equatable, CustomStringConvertible {
  case empty
  case cutOff
  case notOurs
  case isDiff
  case newerSchema(Int)
  case damaged(at: String)

  package var description: String {
    switch self {
    case .empty: "the report is empty; write it again with `residue scan --json`"
    case .cutOff: "the report is cut off or is not valid JSON; write it again with `residue scan --json`"
    case .notOurs: "this is not a residue report; write one with `residue scan --json`"
    case .isDiff: "this is a diff, not a report; write a report with `residue scan --json`"
    case .newerSchema(let version):
      "the report has the newer schema version \(version), and this release reads up to "
        + "\(Report.currentSchemaVersion); update residue"
    case .damaged(let field): "the report is damaged: `\(field)` is missing or invalid"
    }
  }
}

extension JSONReport {
  /// Reads a stored report.
  ///
  /// - Throws: ``ReportReadingError``.
  package static func read(_ bytes: Bytes) throws -> Report {
    let text = UserTextFile.utf8(bytes).trimmed
    guard let first = text.first else { throw ReportReadingError.empty }
    guard first.is("{") else { throw ReportReadingError.notOurs }
    let report = try decode(text)
    if let index = report.findings.firstIndex(where: { $0.occurrences.isEmpty }) {
      throw ReportReadingError.damaged(at: "findings[\(index)].occurrences")
    }
    return Migration.opened(report)
  }

  private static func decode(_ text: Bytes) throws -> Report {
    do {
      return try JSONDecoder().decode(Envelope.self, from: text.withBuffer { Data($0) }).report
    } catch let error as DecodingError {
      throw ReportReadingError(error)
    }
  }
}

/// Decodes a report after checking its tool name and schema version, so that another tool's file or a newer
/// report is not called damaged.
private struct Envelope: Decodable {
  private enum Key: CodingKey { case schemaVersion, tool, name, changes }

  let report: Report

  init(from decoder: any Decoder) throws {
    let top = try decoder.container(keyedBy: Key.self)
    guard let version = try? top.decode(Int.self, forKey: .schemaVersion), version > 0 else {
      throw ReportReadingError.notOurs
    }
    let tool = try? top.nestedContainer(keyedBy: Key.self, forKey: .tool).decode(String.self, forKey: .name)
    guard tool == Tool().name else { throw ReportReadingError.notOurs }
    guard version <= Report.currentSchemaVersion else { throw ReportReadingError.newerSchema(version) }
    guard !top.contains(.changes) else { throw ReportReadingError.isDiff }
    report = try Report(from: decoder)
  }
}

extension ReportReadingError {
  fileprivate init(_ error: DecodingError) {
    let path: [any CodingKey] =
      switch error {
      case .keyNotFound(let key, let context): context.codingPath + [key]
      case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
        context.codingPath
      @unknown default: []
      }
    let field = path.map { key in key.intValue.map { "[\($0)]" } ?? ".\(key.stringValue)" }.joined()
    self = path.isEmpty ? .cutOff : .damaged(at: String(field.dropFirst()))
  }
}
