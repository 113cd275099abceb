import ResidueMigration
import ResidueModel

/// Pairs each finding of the new scan with the old scan's at the same place.
struct Pairing {
  /// Above this many comparisons for one rule in one kind of store, only fingerprints count.
  private static let mostComparisons: Int = 250_000

  private struct Kind: Hashable {
    let container: PlaceIndex.Container
    let names: [String?]

    init(_ finding: Finding, in index: PlaceIndex) {
      (container, names) = (index.container(finding.app), [finding.rule, finding.canary, finding.carver])
    }
  }

  private(set) var pairs: [(old: Finding, new: Finding)] = []
  private(set) var onlyNew: [Finding] = []
  private(set) var onlyOld: [Finding] = []
  /// Why a pair is one place, by the new fingerprint.
  private(set) var reasons: [String: String] = [:]

  init(_ before: PlaceIndex, _ after: PlaceIndex) {
    // Unidentified containers can share a place. Pairing them largest first finds growth only where it is.
    func largestFirst(_ findings: [Finding]) -> [Finding] {
      findings.sorted { $0.distinctValues > $1.distinctValues }
    }
    var unmatched = Dictionary(grouping: largestFirst(before.report.findings), by: before.identity)
    var come = pair(largestFirst(after.report.findings)) { unmatched.takeFirst(at: after.identity(of: $0)) }
    // One place in a document that was not parsed may be several now.
    let unparsed = unmatched
    come = pair(come) { finding in
      let names = before.migration?.names(of: finding) ?? []
      var previous: [Finding] = []
      for name in names where previous.isEmpty || finding.unprintedLabels != nil {
        let spot = after.identity(name, of: finding)
        // A worse kind of secret that the old scan would have named is a change.
        guard let old = unmatched[spot]?.first,
          finding.severity <= old.severity || !before.searched(for: finding) || name.rule == finding.ruleID
        else { continue }
        previous.append(unmatched.takeFirst(at: spot) ?? old)
      }
      return Migration.joined(previous)
        ?? names.lazy.filter { $0.rule == finding.ruleID }.compactMap {
          unparsed[after.identity($0, of: finding)]?.first
        }.first
    }
    var gone = before.report.findings.flatMap { unmatched.removeValue(forKey: before.identity(of: $0)) ?? [] }
    pairRenamed(come: &come, gone: &gone, before, after)
    pairRespelled(come: &come, gone: &gone, before, after)
    let comeByKind = Dictionary(grouping: come) { Kind($0, in: after) }
    let goneByKind = Dictionary(grouping: gone) { Kind($0, in: before) }
    guard !come.isEmpty || !gone.isEmpty else { return }
    let keptByKind = Dictionary(grouping: pairs) { Kind($0.new, in: after) }
    for kind in (come.map { Kind($0, in: after) } + gone.map { Kind($0, in: before) }).uniqued() {
      pairLookalikes(come: comeByKind[kind] ?? [], gone: goneByKind[kind] ?? [], kept: keptByKind[kind] ?? [])
    }
  }

  /// Returns the findings for which `previous` has none.
  private mutating func pair(_ findings: [Finding], with previous: (Finding) -> Finding?) -> [Finding] {
    findings.filter { finding in
      guard let old = previous(finding) else { return true }
      pairs.append((old, finding))
      return false
    }
  }

  /// A stored report has lost its former names. A newer rule that took a value over still shows by its place.
  private mutating func pairRenamed(
    come: inout [Finding], gone: inout [Finding], _ before: PlaceIndex, _ after: PlaceIndex
  ) {
    func isUnderNewerRule(_ finding: Finding) -> Bool { before.predates(finding.ruleID, of: after.report) }
    guard come.contains(where: isUnderNewerRule) else { return }
    let candidates = gone
    var positions = Dictionary(grouping: candidates.indices.filter { candidates[$0].canary == nil }) {
      before.valueSpots(of: candidates[$0]).first
    }
    var taken: Set<Int> = []
    come = pair(come) { finding in
      guard isUnderNewerRule(finding),
        let position = positions.takeFirst(at: after.valueSpots(of: finding).first)
      else { return nil }
      taken.insert(position)
      return candidates[position]
    }
    gone = candidates.indices.filter { !taken.contains($0) }.map { candidates[$0] }
  }

  /// Nor does it know how the baseline wrote a place that is now masked, or parsed.
  private mutating func pairRespelled(
    come: inout [Finding], gone: inout [Finding], _ before: PlaceIndex, _ after: PlaceIndex
  ) {
    guard let migration = before.migration, come.count * gone.count <= Self.mostComparisons else { return }
    let candidates = gone
    var taken: Set<Int> = []
    come = pair(come.filter { $0.unprintedLabels == nil } + come.filter { $0.unprintedLabels != nil }) {
      new in
      let fitting = candidates.indices.filter { index in
        let old = candidates[index]
        return (old.rule, old.canary) == (new.rule, new.canary)
          && migration.isRespelling(
            new, of: old, isSameFile: before.files(of: old).first == after.files(of: new).first,
            isSameApp: before.container(old.app) == after.container(new.app))
      }
      let free = fitting.filter { !taken.contains($0) }
      // Places that differ only by a label are one now, and one in a document that was not parsed may be several.
      let positions = new.unprintedLabels == nil ? Array(free.prefix(1)) : free
      taken.formUnion(positions)
      return Migration.joined(positions.map { candidates[$0] })
        ?? fitting.map { candidates[$0] }.first { migration.isNewlyParsed(new, since: $0) }
    }
    gone = migration.withoutRepeats(
      candidates.indices.filter { !taken.contains($0) }.map { candidates[$0] }, of: after.report)
  }

  /// A run may make up any number of names, so many findings may be like one.
  private mutating func pairLookalikes(come: [Finding], gone: [Finding], kept: [(old: Finding, new: Finding)])
  {
    let apps = [come.first?.app, gone.first?.app].compactMap(\.self).filter { $0.contains(".") }
    let (come, gone) = (come.map { Lookalike($0, apps: apps) }, gone.map { Lookalike($0, apps: apps) })
    let kept = kept.map {
      (Lookalike($0.new, apps: apps), $0.old.place == $0.new.place ? Lookalike.Fate.stayed : .renamed)
    }
    var left = Self.mostComparisons + (come.count + gone.count) * 16
    func first(like one: Lookalike, among others: [(Lookalike, Lookalike.Fate)]) -> (
      Finding, Lookalike.Likeness
    )? {
      for (other, fate) in others {
        left -= 1
        guard left > 0 else { return nil }
        if let likeness = one.likeness(to: other, that: fate) { return (other.finding, likeness) }
      }
      return nil
    }
    let (before, after) = (
      gone.map { ($0, Lookalike.Fate.gone) } + kept, come.map { ($0, Lookalike.Fate.gone) } + kept
    )
    for candidate in come {
      guard let (old, likeness) = first(like: candidate, among: before) else {
        onlyNew.append(candidate.finding)
        continue
      }
      pairs.append((old, candidate.finding))
      reasons[candidate.finding.fingerprint] = likeness.reason
    }
    // A leak that goes on under other ids is not fixed.
    onlyOld += gone.filter { first(like: $0, among: after) == nil }.map(\.finding)
  }
}

extension Dictionary where Value: RangeReplaceableCollection {
  fileprivate mutating func takeFirst(at key: Key) -> Value.Element? {
    self[key]?.isEmpty == false ? self[key]?.removeFirst() : nil
  }
}
