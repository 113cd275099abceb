import ResidueEvidence
import ResidueKit
import ResiduePlatform
import ResidueReporting

/// Writes the reports that the options ask for, and the summary in the terminal. The initialiser checks every
/// output path, so that a mistake is reported before the scan.
struct ReportWriter {
  private static let standardOutput: Set<String> = ["-", "/dev/stdout"]
  private static let formats: [(option: Option, format: ReportFormat)] = [
    (.json, .json), (.html, .html), (.sarif, .sarif), (.junit, .junit), (.markdown, .markdown),
  ]

  private let invocation: Invocation
  private let destinations: [(option: Option, format: ReportFormat, path: String)]

  init(_ invocation: Invocation, evidence: [String], inputs: [String]) throws {
    self.invocation = invocation
    destinations = Self.formats.compactMap { option, format in
      invocation.value(option).map { (option, format, $0) }
    }
    guard destinations.count(where: { Self.standardOutput.contains($0.path) }) < 2 else {
      throw CommandError("only one report can go to standard output")
    }
    var taken = inputs.map { (file: ResolvedPath($0), role: "an input") }
    for (option, _, path) in destinations where !Self.standardOutput.contains(path) {
      let file = ResolvedPath(path)
      try Self.refuse(path, of: option, inside: evidence + invocation.values(.keychain))
      if file.kind != .special, let other = taken.first(where: { file.isSame(as: $0.file) }) {
        throw CommandError("\(option.name) \(path) would overwrite \(other.role)")
      }
      taken.append((file, "the \(option.name) report"))
      try CommandError.writing(path) { try AtomicFile.checkWritable(path) }
    }
  }

  static func refuse(_ path: String, of option: Option, inside evidence: [String]) throws {
    guard evidence.flatMap(Evidence.pathsRead).contains(where: ResolvedPath(path).isWithin) else { return }
    throw CommandError("\(option.name) \(path) is inside the evidence, which is never written to")
  }

  /// Writes every format that was asked for, and returns the exit status.
  ///
  /// - Parameter jsonHoldsDiff: If false, `--json` gets the whole scan instead of the comparison, so that it
  ///   can be the next baseline.
  func write(_ report: Report, diff: ReportDiff?, jsonHoldsDiff: Bool) throws -> Int32 {
    for (_, format, path) in destinations {
      let diff = format == .json && !jsonHoldsDiff ? nil : diff
      let report = format == .json && invocation.has(.omitClean) ? report.withoutCleanArtifacts : report
      // The JSON for a whole device is large, so it is streamed to its file.
      if format == .json, diff == nil, !Self.standardOutput.contains(path) {
        try write(to: path) { try JSONReport.write(report, to: $0) }
      } else {
        try write(format.render(report, diff: diff), to: path)
      }
    }
    try summarize { style in
      diff.map { TerminalReport.render($0, style: style) } ?? TerminalReport.render(report, style: style)
    }
    return (diff.map { Verdict($0) } ?? Verdict(report)).exitCode
  }

  func write(_ result: SearchResult) throws -> Int32 {
    for (_, _, path) in destinations { try write(result.json, to: path) }
    try summarize(result.text)
    return result.exitCode
  }

  private func summarize(_ text: (TerminalStyle) -> String) throws {
    guard !invocation.has(.quiet), !destinations.contains(where: { Self.standardOutput.contains($0.path) })
    else { return }
    try Console.print(text(Console.style))
  }

  private func write(_ text: String, to path: String) throws {
    guard !Self.standardOutput.contains(path) else { return try Console.print(text) }
    try write(to: path) { try Bytes.borrowing(text, $0) }
  }

  private func write(to path: String, _ content: ((Bytes) throws -> Void) throws -> Void) throws {
    let holdsSecrets = invocation.has(.reveal) || invocation.has(.embedSnapshots)
    try CommandError.writing(path) { try AtomicFile.write(to: path, ownerOnly: holdsSecrets, content) }
  }
}
