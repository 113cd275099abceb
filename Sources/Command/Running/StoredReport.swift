import ResidueFormats
import ResidueKit
import ResiduePlatform
import ResidueReporting

/// Recognises and reads a JSON report that an earlier run wrote.
enum StoredReport {
  /// Returns whether the file looks like a report, even a damaged one. If a report were scanned as evidence,
  /// it would have no findings and would wrongly pass.
  static func isReport(_ path: String) -> Bool {
    // A pipe must hold a report, because evidence cannot be read from one.
    guard ResolvedPath.kind(of: path) == .file else { return ResolvedPath.kind(of: path) == .special }
    guard !path.lowercased().hasSuffix(".json") else { return true }
    guard let head = try? OpenFolder.file(atPath: path).read(at: 0, upTo: 4096) else { return false }
    let text = UserTextFile.utf8(head).trimmed.string.lowercased()
    let isOtherFormat =
      (text.hasPrefix("<!doctype html") || text.contains("<testsuites")) && text.contains("residue")
    return text.hasPrefix("{") || isOtherFormat
  }

  /// Reads a report and gives it this run's `--fail-on` and `--allow-gaps`. Values and pictures in the report are
  /// removed unless this run's options ask for them again.
  static func read(_ path: String, for invocation: Invocation, failOn: Severity?) throws -> Report {
    let bytes = try InputFile.read(path, called: path, upTo: 2 << 30)
    var report: Report
    do {
      report = try JSONReport.read(bytes)
    } catch {
      throw CommandError("\(path): \(error)")
    }
    // Without `--fail-on`, a logout's report fails on findings of severity `low` or higher, even when `merge`
    // or `diff` reads it.
    report.options.failOn = report.isOfLogout && !invocation.has(.failOn) ? .low : failOn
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
    // If a small file holds only a PIN, its hash gives the PIN away. The hashes of all files are removed,
    // because a finding may not list every file that holds its value.
    for index in artifacts.indices { artifacts[index].sha256 = nil }
  }
}
