import ResidueModel

/// The locations where `residue search` found a value. The result never contains the value itself.
package struct SearchResult {
  private struct Hit: Encodable {
    @ExplicitNull var app: String?
    let path: String
    let location: String
    let state: DataState
    let trail: [String]
  }

  private struct Document: Encodable {
    /// The hits. `places` is a key of the documented JSON output, so it must not be renamed.
    let places: [Hit]
    let gaps: [Gap]
    let notRead: [NotRead]
    let notes: [String]
  }

  package var notes: [String]
  private let hits: [Hit]
  private let report: Report

  /// Collects the hits. `residue search` scans for its value as a canary, and `label` is that canary's label.
  package init(locationsOf label: String, in report: Report) {
    let found = report.findings.filter { $0.canary == label }.flatMap { finding in
      finding.occurrences.map {
        Hit(app: finding.app, path: $0.path, location: $0.location, state: $0.state, trail: $0.trail)
      }
    }
    hits = Array(found.groups { [$0.app, $0.path] }.joined())
    self.report = report
    var scope = report
    scope.options.canaries = []
    notes = scope.caveats.map(\.text)
  }

  package var exitCode: Int32 {
    !hits.isEmpty ? 1 : report.coverage.gaps.isEmpty || report.options.allowGaps ? 0 : 3
  }

  package var json: String {
    let coverage = report.coverage
    return JSONReport.encode(
      Document(places: hits, gaps: coverage.gaps, notRead: coverage.notRead ?? [], notes: notes)) + "\n"
  }

  package func text(style: TerminalStyle) -> String {
    var page = TerminalPage(style)
    page.line((report.sourceNames, .bold), ("  \(report.extent)", .dim))
    let files = hits.groups { [$0.app, $0.path] }
    for file in files {
      page.line()
      page.line((file[0].app.map { "\($0)  " } ?? "", .dim), (file[0].path, .bold))
      for hit in file {
        let remarks = [hit.trail.joined(separator: " → "), hit.state == .live ? "" : "deleted data"].filter {
          !$0.isEmpty
        }
        page.line(
          indent: 2, (hit.location.isEmpty ? "in its content" : hit.location, .plain),
          (remarks.isEmpty ? "" : "  (\(remarks.joined(separator: ", ")))", .dim))
      }
    }
    TerminalReport.gaps("Could not read", report.coverage.gaps, on: &page)
    TerminalReport.notes(notes, on: &page)
    page.line()
    let nowhere = report.coverage.gaps.isEmpty ? "Not found." : "Not found in what was read."
    page.line(
      (
        hits.isEmpty
          ? nowhere : "Found at \(counted(hits.count, "location")) in \(counted(files.count, "file")).", .bold
      ))
    page.paragraph(report.notReadRemark ?? "", indent: 0, color: .dim)
    return page.text
  }
}
