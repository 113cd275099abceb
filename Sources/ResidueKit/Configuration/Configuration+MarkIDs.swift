extension Configuration {
  /// Records in the report the `marks` that turn a key or column into a finding. Without that record, a
  /// retest whose configuration lacks one of them would report its finding as fixed.
  func recordMarks(in report: inout Report) {
    let locations = marks.compactMap(\.markedLocation)
    let apps: [String?] = report.apps.map(\.id) + [nil]
    var ids = locations.filter { apps.contains(where: $0.isOf) }.map(\.id)
    for (index, finding) in report.findings.enumerated() {
      guard let id = locations.first(where: { $0.hasMade(finding) })?.id else { continue }
      report.findings[index].mark = id
      ids.append(id)
    }
    report.options.marks = ids.isEmpty ? nil : Set(ids).sorted()
  }
}
