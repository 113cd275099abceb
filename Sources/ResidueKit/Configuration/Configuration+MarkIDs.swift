extension Configuration {
  /// Records in the report which column marks the scan used. Otherwise a retest that lacks a mark would
  /// report the mark's finding as fixed.
  func recordMarks(in report: inout Report) {
    let places = marks.compactMap(\.markedLocation)
    let apps: [String?] = report.apps.map(\.id) + [nil]
    var ids = places.filter { apps.contains(where: $0.isOf) }.map(\.id)
    for (index, finding) in report.findings.enumerated() {
      guard let id = places.first(where: { $0.hasMade(finding) })?.id else { continue }
      report.findings[index].mark = id
      ids.append(id)
    }
    report.options.marks = ids.isEmpty ? nil : Set(ids).sorted()
  }
}
