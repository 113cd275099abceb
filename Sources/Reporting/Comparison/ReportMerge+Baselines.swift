import ResidueModel

extension ReportMerge {
  /// Joins runs of one test that differ by timing. What any of them has is known, so unlike shards they add up.
  package static func baseline(of runs: [Report]) -> Report {
    guard let first = runs.first, runs.count > 1 else { return runs.first ?? Report() }
    var joined = merge(runs.map { $0.withNamelessApp(of: first) })
    joined.sources = first.sources
    for list in [\SearchDescription.canaries, \.rules, \.carvers] {
      joined.options[keyPath: list] = runs.flatMap { $0.options[keyPath: list] }.uniqued()
    }
    joined.coverage.notInSource.removeAll { store in
      !runs.allSatisfy { $0.coverage.notInSource.contains(store) }
    }
    return joined
  }
}

extension Report {
  /// A container that nothing names goes by its folder, which each installation changes.
  fileprivate func withNamelessApp(of other: Report) -> Report {
    let (own, theirs) = (
      apps.filter { !$0.identified }.map(\.id), other.apps.filter { !$0.identified }.map(\.id)
    )
    guard own.count == 1, theirs.count == 1 else { return self }
    var report = self
    for index in apps.indices where apps[index].id == own[0] { report.apps[index].id = theirs[0] }
    for index in findings.indices where findings[index].app == own[0] {
      report.findings[index].app = theirs[0]
    }
    for index in artifacts.indices where artifacts[index].app == own[0] {
      report.artifacts[index].app = theirs[0]
    }
    for (index, gap) in coverage.gaps.enumerated() where gap.app == own[0] {
      report.coverage.gaps[index].app = theirs[0]
    }
    for (index, entry) in (coverage.ciphertexts ?? []).enumerated() where entry.app == own[0] {
      report.coverage.ciphertexts?[index].app = theirs[0]
    }
    return report
  }
}
