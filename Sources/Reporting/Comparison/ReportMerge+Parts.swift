import ResidueModel

extension ReportMerge {
  /// Merges the parts of one run. Each finding's ``Finding/seenIn`` follows the order of `reports`, which may
  /// themselves be merged reports.
  package static func merge(_ reports: [Report]) -> Report { join(reports.map(\.asPart)) }

  /// Returns the canaries that are in none of the parts' network captures, or nil if no part had a capture.
  /// An empty list differs from nil, so that a later merge knows that there were captures.
  static func canariesNotInCapture(of reports: [Report]) -> [String]? {
    let lists = reports.compactMap(\.canariesNotInCapture)
    return lists.first?.filter { label in lists.allSatisfy { $0.contains(label) } }
  }
}

extension Report {
  /// This report, prepared as one part of a run: each finding's `seenIn` has the part's name, and the source
  /// lists the missing control canaries. A merged report is returned unchanged.
  fileprivate var asPart: Report {
    guard sources.count == 1 else { return self }
    var report = self
    for index in findings.indices { report.findings[index].seenIn = [sources[0].partName] }
    report.$sources = $sources.map {
      var source = $0[0]
      source.missingControls = missingControls
      return [source]
    }
    return report
  }
}
