import ResidueMigration
import ResidueModel

/// Merges the reports of a run's parts: its steps, tests or shards.
///
/// The result has the findings and gaps of all parts, but lists a rule, canary or carver as searched only if
/// every part used it. Otherwise a later diff could call a finding fixed that some part never looked for.
package enum ReportMerge {
  static func join(_ reports: [Report]) -> Report {
    guard reports.count > 1 else { return reports.first ?? Report() }
    var merged = Report()
    merged.tool.version = Migration.oldestVersion(among: reports)
    merged.$sources = Printable(joining: reports.map(\.$sources))
    merged.options = options(reports.map(\.options))
    merged.stores = reports.flatMap { $0.stores ?? [] }.firstOfEach(by: \.id)
    for list in [\Report.canariesInKeychain, \.missingControls, \.options.controls] {
      let labels = reports.flatMap { $0[keyPath: list] ?? [] }.uniqued()
      merged[keyPath: list] = labels.isEmpty ? nil : labels
    }
    merged.canariesNotInCapture = canariesNotInCapture(of: reports)
    merged.coverage = coverage(reports.map(\.coverage))
    merged.apps = reports.flatMap(\.apps).groups(by: \.id).map { duplicates in
      var app = duplicates.first { $0.name != nil } ?? duplicates[0]
      app.onlyInBackup = duplicates.contains { $0.onlyInBackup == true } ? true : nil
      // The app counts as having `Library/Caches` only if every part included that folder.
      app.hasCaches =
        duplicates.contains { $0.hasCaches == false }
        ? false : duplicates.contains { $0.hasCaches == nil } ? nil : true
      app.files = duplicates.map(\.files).saturatingSum
      app.mediaFiles = duplicates.compactMap(\.mediaFiles).max()
      return app
    }
    let unidentified = Set(merged.apps.filter { !$0.identified }.map(\.id))
    merged.title = reports.lazy.compactMap(\.title).first
    let cover = reports.flatMap { $0.engagement ?? [] }.firstOfEach { [$0.label, $0.text] }
    merged.engagement = cover.isEmpty ? nil : cover
    merged.testerResults = testerResults(reports.compactMap(\.testerResults))
    let findings = allFindings(of: reports).map { merged.options.reveal ? $0 : $0.withoutValues }
    merged.findings =
      findings.groups { [$0.app.map { unidentified.contains($0) ? "" : $0 }, $0.fingerprint] }
      .map(finding).sorted(byKey: FindingRank.init)
    let leaking = Set(findings.flatMap { $0.occurrences.map(\.path) })
    let omitted = reports.compactMap(\.omittedArtifacts)
    merged.omittedArtifacts = omitted.isEmpty ? nil : omitted.saturatingSum
    merged.artifacts = reports.flatMap(\.artifacts).groups { [$0.app, $0.path, $0.carver] }.map {
      duplicates in
      artifact(duplicates, mayShowHash: merged.options.reveal || !leaking.contains(duplicates[0].path))
    }
    let own = notes(reports.map(\.options), merged: merged.options)
    merged.printedNotes = Printable(joining: reports.map(\.printedNotes)).map { $0.uniqued() + own }
    return merged
  }

  /// Merges the testers' MASTG results. Where parts disagree about a test, the worse result wins.
  private static func testerResults(_ shards: [[String: TesterResult]]) -> [String: TesterResult]? {
    let worstFirst: [TestOutcome?] = [.failed, .review, .notTested, .passed, nil]
    func rank(_ entry: TesterResult) -> Int { worstFirst.prefix { $0 != entry.result }.count }
    let results = Dictionary(shards.joined().map { ($0.key, $0.value) }) { rank($1) < rank($0) ? $1 : $0 }
    return results.isEmpty ? nil : results
  }

  /// Returns the findings of all parts with their shared values renumbered. Each part numbers its values from
  /// 1, and reports do not show whether two parts found the same value.
  private static func allFindings(of reports: [Report]) -> [Finding] {
    var numbers: [[Int]: Int] = [:]
    return reports.indices.flatMap { shard in
      reports[shard].findings.map { finding in
        var finding = finding
        finding.sharedValues = finding.sharedValues?.map { own in
          let number = numbers[[shard, own]] ?? numbers.count + 1
          numbers[[shard, own]] = number
          return number
        }
        return finding
      }
    }
  }

  private static func options(_ shards: [SearchDescription]) -> SearchDescription {
    func common(_ list: KeyPath<SearchDescription, [String]>) -> [String] {
      shards[0][keyPath: list].filter { item in shards.allSatisfy { $0[keyPath: list].contains(item) } }
    }
    var options = SearchDescription()
    options.canaries = common(\.canaries)
    options.rules = common(\.rules)
    let customRules = shards.compactMap(\.customRules)
    options.customRules = customRules.count == shards.count ? customRules.joined().uniqued() : nil
    options.carvers = common(\.carvers)
    options.marks = shards[0].marks?.filter { mark in shards.allSatisfy { $0.marks?.contains(mark) == true } }
    options.valuesFrom = shards.contains { $0.valuesFrom == nil } ? nil : shards[0].valuesFrom
    options.logout = shards.contains { $0.logout == true } ? true : nil
    options.apps = shards.flatMap(\.apps).uniqued()
    options.systemVolume = shards.allSatisfy { $0.systemVolume == true } ? true : nil
    options.failOn = shards.compactMap(\.failOn).min()
    options.allowGaps = shards.allSatisfy(\.allowGaps)
    options.reveal = shards.allSatisfy(\.reveal)
    options.partial = shards.contains { $0.partial == true } ? true : nil
    options.ocr = shards.allSatisfy(\.ocr)
    return options
  }

  private static func notes(_ shards: [SearchDescription], merged: SearchDescription) -> [Note] {
    let lists = [("Canaries", \SearchDescription.canaries), ("Rules", \.rules), ("Carvers", \.carvers)]
    return lists.compactMap { noun, list in
      // A canary may be a control in one step of the test and an ordinary canary in another. Both steps
      // searched for it, so it needs no note.
      let common = merged[keyPath: list] + (list == \.canaries ? merged.controls ?? [] : [])
      let partial = Set(shards.flatMap { $0[keyPath: list] }).subtracting(common).sorted()
      return partial.isEmpty ? nil : "\(noun) that only some shards used: \(partial.joined(separator: ", "))."
    }
  }

  private static func coverage(_ shards: [Coverage]) -> Coverage {
    var coverage = Coverage()
    coverage.files = shards.map(\.files).saturatingSum
    coverage.bytes = shards.map(\.bytes).saturatingSum
    coverage.notInSource = shards.flatMap(\.notInSource).uniqued()
    coverage.foldersNotInSource = shards.flatMap(\.foldersNotInSource).uniqued()
    if let shard = shards.first(where: { $0.systemVolumeRoots != nil }) {
      coverage.$systemVolumeRoots = shard.$systemVolumeRoots.map { _ in
        shards.flatMap { $0.systemVolumeRoots ?? [] }.uniqued()
      }
    }
    coverage.gaps = shards.flatMap(\.gaps).uniqued()
    coverage.notRead = NotRead.totals(of: shards.flatMap { $0.notRead ?? [] })
    if case let lists = shards.compactMap(\.ciphertexts), lists.count == shards.count {
      coverage.ciphertexts = lists.flatMap(\.self).uniqued()
    }
    if case let counts = shards.compactMap(\.outcomes), counts.count == shards.count {
      var outcomes = FileOutcomes()
      for outcome in [\FileOutcomes.read, \.encrypted, \.gap, \.notRead] {
        outcomes[keyPath: outcome] = counts.map { $0[keyPath: outcome] }.saturatingSum
      }
      coverage.outcomes = outcomes
    }
    return coverage
  }

  private static func finding(_ duplicates: [Finding]) -> Finding {
    var finding = duplicates.worstOfAll
    // Take the maximum, not the sum. Each part of the run logs in and gets its own token, so a sum would grow
    // with the number of parts.
    finding.distinctValues = duplicates.filter { $0.guess == finding.guess }.map(\.distinctValues).max() ?? 0
    // Reports merged before release 1.3 do not record which of their parts had a finding.
    finding.seenIn =
      duplicates.contains { $0.seenIn == nil } ? nil : duplicates.flatMap { $0.seenIn ?? [] }.uniqued()
    finding.note = finding.note ?? duplicates.lazy.compactMap(\.note).first
    finding.otherRule = duplicates.compactMap(\.otherRule).max { $0.severity < $1.severity }
    finding.unprintedLabels = duplicates.compactMap(\.unprintedLabels).max()
    finding.occurrenceCount = duplicates.map(\.occurrenceCount).saturatingSum
    if duplicates.contains(where: { $0.accepted == nil }) { finding.accepted = nil }
    let occurrences = duplicates.flatMap(\.occurrences)
      .firstOfEach {
        [$0.path, $0.location, $0.state.rawValue, $0.value, $0.event, $0.statementWords ?? $0.statement]
      }
    finding.occurrences = occurrences.filter { $0.state == .live } + occurrences.filter { $0.state != .live }
    return finding
  }

  private static func artifact(_ duplicates: [ArtifactSummary], mayShowHash: Bool) -> ArtifactSummary {
    let worst = [ArtifactStatus.unreadable, .partial, .read].compactMap { status in
      duplicates.first { $0.status == status }
    }
    var artifact = worst.first ?? duplicates[0]
    artifact.records = duplicates.map(\.records).max() ?? 0
    let inventory = Printable(joining: duplicates.map { $0.$inventory.map { $0 ?? [] } }).map { $0.uniqued() }
    if !inventory.wrappedValue.isEmpty { artifact.$inventory = Printable(inventory) }
    if !mayShowHash || duplicates.contains(where: { $0.sha256 != artifact.sha256 }) { artifact.sha256 = nil }
    return artifact
  }
}
