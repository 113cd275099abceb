import ResidueModel

extension ReportMerge {
  /// Combines several baselines of the same test, whose runs differ by timing. A finding, rule or canary
  /// counts as known if any run has it, whereas a merge of parts keeps only the rules and canaries common to
  /// all.
  package static func baseline(of runs: [Report]) -> Report {
    guard let first = runs.first, runs.count > 1 else { return runs.first ?? Report() }
    var joined = join(runs.map { $0.withUnidentifiedApp(of: first) })
    // Expect every part that any run has, without adding them up: two runs that each have `SignIn` give one
    // `SignIn`.
    joined.$sources = (runs.max { $0.sources.count < $1.sources.count } ?? first).$sources
    for run in runs {
      joined.$sources = Printable(joining: [joined.$sources, MissingParts(of: run, in: joined).sources])
    }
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
  /// Returns this report with its one unidentified container renamed to match that of `other`. Such a
  /// container is named after its folder, which changes with each installation.
  fileprivate func withUnidentifiedApp(of other: Report) -> Report {
    let own = apps.filter { !$0.identified }
    let theirs = other.apps.filter { !$0.identified }
    guard own.count == 1, theirs.count == 1 else { return self }
    func renamed<Item>(_ items: [Item], _ app: WritableKeyPath<Item, Printable<String?>>) -> [Item] {
      items.map { item in
        var renamed = item
        if item[keyPath: app].wrappedValue == own[0].id { renamed[keyPath: app] = Printable(theirs[0].$id) }
        return renamed
      }
    }
    var report = self
    for index in apps.indices where apps[index].id == own[0].id { report.apps[index].$id = theirs[0].$id }
    report.findings = renamed(findings, \.$app)
    report.artifacts = renamed(artifacts, \.$app)
    report.coverage.gaps = renamed(coverage.gaps, \.$app)
    report.coverage.ciphertexts = coverage.ciphertexts.map { renamed($0, \.$app) }
    return report
  }
}
