import ResidueDetection
import ResidueMigration
import ResidueModel

/// The changes between an old scan (the baseline) and a new one.
///
/// For example, if the old report has a token in the preferences and the new one has only a password in a
/// database, the token is `fixed` and the password is `new`. The new report's options decide which changes
/// fail the run and whether values are shown.
package struct ReportDiff: Sendable {
  package let old: Report
  package let new: Report
  /// The changes, sorted by status and then worst first.
  package private(set) var changes: [FindingChange]
  /// The gaps that the old report did not have.
  package let newGaps: [Gap]
  /// The gaps that both reports have. They do not affect the verdict.
  package let knownGaps: [Gap]
  /// The stores, tables, preference keys and cached hosts that only the new build has, leak or not.
  package let newlyStored: [StoredItem]
  let detailedNotes: [Note]
  /// The state of each issue of the old report, or nil unless this comparison is a retest. Unlike a plain
  /// diff, a retest also fails on old leaks that are still there.
  private(set) var retest: Retest?
  /// Whether this run rewrites the baseline, in which case the output omits the advice on how to do so.
  package var updatesBaseline: Bool = false
  let before: DiffSide
  let after: DiffSide

  package var notes: [String] { detailedNotes.map(\.text) }

  /// Compares two reports.
  ///
  /// `appMap` maps an app's old bundle id to its new one, and also applies to the app's extensions and
  /// groups.
  ///
  /// Passing `first` makes the comparison a retest. `first` is the old report as the client received it,
  /// before the current configuration was applied, so that each issue keeps the number that the client knows.
  package init(old: Report, new: Report, appMap: [String: String] = [:], retesting first: Report? = nil) {
    let (before, after) = DiffSide.pair(old: old, new: new, appMap: appMap)
    self.old = old
    self.new = new
    self.before = before
    self.after = after
    let pairs = Pairing.pairs(before, after)
    let byStatus = Dictionary(grouping: Self.compare(pairs, before, after), by: \.status)
    // Each report numbers the values in `sharedValues` from 1. Shift the old report's numbers past the new
    // report's, so that equal numbers still mean equal values when an issue's title counts them.
    let lastNumber = new.findings.lazy.flatMap { $0.sharedValues ?? [] }.max() ?? 0
    changes = FindingChange.Status.allCases
      .flatMap { byStatus[$0, default: []].sorted(byKey: { FindingRank($0.finding) }) }
      .map { change in
        var change = change
        change.finding = change.finding.redacted(for: new.options)
        if !change.status.isPresent {
          change.finding.sharedValues = change.finding.sharedValues?.map { [lastNumber, $0].saturatingSum }
        }
        return change
      }
    (knownGaps, newGaps) = Self.gaps(before, after)
    newlyStored = old.omittedArtifacts == nil ? Self.storedItems(in: after, butNotIn: before) : []
    let newerRules = Set(changes.filter(\.isUnderNewerRule).map(\.finding.rule))
    detailedNotes =
      Self.notes(before, after, appMap: appMap)
      + Migration.notes(comparing: old, with: new, newerRules: newerRules) + new.caveats
    guard let first else { return }
    retest = Retest(
      FindingRetester(changes, pairs: pairs, newlyStored: newlyStored, before, after), of: old,
      numberedAs: first,
      options: new.options)
  }

  /// Sets the source code lines of each finding that grew.
  package mutating func locate(by lines: (Finding) -> [SourceLine]?) {
    for index in changes.indices where changes[index].status == .grew {
      changes[index].finding.source = lines(changes[index].finding)
    }
  }

  package func changes(withStatus status: FindingChange.Status) -> [FindingChange] {
    changes.filter { $0.status == status }
  }

  /// The reason for each finding's status, keyed by ``Finding/key``.
  var reasons: [[String?]: String] {
    changes.reduce(into: [:]) { if let reason = $1.reason { $0[$1.finding.key] = reason } }
  }

  /// Groups the findings that have one of `statuses` into issues.
  func issues(withStatuses statuses: [FindingChange.Status]) -> [ReportIssue] {
    ReportIssue.all(of: changes.compactMap { statuses.contains($0.status) ? $0.finding : nil }, in: new)
  }

  /// Returns whether a change fails the run, either as a new or grown finding or by keeping a retested issue
  /// open.
  package func fails(_ change: FindingChange) -> Bool {
    failsAsNew(change)
      || change.status.isPresent && retest?.failingFindings.contains(change.finding.key) == true
  }

  /// Returns whether a change fails the run because its finding is new or has grown.
  func failsAsNew(_ change: FindingChange) -> Bool {
    change.status.isWorse && !change.isUnderNewerRule && new.options.fails(change.finding)
  }

  func asksForReview(_ change: FindingChange) -> Bool {
    change.status.isWorse && new.options.asksForReview(change.finding)
  }

  /// Returns whether a finding would fail the run, except that the baseline was written before its rule
  /// existed.
  func needsNewerBaseline(_ change: FindingChange) -> Bool {
    change.isUnderNewerRule && new.options.fails(change.finding)
  }

  /// Returns whether a new or grown finding keeps the run from passing.
  func blocks(_ change: FindingChange) -> Bool {
    failsAsNew(change) || !new.options.allowGaps && (asksForReview(change) || needsNewerBaseline(change))
  }

  /// Explains why a new or grown finding does not fail the run. Returns nil for an accepted finding, whose
  /// entry already gives a reason.
  func reasonForPassing(for change: FindingChange) -> String? {
    guard change.status.isWorse, change.finding.accepted == nil, !blocks(change) else { return nil }
    guard let threshold = new.options.failOn else {
      return "It passes because no severity is set to fail the run."
    }
    return asksForReview(change) || needsNewerBaseline(change)
      ? "It passes because of --allow-gaps."
      : "It passes because its severity is \(change.finding.severity.rawValue), and the run fails only at \(threshold.rawValue) or above."
  }

  /// Advice on how to update the baseline, or nil if it needs no update. Also nil if a new or grown finding
  /// fails the run, because a reader would then mistake the advice for the fix.
  var nextStep: String? {
    guard retest == nil, !updatesBaseline, !changes.contains(where: failsAsNew) else { return nil }
    guard missingParts.isEmpty else {
      return
        "If a test was renamed or removed, run with --update-baseline --allow-gaps, and commit the baseline."
    }
    let how =
      "run this check on the main branch with --baseline FILE --update-baseline, and commit that file."
    if changes.contains(where: { $0.status == .fixed }) {
      return "To make the run fail if a fixed leak comes back, \(how)"
    }
    return changes.contains { $0.status == .moved } ? "To record the new locations, \(how)" : nil
  }

  /// The number of changes of each status, as in `2 new · 0 grew · …`.
  var tally: String {
    FindingChange.Status.allCases.map { "\(grouped(changes(withStatus: $0).count)) \($0.rawValue)" }.joined(
      separator: " · ")
  }

  /// Gives every finding of both reports a status: first the paired findings, then those that only one report
  /// has. Finally, new and fixed findings that are really the same leak become `moved`.
  private static func compare(_ pairs: FindingPairs, _ before: DiffSide, _ after: DiffSide) -> [FindingChange]
  {
    let proof = FixProof(before: before, after: after)
    let queues = SDKQueues(before, after)
    let controls = after.report.options.controls ?? []
    let gone = pairs.onlyOld.filter { $0.canary.map(controls.contains) != true && !queues.stillHolds($0) }
    let kinds = [before, after].map { Set($0.report.sources.map { [$0.kind, $0.packaging] }) }
    let customRules = Set(after.report.options.customRules ?? [])
    func pair(_ old: Finding, _ new: Finding) -> Regression.Pair {
      Regression.Pair(
        old: old, new: new, hasSameKindOfEvidence: kinds[0] == kinds[1],
        isCustomRule: customRules.contains(new.rule)
      )
    }
    let known = pairs.all.map { old, new, reason in
      var change =
        Regression.first(of: Regression.ofKnownLocation, in: pair(old, new))
        ?? queues.change(to: new, isAtKnownLocation: true)
        ?? growth(from: old, to: new, because: reason, migration: before.migration)
      change.previous = old
      return change
    }
    let arrived = pairs.onlyNew.map { new in
      guard let change = queues.change(to: new, isAtKnownLocation: false) else {
        return Self.change(forNew: new, before, after)
      }
      guard change.status == .unchanged, let old = queues.worst(before: new) else { return change }
      return Regression.first(of: Regression.ofExposure, in: pair(old, new)) ?? change
    }
    return MoveDetector(before: before, after: after, proof: proof, queues: queues)
      .markMoves(in: known + gone.map(proof.verify) + arrived)
      .map(RenamedSecrets(before: before, after: after).doubting)
  }

  /// Returns the change for a finding that only the new report has.
  private static func change(forNew finding: Finding, _ before: DiffSide, _ after: DiffSide) -> FindingChange
  {
    guard Migration.isNewer(finding, than: before.report, in: after.report) else {
      return FindingChange(finding: finding, status: .new, reason: reasonOldScanMissed(finding, in: before))
    }
    let reason = "The baseline was written by a release of residue that did not have this rule."
    return FindingChange(finding: finding, status: .new, reason: reason, isUnderNewerRule: true)
  }

  /// Explains why the old scan could not have had a finding. Returns nil if it could have.
  private static func reasonOldScanMissed(_ finding: Finding, in before: DiffSide) -> String? {
    guard before.searched(for: finding) else { return "The old scan did not look for it." }
    if !before.report.options.carvers.contains(finding.carver), !finding.isStored(in: .file) {
      return "The old scan had no \(finding.carver) carver."
    }
    let coverage = before.report.coverage
    return coverage.notInSource.contains(finding.carver)
      || coverage.folderNotInSource(holding: finding.path) != nil
      ? "The old evidence could not have contained it." : nil
  }

  /// Returns `grew` if a finding that both reports have is in new events, keys or log statements, or has more
  /// values. Otherwise returns `unchanged`. Findings in SDK queues are handled by ``SDKQueues``.
  private static func growth(
    from previous: Finding, to finding: Finding, because pairingReason: String?, migration: Migration?
  ) -> FindingChange {
    if finding.occurrences.contains(where: \.hasSublocation),
      let change = Sublocations([previous], migration: migration, asBaseline: true).change(
        to: finding, as: .grew)
    {
      return change
    }
    // Deleted values are not counted, so an old finding with only deleted data has no count to compare.
    if previous.isLive, finding.distinctValues > previous.distinctValues,
      finding.hasSteadyCount
    {
      let reason =
        "The number of different values rose from \(previous.distinctValues) to \(finding.distinctValues)."
      return FindingChange(finding: finding, status: .grew, reason: reason)
    }
    let reason = previous.isLive && !finding.isLive ? "It is deleted now, but still on disk." : pairingReason
    return FindingChange(finding: finding, status: .unchanged, reason: reason)
  }

  /// Splits the new report's gaps into known and new. Each old gap excuses one new gap at the same path. An
  /// old gap in a snapshot excuses any number, because the number of snapshots that iOS keeps varies.
  private static func gaps(_ before: DiffSide, _ after: DiffSide) -> (known: [Gap], new: [Gap]) {
    var excuses = Dictionary(
      before.report.coverage.gaps.map { (before.identity(of: $0), 1) }, uniquingKeysWith: +)
    var known: [Gap] = []
    var new: [Gap] = []
    for gap in after.report.coverage.gaps {
      let key = after.identity(of: gap)
      if excuses[key, default: 0] > 0 { known.append(gap) } else { new.append(gap) }
      if !key.name.hasSuffix("Snapshots/*") { excuses[key, default: 0] -= 1 }
    }
    return (known, new)
  }

  private static func storedItems(in after: DiffSide, butNotIn before: DiffSide) -> [StoredItem] {
    // Files that no carver claims are listed only when they have a finding, so a file that the old report
    // does not list may still have existed.
    let stores = after.report.artifacts.filter {
      !$0.is(.file) && SDK.owning($0.path)?.queue == nil
        && before.migration?.lists($0) != false
        && !before.report.coverage.notInSource.contains($0.carver)
    }
    return stores.groups { after.locationKey($0.path, in: $0.app) }.flatMap { artifacts -> [StoredItem] in
      let store = artifacts[0]
      func stored(_ kind: String, _ name: String?) -> StoredItem {
        StoredItem(app: store.app, carver: store.carver, path: store.path, kind: kind, name: name)
      }
      let earlier = before.artifacts[after.locationKey(store.path, in: store.app)] ?? []
      guard earlier.allSatisfy({ $0.status == .read }) else { return [] }
      var known = Set(earlier.flatMap(\.inventoryIdentities))
      let items = artifacts.flatMap { $0.inventory ?? [] }.filter {
        known.insert(store.identity(of: $0)).inserted
      }
      return (earlier.isEmpty ? [stored("store", nil)] : []) + items.map { stored($0.kind, $0.name) }
    }
  }

  private static func notes(_ before: DiffSide, _ after: DiffSide, appMap: [String: String]) -> [Note] {
    let oldApps = before.report.apps
    let newApps = after.report.apps
    var notes: [Note] = appMap.keys.sorted()
      .filter { id in !oldApps.contains { DiffSide.mapped($0.id, by: [id: ""]) != nil } }
      .map { "--map-app names \($0), which the old report does not have." }
    if before.report.omittedArtifacts != nil {
      notes.append("The old report omits the files without findings, so newly stored data cannot be listed.")
    }
    if let old = oldApps.first, let new = newApps.first,
      Set(before.containers.keys).isDisjoint(with: after.containers.keys)
    {
      notes.append(
        Note(
          "The two scans have no app in common.",
          hint: "To compare two bundle ids, add --map-app \(old.id)=\(new.id)."))
    }
    return notes
  }
}

extension StoredItem {
  var summary: String { name.map { "\(kind) \($0)" } ?? (isStore ? "new \(carver) store" : "new \(carver)") }

  private var isStore: Bool { carver != StoreKind.picture.id && carver != StoreKind.document.id }
}
