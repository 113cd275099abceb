import ResidueModel

/// The files that a report lists for one finding. A report may mask part of a name, so each mask matches any text.
///
/// With the path `Documents/‹redacted›.json`, a scan reads `Documents/jo.json` and leaves `Documents/a.pdf` alone.
struct FindingFiles: Codable {
  /// Nil where the files are the system's.
  private let app: String?
  private let paths: Set<String>
  private let globs: [String]

  init(of finding: Finding) {
    app = finding.outsideContainer == true ? nil : finding.app
    paths = Set(finding.occurrences.map(\.path))
    globs = paths.filter(PlaceTemplate.isMasked).map { $0.replacing(PlaceTemplate.mask, with: "*") }
  }

  /// `id` is nil outside any container.
  func mayLie(inContainer id: String?) -> Bool {
    guard let app else { return id.map(App.isApples) ?? true }
    return id.map { $0 == app || PlaceTemplate.differOnlyByMasks(app, $0) } == true
  }

  func includes(_ path: String) -> Bool { paths.contains(path) || globs.contains { Glob.matches($0, path) } }
}
