import ResidueModel

/// Builds the baseline that `--update-baseline` writes. The result is never more lenient than the baseline
/// that it replaces.
extension ReportDiff {
  /// The baseline that `--update-baseline` writes. It drops fixed findings, adds no new ones, and keeps the
  /// old version of a finding that got worse or is not proven to have improved. Nil if writing it would
  /// change no later diff, or if a missing control canary shows that the test did not run.
  package var tightenedBaseline: Report? {
    guard new.missingControls == nil else { return nil }
    let missing = partsNotInRun
    let isWhole = missing.names.isEmpty || new.options.allowGaps
    let (current, kept) = allowedFindings(isWholeRun: isWhole)
    var baseline = new
    baseline.findings = (current + kept.map(withCurrentAppID)).sorted(byKey: FindingRank.init)
    baseline.coverage.gaps = isWhole ? knownGaps : old.coverage.gaps
    if !isWhole { baseline.$sources = Printable(joining: [new.$sources, missing.sources]) }
    // A kept finding has the fingerprint that the old release gave it. Keeping the old version number makes
    // later diffs apply that release's migration, without which they could not pair the finding.
    if before.migration != nil, !kept.isEmpty || changes.contains(where: \.isUnderNewerRule) {
      baseline.tool = old.tool
    }
    addContext(of: kept, to: &baseline)
    let hasOtherParts = !missing.names.isEmpty && isWhole || !MissingParts(of: new, in: old).names.isEmpty
    guard hasOtherParts || Self.essentials(of: baseline) != Self.essentials(of: old) else { return nil }
    return old.omittedArtifacts == nil ? baseline : baseline.withoutCleanArtifacts
  }

  /// Chooses the findings of the updated baseline. `current` has the known findings as this run saw them.
  /// `kept` has the old findings to carry over, because this run does not prove that they have improved.
  private func allowedFindings(isWholeRun: Bool) -> (current: [Finding], kept: [Finding]) {
    let proof = FixProof(before: before, after: after)
    var recorded: [FindingChange] = []
    var kept: [Finding] = []
    for change in changes where change.status != .fixed {
      if change.status == .unverified {
        kept.append(change.finding)
      } else if change.status.isWorse || mayShowLess(change, isWholeRun: isWholeRun, proof) {
        kept += change.oldFindings
      } else {
        recorded.append(change)
      }
    }
    // If a finding is kept at its old location, it must not also be recorded at the location it moved to, or
    // the baseline would allow both.
    var keptKeys = Set(kept.map(\.key))
    while let index = recorded.firstIndex(where: { $0.origins.contains { keptKeys.contains($0.key) } }) {
      let sources = recorded.remove(at: index).oldFindings
      kept += sources
      keptKeys.formUnion(sources.map(\.key))
    }
    let current = recorded.map { change in
      var finding = change.finding
      // The number of tokens or rows varies between runs, so the larger count is kept. Otherwise a later move
      // would look like growth.
      if !finding.hasSteadyCount {
        finding.distinctValues = max(finding.distinctValues, change.previous?.distinctValues ?? 0)
      }
      return finding
    }
    let replaced = Set(current.map(after.identity))
    return (
      current, kept.firstOfEach(by: \.key).filter { !replaced.contains(before.identity(of: $0)) }
    )
  }

  /// Returns whether this run may understate an unchanged finding: a part of the run is missing, the value
  /// was deleted before the evidence was copied, or ``FixProof`` doubts that the scan could see all of it.
  private func mayShowLess(_ change: FindingChange, isWholeRun: Bool, _ proof: FixProof) -> Bool {
    guard change.status == .unchanged, let previous = change.previous else { return false }
    return !isWholeRun || !change.finding.isLive && previous.isLive || proof.verify(previous).status != .fixed
  }

  /// Returns an old finding with the app id that the new report uses. The id differs for an unidentified
  /// container, which is named after its folder, and for an app that `--map-app` renames.
  private func withCurrentAppID(_ finding: Finding) -> Finding {
    let candidates = new.apps.filter { after.container($0.id) == before.container(finding.app) }
    var renamed = finding
    if candidates.count == 1 { renamed.$app = Printable(candidates[0].$id) }
    return renamed
  }

  /// Copies from the old report the apps, files, ciphertexts and options that a later diff needs to prove
  /// that a kept finding is fixed.
  private func addContext(of kept: [Finding], to baseline: inout Report) {
    guard !kept.isEmpty else { return }
    let files = Set(kept.flatMap(before.files))
    let apps = Set(kept.map { before.container($0.app) })
    baseline.apps += old.apps.filter {
      apps.contains(before.container($0.id)) && after.containers[before.container($0.id)] == nil
    }
    baseline.artifacts += old.artifacts.filter {
      let file = before.locationKey($0.path, in: $0.app)
      return files.contains(file) && after.artifacts[file] == nil
    }
    if let ciphertexts = new.coverage.ciphertexts, let former = old.coverage.ciphertexts {
      baseline.coverage.ciphertexts =
        ciphertexts.filter { !files.contains(after.locationKey($0.path, in: $0.app)) }
        + former.filter { files.contains(before.locationKey($0.path, in: $0.app)) }
    }
    for list in [\SearchDescription.canaries, \.rules, \.carvers] {
      baseline.options[keyPath: list] = (new.options[keyPath: list] + old.options[keyPath: list]).uniqued()
    }
    baseline.options.valuesFrom = new.options.valuesFrom ?? old.options.valuesFrom
    baseline.options.ocr = new.options.ocr || old.options.ocr
  }

  /// Returns the facts of a report that affect a later diff. The baseline is rewritten only if they change,
  /// so that new timestamps and ids alone cause no commit.
  private static func essentials(of report: Report) -> Set<[String?]> {
    let findings = report.findings.flatMap { finding in
      let facts = [
        finding.placeFingerprint, finding.severity.rawValue, finding.backup.rawValue,
        finding.accepted?.summary,
        finding.guess?.description, finding.isOnlyHashed.description,
        finding.hasSteadyCount ? "\(finding.distinctValues)" : nil, finding.unprintedLabels?.description,
      ]
      return [facts] + finding.sublocations.map { facts + $0.sublocation }
    }
    let totals =
      [report.tool.version, "\(report.coverage.gaps.count)"] + report.sources.compactMap(\.part).sorted()
    return Set(findings + [totals])
  }
}
