import ResidueModel

/// A set of earlier matches, for testing whether a match from another pass over the same bytes is a
/// duplicate.
struct EarlierMatches {
  /// The most values that are compared by ``overlaps(_:_:)``, which is much slower than looking up an equal
  /// value.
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

  /// Returns whether `match` repeats one of the earlier matches. With `allowingOverlap`, `Fake-Hor` and
  /// `Fake-Horse-7xy` both count as repeats of `Fake-Horse-7`.
  func explains(_ match: Match, allowingOverlap: Bool = true) -> Bool {
    if let known = match.known { return knownValues.contains(known) }
    return values.contains(match.value) || allowingOverlap && sample.contains { Self.overlaps(match, $0) }
  }

  /// Returns whether two values are probably the same. A value that is found in raw bytes may be cut short,
  /// or may include bytes of the next field.
  private static func overlaps(_ match: Match, _ known: (rule: Int, value: Bytes)) -> Bool {
    if known.value.count > match.value.count {
      return match.value.count >= 6 && known.value.find(match.value) != nil
    }
    let isDistinctive = known.value.count >= (known.rule == match.rule ? 4 : 8)
    let isMostOfIt = known.value.count * 2 > match.value.count
    return isDistinctive && isMostOfIt && match.value.find(known.value) != nil
  }
}
