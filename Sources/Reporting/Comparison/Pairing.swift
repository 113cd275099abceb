import ResidueMigration
import ResidueModel

/// Pairs each finding of the new scan with the old scan's at the same place, in rounds from the surest to the least sure.
///
/// For example, a token in `tmp/upload-qxzkrw.json` and one in `tmp/upload-mbvtla.json` have different fingerprints, so
/// only the last round pairs them. What no round pairs is new, or gone.
enum Pairing {
  private typealias Round =
    @Sendable (_ pairs: inout FindingPairs, _ before: PlaceIndex, _ after: PlaceIndex) -> Void

  /// Above this many comparisons for one rule in one kind of store, only fingerprints count.
  private static let mostComparisons: Int = 250_000

  private static let rounds: [Round] = [
    // The two have the same fingerprint in the same app.
    { pairs, before, after in pairs.pair(old: before.identity(of:), new: after.identity(of:)) },
    // The old finding has the fingerprint that its release would have given to the new one.
    { pairs, before, after in
      before.migration?.pairByFormerNames(
        &pairs, old: before.identity(of:), former: after.identity(_:of:), wasSearchedFor: before.searched)
    },
    // A rule that is newer than the old report has taken the value over. A stored report has lost its former names, but
    // the value still lies at the same place.
    { pairs, before, after in
      pairs.pair(
        old: { $0.canary == nil ? before.valueSpots(of: $0).first : nil },
        new: {
          Migration.isNewer($0.ruleID, than: before.report, in: after.report)
            ? after.valueSpots(of: $0).first : nil
        })
    },
    // With other values in it, the judge takes the same column for another kind of data.
    { pairs, before, after in pairs.pair(old: before.column(of:), new: after.column(of:)) },
    // The old report's release wrote the place differently, because it masked or parsed less.
    { pairs, before, after in
      guard pairs.onlyNew.count * pairs.onlyOld.count <= mostComparisons else { return }
      before.migration?.pairRespellings(
        &pairs, in: after.report, isSameFile: { before.files(of: $0).first == after.files(of: $1).first },
        isSameApp: { before.container($0.app) == after.container($1.app) })
    },
    // The places differ only by a mask, by a name that each run makes up, or by a row's having been deleted.
    { pairs, before, after in pairLookalikes(&pairs, before, after) },
  ]

  static func pairs(_ before: PlaceIndex, _ after: PlaceIndex) -> FindingPairs {
    // Unidentified containers can share a place. Pairing them largest first finds growth only where it is.
    func largestFirst(_ findings: [Finding]) -> [Finding] {
      findings.sorted { $0.distinctValues > $1.distinctValues }
    }
    var pairs = FindingPairs(
      old: before.report.findings.groups(by: before.identity).flatMap(largestFirst),
      new: largestFirst(after.report.findings))
    for round in rounds { round(&pairs, before, after) }
    return pairs
  }

  /// Only findings of one rule in one app's stores of one kind are compared with each other.
  private static func pairLookalikes(_ pairs: inout FindingPairs, _ before: PlaceIndex, _ after: PlaceIndex) {
    let (come, gone) = (pairs.onlyNew, pairs.onlyOld)
    guard !come.isEmpty || !gone.isEmpty else { return }
    let comeByKind = Dictionary(grouping: come) { after.kind(of: $0, in: $0.carver) }
    let goneByKind = Dictionary(grouping: gone) { before.kind(of: $0, in: $0.carver) }
    let keptByKind = Dictionary(grouping: pairs.all) { after.kind(of: $0.new, in: $0.new.carver) }
    let kinds =
      come.map { after.kind(of: $0, in: $0.carver) } + gone.map { before.kind(of: $0, in: $0.carver) }
    (pairs.onlyNew, pairs.onlyOld) = ([], [])
    for kind in kinds.uniqued() {
      addLookalikes(
        come: comeByKind[kind] ?? [], gone: goneByKind[kind] ?? [], kept: keptByKind[kind] ?? [], to: &pairs)
    }
  }

  /// A run may make up any number of names, so many findings may be like one.
  private static func addLookalikes(
    come: [Finding], gone: [Finding], kept: [FindingPairs.Pair], to pairs: inout FindingPairs
  ) {
    typealias Other = (lookalike: Lookalike, fate: Lookalike.Fate)
    let apps = [come.first?.app, gone.first?.app].compactMap(\.self).filter { $0.contains(".") }
    let (come, gone) = (come.map { Lookalike($0, apps: apps) }, gone.map { Lookalike($0, apps: apps) })
    let kept: [Other] = kept.map {
      (Lookalike($0.new, apps: apps), $0.old.place == $0.new.place ? .stayed : .renamed)
    }
    var left = mostComparisons + (come.count + gone.count) * 16
    func pair(for one: Lookalike, among others: [Other]) -> FindingPairs.Pair? {
      for (other, fate) in others {
        left -= 1
        guard left > 0 else { return nil }
        if let likeness = one.likeness(to: other, that: fate) {
          return (other.finding, one.finding, likeness.reason)
        }
      }
      return nil
    }
    let before: [Other] = gone.map { ($0, .gone) } + kept
    let after: [Other] = come.map { ($0, .gone) } + kept
    for candidate in come {
      if let pair = pair(for: candidate, among: before) {
        pairs.all.append(pair)
      } else {
        pairs.onlyNew.append(candidate.finding)
      }
    }
    // A leak that goes on under other ids is not fixed.
    pairs.onlyOld += gone.filter { pair(for: $0, among: after) == nil }.map(\.finding)
  }
}
