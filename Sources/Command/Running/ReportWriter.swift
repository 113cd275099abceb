import ResidueKit
import ResiduePlatform
import ResidueReporting

/// Where results go. The paths are checked when it is made, so that a mistake does not cost a scan.
struct ReportWriter {
  private static let standardOutput: Set<String> = ["-", "/dev/stdout"]

  private let invocation: Invocation
  private let destinations: [(format: Option, path: String)]

  init(_ invocation: Invocation, evidence: [String], inputs: [String]) throws {
    self.invocation = invocation
    destinations = [Option.json, .html, .sarif, .junit, .markdown].compactMap { format in
      invocation.value(format).map { (format, $0) }
    }
    guard destinations.count(where: { Self.standardOutput.contains($0.path) }) < 2 else {
      throw CommandError("only one report can go to standard output")
    }
    var taken = inputs.map { (place: ResolvedPath($0), role: "an input") }
    for (format, path) in destinations where !Self.standardOutput.contains(path) {
      let place = ResolvedPath(path)
      try Self.refuse(path, of: format, inside: evidence)
      if place.kind != .special, let other = taken.first(where: { place.isSame(as: $0.place) }) {
        throw CommandError("\(format.name) \(path) would overwrite \(other.role)")
      }
      taken.append((place, "the \(format.name) report"))
      try CommandError.writing(path) { try AtomicFile.checkWritable(path) }
    }
  }

  static func refuse(_ path: String, of option: Option, inside evidence: [String]) throws {
    guard evidence.contains(where: { ResolvedPath(path).isWithin(ResolvedPath($0)) }) else { return }
    throw CommandError("\(option.name) \(path) is inside the evidence, which is never written to")
  }

  /// Writes every format that was asked for, and returns the exit status.
  ///
  /// - Parameter json: What `--json` holds. With a baseline that is the scan, to be the next baseline.
  func write(_ report: Report, diff: ReportDiff?, json: () -> String) throws -> Int32 {
    let holdsSecrets = invocation.has(.reveal) || invocation.has(.embedSnapshots)
    for (format, path) in destinations {
      let text =
        switch format {
        case .json: json()
        case .html: diff.map { HTMLReport.render($0) } ?? HTMLReport.render(report)
        case .sarif: SARIFReport.render(report, diff: diff)
        case .junit: JUnitReport.render(report, diff: diff)
        default: diff.map { MarkdownReport.render($0) } ?? ""
        }
      if Self.standardOutput.contains(path) {
        try Console.print(text)
      } else {
        try Bytes.borrowing(text) { bytes in
          try CommandError.writing(path) { try AtomicFile.write(bytes, to: path, ownerOnly: holdsSecrets) }
        }
      }
    }
    if !invocation.has(.quiet), !destinations.contains(where: { Self.standardOutput.contains($0.path) }) {
      let style = Console.style
      try Console.print(
        diff.map { TerminalReport.render($0, style: style) } ?? TerminalReport.render(report, style: style))
    }
    return Int32((diff.map { Verdict($0) } ?? Verdict(report)).exitCode)
  }
}
