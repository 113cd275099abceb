import ResidueModel

/// Works out, for a retest, what became of each finding of the old report.
///
/// A diff lists the new report's findings and the old findings that are gone. Every other old finding is
/// still open, even if it has moved to another file of its SDK queue.
struct FindingRetester {
  /// The state of one old finding in a retest, with the evidence for it.
  struct RetestedFinding: Sendable {
    /// The old finding. If `after` continues the leak, `accepted` is copied from it, so that the current
    /// configuration decides whether the leak is accepted.
    let before: Finding
    /// The finding that holds the leak now. Nil if the leak is gone, or if no single new finding corresponds
    /// to it.
    let after: Finding?
    /// The finding's state. Never `partlyFixed`, which applies only to an issue.
    let state: Retest.State
    let reason: String?
  }

  private struct KindInFile: Hashable {
    let kind: DiffSide.Kind
    let file: DiffSide.LocationKey?
  }

  private let before: DiffSide
  private let options: SearchDescription
  /// The `fixed` and `unverified` changes, keyed by the old finding's ``Finding/key``.
  private var gone: [[String?]: FindingChange] = [:]
  /// The change that continues each old finding, keyed by the old finding's ``Finding/key``.
  private var paired: [[String?]: FindingChange] = [:]
  /// The new report's first change for each combination of app, store, rule and canary.
  private var firstOfKind: [DiffSide.Kind: FindingChange] = [:]
  /// The new findings that were not paired with an old one, keyed by app, store, rule, canary and file.
  private var unpaired: [KindInFile: FindingChange] = [:]
  /// The containers that have a new store, table or key.
  private let changedApps: Set<DiffSide.ContainerID>
  /// The files that the new report lists. Left empty unless the old scan's configuration had `marks`, since
  /// only their findings need it.
  private let remainingFiles: Set<DiffSide.LocationKey>

  init(
    _ changes: [FindingChange], pairs: FindingPairs, newlyStored: [StoredItem], _ before: DiffSide,
    _ after: DiffSide
  ) {
    self.before = before
    let names = newlyStored.filter { $0.kind != InventoryItem.Kind.host.rawValue }
    let stores = before.report.options.marks == nil ? [] : after.report.artifacts
    remainingFiles = Set(stores.map { after.locationKey($0.path, in: $0.app) })
    changedApps = Set(names.map { after.container($0.app) })
    options = after.report.options
    var present: [[String?]: FindingChange] = [:]
    for change in changes {
      let finding = change.finding
      guard change.status.isPresent else {
        gone[finding.key] = change
        continue
      }
      present[finding.key] = change
      let kind = after.kind(of: finding, in: finding.queue ?? finding.carver)
      if firstOfKind[kind] == nil { firstOfKind[kind] = change }
    }
    for pair in pairs.all where paired[pair.old.key] == nil { paired[pair.old.key] = present[pair.new.key] }
    for change in changes {
      for origin in change.origins where paired[origin.key] == nil { paired[origin.key] = change }
    }
    for finding in pairs.onlyNew.reversed() {
      let kind = after.kind(of: finding, in: finding.queue ?? finding.carver)
      unpaired[KindInFile(kind: kind, file: after.files(of: finding).first)] = present[finding.key]
    }
  }

  /// Returns what became of an old finding. Returns nil for a false alarm or a canary that has since become a
  /// control, since neither was a leak.
  func retest(of old: Finding) -> RetestedFinding? {
    guard old.canary.map((options.controls ?? []).contains) != true else { return nil }
    let result = evaluate(old.redacted(for: options))
    return result.before.isFalseAlarm ? nil : result
  }

  private func evaluate(_ old: Finding) -> RetestedFinding {
    let kind = before.kind(of: old, in: old.queue ?? old.carver)
    func open(as change: FindingChange?, because reason: String?) -> RetestedFinding {
      var old = old
      if let change { old.accepted = change.finding.accepted }
      return RetestedFinding(before: old, after: change?.finding, state: .open, reason: reason)
    }
    if let change = paired[old.key] {
      let hasMoved = change.previous?.key != old.key && !change.origins.isEmpty
      return open(as: change, because: hasMoved ? "It has only moved to another location." : change.reason)
    }
    guard let absence = gone[old.key] else {
      // The new finding shares only the app, store, rule and canary, so its acceptance is not copied.
      return RetestedFinding(
        before: old, after: firstOfKind[kind]?.finding, state: .open,
        reason: "The leak continues under another name.")
    }
    // If `token` was renamed to `auth` and now holds more values, the diff shows one `fixed` finding and one
    // `new`. The old leak is still open.
    if let moved = unpaired[KindInFile(kind: kind, file: before.files(of: old).first)],
      !moved.finding.isFalseAlarm,
      moved.finding.severity >= min(old.severity, .medium), old.accepted == nil
    {
      return open(as: moved, because: "The same file holds this kind of data at another location.")
    }
    if absence.status == .fixed, mayBeRenamed(old) {
      let reason =
        "It is gone from the marked location, but may now be stored under another name that no mark covers. "
        + "Search the new evidence for its value."
      return RetestedFinding(before: old, after: nil, state: .unverified, reason: reason)
    }
    return RetestedFinding(
      before: old, after: nil, state: absence.status == .fixed ? .fixed : .unverified, reason: absence.reason)
  }

  /// Returns whether a finding from one of the configuration's `marks` could still exist under a new key or
  /// column, which the mark would miss. A report does not list columns or plain files, so the leak counts as
  /// fixed only if its whole store is gone and the app has no new store, table or key.
  private func mayBeRenamed(_ old: Finding) -> Bool {
    guard old.mark != nil else { return false }
    return old.isStored(in: .file) || !remainingFiles.isDisjoint(with: before.files(of: old))
      || changedApps.contains(before.container(old.app))
  }
}
