import ResidueEvidence

extension BatchResult {
  /// Copies the protection classes and backup exclusions from Cellebrite's file list into the results.
  mutating func apply(_ list: CellebriteMetadata, plan: WorkPlan) {
    let listed = list.attributes(of: results.map { ($0.file.folder, $0.file.file) }, in: plan.evidence)
    for (index, attributes) in listed.files.enumerated() {
      results[index].protectionClass = attributes.protectionClass ?? results[index].protectionClass
      if attributes.isExcluded { results[index].backup = .excluded }
    }
    files += 1
    bytes += listed.size
    if let damage = listed.damage {
      let file = FileID(folder: list.folder, file: list.file)
      results.append(FileResult(file: file, status: .partial, damage: [damage.description]))
    } else {
      unremarkable += 1
    }
  }
}
