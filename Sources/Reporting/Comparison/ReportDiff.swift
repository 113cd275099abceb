import ResidueModel

/// What changed between two scans. The new report's options decide what fails and whether values show.
package struct ReportDiff: Sendable {
  package let old: Report
  package let new: Report
  /// By status, then worst first.
  package let changes: [Change]
  /// The gaps that the old report did not have.
  package let newGaps: [Gap]
  /// The gaps that both reports have. They fail nothing.
  package let knownGaps: [Gap]
  package let newlyStored: [StoredItem]
  package let notes: [String]

  /// `appMap` gives the new id for an old one. The app's extensions and groups follow it.
  package init(old: Report, new: Report, appMap: [String: String] = [:]) {
    let (before, after) = PlaceIndex.pair(old: old, new: new, appMap: appMap)
    self.old = old
    self.new = new
    let byStatus = Dictionary(grouping: Self.compare(before, after), by: \.status)
    changes = Change.Status.allCases
      .flatMap { byStatus[$0, default: []].sorted { Finding.isWorse($0.finding, than: $1.finding) } }
      .map {
        new.options.reveal
          ? $0 : Change(finding: $0.finding.withoutValues, status: $0.status, reason: $0.reason)
      }
    let oldGaps = Set(old.coverage.gaps.map(before.identity))
    newGaps = new.coverage.gaps.filter { !oldGaps.contains(after.identity(of: $0)) }
    knownGaps = new.coverage.gaps.filter { oldGaps.contains(after.identity(of: $0)) }
    newlyStored = Self.storedItems(in: after, butNotIn: before)
    notes = Self.notes(before, after, appMap: appMap) + new.caveats
  }

  package func changes(that status: Change.Status) -> [Change] { changes.filter { $0.status == status } }

  package func fails(_ change: Change) -> Bool { change.status.isWorse && new.options.fails(change.finding) }

  /// `2 new · 0 grew · …`
  var tally: String {
    Change.Status.allCases.map { "\(grouped(changes(that: $0).count)) \($0.rawValue)" }.joined(
      separator: " · ")
  }

  private static func compare(_ before: PlaceIndex, _ after: PlaceIndex) -> [Change] {
    // Unidentified containers can share a place. Pairing them largest first finds growth only where it is.
    func largestFirst(_ findings: [Finding]) -> [Finding] {
      findings.sorted { $0.distinctValues > $1.distinctValues }
    }
    var unmatched = Dictionary(grouping: largestFirst(before.report.findings), by: before.identity)
    let present = largestFirst(after.report.findings).map { finding in
      let identity = after.identity(of: finding)
      guard unmatched[identity]?.isEmpty == false, let previous = unmatched[identity]?.removeFirst() else {
        let reason = before.searched(for: finding) ? nil : "The old scan did not look for it."
        return Change(finding: finding, status: .new, reason: reason)
      }
      return change(from: previous, to: finding)
    }
    let proof = FixProof(before: before, after: after)
    return present
      + before.report.findings.map(before.identity).uniqued().flatMap { unmatched[$0] ?? [] }.map(proof.judge)
  }

  private static func change(from previous: Finding, to finding: Finding) -> Change {
    if finding.isLive, !previous.isLive {
      return Change(finding: finding, status: .new, reason: "It was a remnant and is now live.")
    }
    if finding.distinctValues > previous.distinctValues {
      let reason = "From \(previous.distinctValues) to \(finding.distinctValues) different values."
      return Change(finding: finding, status: .grew, reason: reason)
    }
    let reason = previous.isLive && !finding.isLive ? "It is deleted now, but still on disk." : nil
    return Change(finding: finding, status: .unchanged, reason: reason)
  }

  private static func storedItems(in after: PlaceIndex, butNotIn before: PlaceIndex) -> [StoredItem] {
    func template(_ item: InventoryItem, of artifact: ArtifactSummary) -> [String] {
      [item.kind, PlaceTemplate.of(item.name, app: artifact.app)]
    }
    // Unclaimed files are listed only when they have a finding, so their absence says nothing.
    let stores = after.report.artifacts.filter {
      $0.carver != "file" && !before.report.coverage.notInSource.contains($0.carver)
    }
    return stores.groups { after.place($0.path, in: $0.app) }.flatMap { twins -> [StoredItem] in
      let store = twins[0]
      func stored(_ kind: String, _ name: String?) -> StoredItem {
        StoredItem(app: store.app, carver: store.carver, path: store.path, kind: kind, name: name)
      }
      let earlier = before.artifacts[after.place(store.path, in: store.app)] ?? []
      guard earlier.allSatisfy({ $0.status == .read }) else { return [] }
      var known = Set(earlier.flatMap { old in (old.inventory ?? []).map { template($0, of: old) } })
      let items = twins.flatMap { $0.inventory ?? [] }.filter {
        known.insert(template($0, of: store)).inserted
      }
      return (earlier.isEmpty ? [stored("store", nil)] : []) + items.map { stored($0.kind, $0.name) }
    }
  }

  private static func notes(_ before: PlaceIndex, _ after: PlaceIndex, appMap: [String: String]) -> [String] {
    let (oldApps, newApps) = (before.report.apps, after.report.apps)
    var notes = appMap.keys.sorted()
      .filter { id in !oldApps.contains { PlaceIndex.mapped($0.id, by: [id: ""]) != nil } }
      .map { "--map-app names \($0), which the old report does not have." }
    if let old = oldApps.first, let new = newApps.first,
      Set(before.containers.keys).isDisjoint(with: after.containers.keys)
    {
      notes.append("The scans share no app. To compare two ids, add --map-app \(old.id)=\(new.id).")
    }
    return notes
  }
}

extension StoredItem {
  var summary: String { name.map { "\(kind) \($0)" } ?? "new \(carver) store" }
}
