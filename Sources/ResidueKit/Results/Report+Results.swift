import ResidueEssentials
import ResidueReporting

extension Report {
  /// Reads a JSON report that an earlier scan saved.
  ///
  /// - Throws: ``UsageError`` if the file cannot be read or is not a residue report.
  public init(contentsOfFile path: String) throws(UsageError) {
    let bytes = try Bytes(contentsOfFile: path, called: "the report")
    do { self = try JSONReport.read(bytes) } catch {
      throw UsageError("\(path.withVisibleControls): \(error)")
    }
  }

  /// The scan's verdict, under the `failOn` and `allowGaps` options that it ran with.
  public var verdict: ScanVerdict { ScanVerdict(Verdict(self)) }

  /// Renders the report in `format`, as the `scan` command would write it.
  public func text(as format: ReportFormat) -> String { format.render(self, diff: nil) }

  /// Compares this report with an earlier one.
  ///
  /// - Parameters:
  ///   - baseline: The earlier report.
  ///   - appMap: Maps a bundle id in the baseline to its id in this report, for apps whose id has changed.
  public func compared(with baseline: Report, appMap: [String: String] = [:]) -> ScanComparison {
    ScanComparison(ReportDiff(old: baseline, new: self, appMap: appMap))
  }
}

extension Bytes {
  /// Reads a whole file. `name` describes the file in the error, as in "the report".
  init(contentsOfFile path: String, called name: String) throws(UsageError) {
    guard let data = try? Data(contentsOf: URL(fileURLWithPath: path)) else {
      throw UsageError("cannot read \(name) \(path.withVisibleControls)")
    }
    self.init(data)
  }
}
