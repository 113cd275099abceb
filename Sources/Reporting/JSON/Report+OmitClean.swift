import ResidueModel

extension Report {
  /// The report for `--omit-clean`: without most artifacts that were read in full and have no finding. On a
  /// whole phone, those make up most of the report.
  ///
  /// The artifacts that a diff needs are kept: the Keychain, every file whose path equals a finding's apart
  /// from ids, and one store of each kind in each app's data and bundle.
  package var withoutCleanArtifacts: Report {
    func template(_ path: String) -> String {
      LocationTemplate.of(path: LocationTemplate.replacingMasksWithIDs(path), app: nil)
    }
    let templates = Set(Set(findings.flatMap { $0.occurrences.map(\.path) }).map(template))
    var kinds: Set<[String?]> = []
    var report = self
    report.artifacts = artifacts.filter { artifact in
      kinds.insert([artifact.app, artifact.carver, isBundlePath(artifact.path) ? "bundle" : nil]).inserted
        || artifact.status != .read || artifact.is(.keychain) || templates.contains(template(artifact.path))
    }
    let count = artifacts.count - report.artifacts.count
    if count > 0 { report.omittedArtifacts = [omittedArtifacts ?? 0, count].saturatingSum }
    return report
  }
}
