import ResidueModel

/// The files that a report lists for one finding. A masked part of a path matches any text.
///
/// With the path `Documents/‹redacted›.json`, a scan reads `Documents/jo.json` and skips `Documents/a.pdf`.
struct FindingFiles: Codable {
  /// The id of the finding's container. Nil if the finding is in no container, or in one of iOS's own stores.
  private let app: String?
  private let paths: Set<String>
  private let globs: [String]

  init(of finding: Finding) {
    app = finding.outsideContainer == true ? nil : finding.app
    paths = Set(finding.occurrences.map(\.path))
    globs = paths.filter(LocationTemplate.isMasked).map { $0.replacing(LocationTemplate.mask, with: "*") }
  }

  /// Returns whether the files may be in the container `id`, which is nil outside any container.
  func mayBe(inContainer id: String?) -> Bool {
    guard let app else { return id.map(App.belongsToApple) ?? true }
    return id.map { $0 == app || LocationTemplate.differOnlyByMasks(app, $0) } == true
  }

  func includes(_ path: String) -> Bool { paths.contains(path) || globs.contains { Glob.matches($0, path) } }
}
