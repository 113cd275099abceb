/// The findings of two scans while a diff pairs them. Each round of pairing sees only what those before it have left.
///
/// `pairs.pair(old: \.fingerprint, new: \.fingerprint)` is a whole round: it pairs the findings with equal fingerprints.
package struct FindingPairs {
  package typealias Pair = (old: Finding, new: Finding, reason: String?)

  /// The old findings that were unpaired when a round began. One that the round takes is neither offered again nor gone.
  package struct Candidates {
    package let findings: [Finding]
    fileprivate var taken: Set<Int> = []

    package func free(among positions: [Int]) -> [Int] { positions.filter { !taken.contains($0) } }

    package mutating func take(_ position: Int) -> Finding {
      taken.insert(position)
      return findings[position]
    }
  }

  /// A pair's `reason` is printed with it, where its place alone does not show why the two are one.
  package var all: [Pair] = []
  package var onlyOld: [Finding]
  package var onlyNew: [Finding]

  package init(old: [Finding], new: [Finding]) {
    onlyOld = old
    onlyNew = new
  }

  /// Pairs each new finding with the old one that `choose` gives for it, if it gives one.
  package mutating func pair(reason: String? = nil, by choose: (Finding, inout Candidates) -> Finding?) {
    var candidates = Candidates(findings: onlyOld)
    onlyNew = onlyNew.filter { new in
      guard let old = choose(new, &candidates) else { return true }
      all.append((old, new, reason))
      return false
    }
    onlyOld = candidates.free(among: Array(onlyOld.indices)).map { candidates.findings[$0] }
  }

  /// Pairs findings with equal keys, one with one. A finding whose key is nil takes no part.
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
