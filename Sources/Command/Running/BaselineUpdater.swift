import ResidueKit
import ResiduePlatform
import ResidueReporting

/// Carries out `--update-baseline`. The initialiser checks the baseline's path, so that a mistake is reported
/// before the scan.
struct BaselineUpdater {
  private let path: String
  private let isQuiet: Bool

  /// Returns nil unless `--update-baseline` was given.
  init?(_ invocation: Invocation, evidence: [String], reports: [String]) throws {
    guard invocation.has(.updateBaseline) else { return nil }
    let paths = invocation.values(.baseline)
    guard paths.count == 1, let path = paths.first else {
      throw CommandError("--update-baseline rewrites one baseline, so give --baseline only once")
    }
    if let option = [Option.reveal, .partial, .embedSnapshots].first(where: invocation.has) {
      throw CommandError(
        "--update-baseline cannot be combined with \(option.name), because a baseline must hold no values")
    }
    let file = ResolvedPath(path)
    guard file.kind != .special, !reports.contains(where: { file.isSame(as: ResolvedPath($0)) }) else {
      throw CommandError(
        "--update-baseline needs a baseline that is a regular file, and not one of the reports to merge")
    }
    try ReportWriter.refuse(path, of: .baseline, inside: evidence)
    try CommandError.writing(path) { try AtomicFile.checkWritable(path) }
    self.path = path
    isQuiet = invocation.has(.quiet)
  }

  func update(by diff: ReportDiff) throws {
    guard let baseline = diff.tightenedBaseline else {
      let cause =
        diff.new.missingControls == nil ? "there is nothing to update" : "a control canary is missing"
      return remark("\(path) is left as it was, since \(cause).")
    }
    try CommandError.writing(path) {
      try AtomicFile.write(to: path, ownerOnly: false) { try JSONReport.write(baseline, to: $0) }
    }
    let fixed = diff.changes(withStatus: .fixed).count
    let moved = diff.changes(withStatus: .moved).count
    remark(
      fixed + moved == 0
        ? "Updated \(path) with this run's parts, events, statements and counts."
        : "Updated \(path): dropped \(fixed.counting("fixed finding")) and followed \(moved) that moved.")
  }

  private func remark(_ text: String) { if !isQuiet { Console.remark(text.withVisibleControls) } }
}
