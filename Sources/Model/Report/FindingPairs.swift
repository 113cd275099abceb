/// The findings of an old and a new scan, which a diff pairs up in rounds. Each round sees only the findings
/// that are still unpaired.
///
/// For example, the round `pairs.pair(old: \.fingerprint, new: \.fingerprint)` pairs findings with equal
/// fingerprints.
package struct FindingPairs {
  package typealias Pair = (old: Finding, new: Finding, reason: String?)

  /// The old findings that were unpaired at the start of a round. ``take(_:)`` marks a finding as paired.
  package struct Candidates {
    package let findings: [Finding]
    fileprivate var taken: Set<Int> = []

    package func free(among positions: [Int]) -> [Int] { positions.filter { !taken.contains($0) } }

    package mutating func take(_ position: Int) -> Finding {
      taken.insert(position)
      return findings[position]
    }
  }

  /// The pairs so far. If the two locations alone do not show that a pair is the same leak, its `reason`
  /// explains why, and the diff prints it.
  package var all: [Pair] = []
  package var onlyOld: [Finding]
  package var onlyNew: [Finding]

  package init(old: [Finding], new: [Finding]) {
    onlyOld = old
    onlyNew = new
  }

  /// Pairs each unpaired new finding with the old finding that `choose` returns for it, if any.
  package mutating func pair(reason: String? = nil, by choose: (Finding, inout Candidates) -> Finding?) {
    var candidates = Candidates(findings: onlyOld)
    onlyNew = onlyNew.filter { new in
      guard let old = choose(new, &candidates) else { return true }
      all.append((old, new, reason))
      return false
    }
    onlyOld = candidates.free(among: Array(onlyOld.indices)).map { candidates.findings[$0] }
  }

  /// Pairs an old and a new finding, one to one, if the closures `old` and `new` return equal values for
  /// them. A finding is skipped if its closure returns nil.
  package mutating func pair<Key: Hashable>(
    reason: String? = nil, old: (Finding) -> Key?, new: (Finding) -> Key?
  ) {
    guard onlyNew.contains(where: { new($0) != nil }) else { return }
    var positions = Dictionary(grouping: onlyOld.indices) { old(onlyOld[$0]) }.mapValues { $0[...] }
    pair(reason: reason) { finding, candidates in
      new(finding).flatMap { positions[$0]?.popFirst() }.map { candidates.take($0) }
    }
  }
}
