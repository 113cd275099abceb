import ResidueEssentials
import ResidueReporting

extension Report {
  /// Reads a stored JSON report.
  ///
  /// - Throws: ``UsageError`` if the file cannot be read or is no such report.
  public init(contentsOfFile path: String) throws(UsageError) {
    let bytes = try Bytes(contentsOfFile: path, called: "the report")
    do { self = try JSONReport.read(bytes) } catch {
      throw UsageError("\(path.withVisibleControls): \(error)")
    }
  }

  /// Whether it passes, by the scan's `failOn` and `allowGaps`.
  public var verdict: ScanVerdict { ScanVerdict(Verdict(self)) }

  /// The report as the `scan` command writes it.
  public func text(as format: ReportFormat) -> String { format.render(self, diff: nil) }

  /// What changed since `baseline`.
  ///
  /// - Parameter appMap: This report's bundle id for each of the baseline's that differs.
  public func compared(with baseline: Report, appMap: [String: String] = [:]) -> ScanComparison {
    ScanComparison(ReportDiff(old: baseline, new: self, appMap: appMap))
  }
}

extension Bytes {
  init(contentsOfFile path: String, called name: String) throws(UsageError) {
    guard let data = try? Data(contentsOf: URL(fileURLWithPath: path)) else {
      throw UsageError("cannot read \(name) \(path.withVisibleControls)")
    }
    self.init(data)
  }
}
