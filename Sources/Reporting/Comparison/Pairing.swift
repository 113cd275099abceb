import ResidueMigration
import ResidueModel

/// Pairs each finding of the new scan with the old scan's finding at the same location. The rounds run from
/// the most to the least certain, and a finding that no round pairs is new or gone.
///
/// For example, a token in `tmp/upload-qxzkrw.json` and one in `tmp/upload-mbvtla.json` have different
/// fingerprints, so only the last round pairs them.
enum Pairing {
  private typealias Round =
    @Sendable (_ pairs: inout FindingPairs, _ before: DiffSide, _ after: DiffSide) -> Void

  /// The limit on comparisons in each of the last two rounds, which compare findings pairwise. Findings that
  /// are beyond it stay unpaired.
  private static let mostComparisons: Int = 250_000

  private static let rounds: [Round] = [
    // Pairs findings that have the same fingerprint in the same app.
    { pairs, before, after in pairs.pair(old: before.identity(of:), new: after.identity(of:)) },
    // Pairs a new finding with the old one that has the fingerprint that the old release would have given it.
    { pairs, before, after in
      before.migration?.pairByFormerNames(
        &pairs, old: before.identity(of:), former: after.identity(_:of:), wasSearchedFor: before.searched)
    },
    // Pairs findings at the same location where a rule added since the old report now matches the value. This
    // round is for stored reports, which do not record former fingerprints.
    { pairs, before, after in
      pairs.pair(
        old: { $0.canary == nil ? before.valueLocations(of: $0).first : nil },
        new: {
          Migration.isNewer($0.ruleID, than: before.report, in: after.report)
            ? after.valueLocations(of: $0).first : nil
        })
    },
    // Pairs findings in the same column of prose. The classifier may call a column notes in one run and
    // messages in the next, because its values differ.
    { pairs, before, after in pairs.pair(old: before.column(of:), new: after.column(of:)) },
    // Pairs findings whose location the old release wrote differently, because it masked or parsed less.
    { pairs, before, after in
      guard pairs.onlyNew.count * pairs.onlyOld.count <= mostComparisons else { return }
      before.migration?.pairRespellings(
        &pairs, in: after.report, isSameFile: { before.files(of: $0).first == after.files(of: $1).first },
        isSameApp: { before.container($0.app) == after.container($1.app) })
    },
    // Pairs findings whose locations differ only by a mask, a generated name or the deletion of a row.
    { pairs, before, after in pairEquivalentLocations(&pairs, before, after) },
  ]

  static func pairs(_ before: DiffSide, _ after: DiffSide) -> FindingPairs {
    // Findings in different unidentified containers can have the same fingerprint. Pairing the one with the
    // most values first, on both sides, avoids reporting growth that did not happen.
    func largestFirst(_ findings: [Finding]) -> [Finding] {
      findings.sorted { $0.distinctValues > $1.distinctValues }
    }
    var pairs = FindingPairs(
      old: before.report.findings.groups(by: before.identity).flatMap(largestFirst),
      new: largestFirst(after.report.findings))
    for round in rounds { round(&pairs, before, after) }
    return pairs
  }

  /// Pairs findings at equivalent locations. Only findings with the same rule, canary, app and carver are
  /// compared.
  private static func pairEquivalentLocations(
    _ pairs: inout FindingPairs, _ before: DiffSide, _ after: DiffSide
  ) {
    let added = pairs.onlyNew
    let removed = pairs.onlyOld
    guard !added.isEmpty || !removed.isEmpty else { return }
    let addedByKind = Dictionary(grouping: added) { after.kind(of: $0, in: $0.carver) }
    let removedByKind = Dictionary(grouping: removed) { before.kind(of: $0, in: $0.carver) }
    let pairedByKind = Dictionary(grouping: pairs.all) { after.kind(of: $0.new, in: $0.new.carver) }
    let kinds =
      added.map { after.kind(of: $0, in: $0.carver) } + removed.map { before.kind(of: $0, in: $0.carver) }
    pairs.onlyNew = []
    pairs.onlyOld = []
    for kind in kinds.uniqued() {
      addEquivalentPairs(
        added: addedByKind[kind] ?? [], removed: removedByKind[kind] ?? [], paired: pairedByKind[kind] ?? [],
        to: &pairs)
    }
  }

  /// Pairs findings that share a rule, canary, app and carver. Several new findings may pair with the same
  /// old one, because a run can generate any number of file names.
  private static func addEquivalentPairs(
    added: [Finding], removed: [Finding], paired: [FindingPairs.Pair], to pairs: inout FindingPairs
  ) {
    typealias Other = (location: ComparableLocation, status: ComparableLocation.PairingStatus)
    let apps = [added.first?.app, removed.first?.app].compactMap(\.self).filter { $0.contains(".") }
    let added = added.map { ComparableLocation($0, apps: apps) }
    let removed = removed.map { ComparableLocation($0, apps: apps) }
    let paired: [Other] = paired.map {
      (
        ComparableLocation($0.new, apps: apps),
        $0.old.fullLocation == $0.new.fullLocation ? .stayed : .renamed
      )
    }
    var comparisonsLeft = mostComparisons + (added.count + removed.count) * 16
    func pair(for one: ComparableLocation, among others: [Other]) -> FindingPairs.Pair? {
      for (other, status) in others {
        comparisonsLeft -= 1
        guard comparisonsLeft > 0 else { return nil }
        if let equivalence = one.equivalence(to: other, status: status) {
          return (other.finding, one.finding, equivalence.reason)
        }
      }
      return nil
    }
    let before: [Other] = removed.map { ($0, .gone) } + paired
    let after: [Other] = added.map { ($0, .gone) } + paired
    for candidate in added {
      if let pair = pair(for: candidate, among: before) {
        pairs.all.append(pair)
      } else {
        pairs.onlyNew.append(candidate.finding)
      }
    }
    // An old finding is not fixed if the leak continues under other generated names.
    pairs.onlyOld += removed.filter { pair(for: $0, among: after) == nil }.map(\.finding)
  }
}
