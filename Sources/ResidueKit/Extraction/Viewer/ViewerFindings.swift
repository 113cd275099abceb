import ResidueModel

/// The scan's findings by file, with the values and columns that the viewer highlights.
struct ViewerFindings {
  /// The most matches that are highlighted for one finding in one file.
  private static let mostValues: Int = 200

  let report: Report
  private var byFile: [FileID: [(finding: Finding, matches: [Match])]] = [:]

  init(scan: Scan, plan: WorkPlan, results: BatchResult) {
    var builder = ReportBuilder(scan: scan, plan: plan, results: results)
    var matchesByFingerprint: [String: [FileID: [Match]]] = [:]
    builder.didAssign = { fingerprint, file, match in
      guard matchesByFingerprint[fingerprint]?[file]?.count ?? 0 < Self.mostValues else { return }
      matchesByFingerprint[fingerprint, default: [:]][file, default: []].append(match)
    }
    report = builder.report(startedAt: Timestamp.now)
    let unidentified = Set(report.apps.filter { !$0.identified }.map(\.id))
    // The fingerprint of a finding in an unidentified container names no app, so two such containers can have
    // the same one. Keep each finding to the files of its own container.
    func isOwn(_ file: FileID, of finding: Finding) -> Bool {
      guard let app = finding.app, unidentified.contains(app), finding.outsideContainer != true else {
        return true
      }
      return plan.container(of: file).map {
        plan.evidence.containers[$0].reportedID(builder.printer).wrappedValue
      } == app
    }
    for finding in report.findings {
      for (file, matches) in matchesByFingerprint[finding.fingerprint] ?? [:] where isOwn(file, of: finding) {
        byFile[file, default: []].append((finding, matches))
      }
    }
  }

  /// Returns a file's findings as JSON for the viewer, most severe first.
  func entries(for file: FileID) -> [Value] {
    (byFile[file] ?? []).map { finding, matches in
      let values = matches.map(\.value).filter { $0.isUTF8 && !$0.isEmpty && $0.count <= 4096 }.uniqued()
      return .object([
        "fingerprint": .string(finding.fingerprint), "app": finding.app.map(Value.string),
        "rule": .string(finding.rule),
        "title": .string(finding.title), "severity": .string(finding.severity.rawValue),
        "review": .bool(finding.needsReview),
        "accepted": finding.accepted.map { .string($0.reason) }, "note": finding.note.map(Value.string),
        "detail": finding.occurrences[0].detail.map(Value.string),
        "count": .integer(Int64(finding.distinctValues)),
        "place": .string(Location(matches[0].label + matches[0].keyPath).printed),
        "names": (Array(matches[0].label.table ?? []) + matches[0].keyPath).names,
        "isColumn": .bool(matches[0].column != nil), "values": .list(values.map(Value.text)),
      ])
    }
  }
}
