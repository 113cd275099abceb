import ResidueFormats
import ResidueKit
import ResiduePlatform
import ResidueReporting

/// A report that an earlier run wrote.
enum StoredReport {
  /// Whether the file is meant as a report, however damaged. Scanning one as evidence would pass for clean.
  static func isOne(_ path: String) -> Bool {
    // Evidence cannot come through a pipe.
    guard ResolvedPath.kind(of: path) == .file else { return ResolvedPath.kind(of: path) == .special }
    guard !path.lowercased().hasSuffix(".json") else { return true }
    guard let head = try? OpenFolder.file(atPath: path).read(at: 0, upTo: 4096) else { return false }
    let text = TypedText.utf8(head).trimmed.string.lowercased()
    let isOtherFormat =
      (text.hasPrefix("<!doctype html") || text.contains("<testsuites")) && text.contains("residue")
    return text.hasPrefix("{") || isOtherFormat
  }

  /// The report as this run would have written it: its gate, and no secret that was not asked for again.
  static func read(_ path: String, for invocation: Invocation, failOn: Severity?) throws -> Report {
    let bytes = try InputFile.read(path, called: path, upTo: 2 << 30)
    var report: Report
    do {
      report = try JSONReport.read(bytes)
    } catch {
      throw CommandError("\(path): \(error)")
    }
    report.options.failOn = failOn
    report.options.allowGaps = invocation.has(.allowGaps)
    report.options.partial = invocation.has(.partial) ? true : nil
    if !invocation.has(.partial) { report.findings = report.findings.map(\.withoutEnds) }
    guard !invocation.has(.reveal) else { return report }
    report.removeValues()
    guard !invocation.has(.embedSnapshots) else { return report }
    for index in report.artifacts.indices { report.artifacts[index].picture?.png = nil }
    return report
  }
}

extension Report {
  fileprivate mutating func removeValues() {
    guard options.reveal || findings.contains(where: { $0.occurrences.contains { $0.value != nil } }) else {
      return
    }
    options.reveal = false
    findings = findings.map(\.withoutValues)
    // A hash can give a PIN away, and a finding need not list every file that it was seen in.
    for index in artifacts.indices { artifacts[index].sha256 = nil }
  }
}
