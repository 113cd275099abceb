import ResidueModel

/// Tells whether a match only repeats one that a better reading of the same bytes has made.
struct KnownMatches {
  /// How many are kept for the slower test of overlap.
  private static let sampleSize: Int = 400

  private var knownValues: Set<Int> = []
  private var values: Set<Bytes> = []
  private var sample: [(rule: Int, value: Bytes)] = []

  init(_ matches: some Sequence<Match>) {
    for match in matches {
      if let known = match.known { knownValues.insert(known) }
      let isNew = match.copy == nil && values.insert(match.value).inserted
      if isNew, sample.count < Self.sampleSize { sample.append((match.rule, match.value)) }
    }
  }

  func explains(_ match: Match, allowingOverlap: Bool = true) -> Bool {
    if let known = match.known { return knownValues.contains(known) }
    return values.contains(match.value) || allowingOverlap && sample.contains { Self.overlaps(match, $0) }
  }

  /// A value read without its structure may be cut short, or run on into its neighbour.
  private static func overlaps(_ match: Match, _ known: (rule: Int, value: Bytes)) -> Bool {
    if known.value.count > match.value.count {
      return match.value.count >= 6 && known.value.find(match.value) != nil
    }
    let isTelling = known.value.count >= (known.rule == match.rule ? 4 : 8)
    let isMostOfIt = known.value.count * 2 > match.value.count
    return isTelling && isMostOfIt && match.value.find(known.value) != nil
  }
}
