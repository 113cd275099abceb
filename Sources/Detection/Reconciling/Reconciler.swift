import ResidueModel

/// Decides which matches stand, where several readings see the same bytes.
///
/// This file joins the matches of one value, and `+File` those of a file. What spans files is left to the passes.
package struct Reconciler {
  /// What a pass that sees values out of their context may report.
  enum Selection {
    case ofTeams
    /// No number that only passes a checksum.
    case beyondChance
    /// Canaries, and secrets that say what they are.
    case unambiguous
  }

  /// Comparing every match with every canary's form would take quadratic time.
  private static let mostForms: Int = 200

  let detector: Detector

  package init(_ detector: Detector) { self.detector = detector }

  /// Joins two readings of the same bytes. The second counts only for what it adds.
  @inline(__always)
  func merge(_ first: [Match], rereading second: [Match]) -> [Match] {
    if second.isEmpty { return first }
    return first.isEmpty ? second : first + added(by: second, to: first)
  }

  func added(by second: [Match], to first: [Match]) -> [Match] {
    guard !first.isEmpty, !second.isEmpty else { return second }
    let known = KnownMatches(first)
    return second.filter { !known.explains($0) }
  }

  /// Adds what a group shows as a whole, at the places where its values showed nothing on their own.
  func fill(_ single: [Match], from whole: [Match]) -> [Match] {
    guard !whole.isEmpty else { return single }
    let taken = Dictionary(
      single.lazy.filter { !$0.isCopy }.map { ($0.keyPath, $0.rule) }, uniquingKeysWith: min)
    return single + whole.filter { match in taken[match.keyPath].map { $0 > match.rule } ?? true }
  }

  func keep(_ selection: Selection, among matches: [Match]) -> [Match] {
    matches.filter { match in
      let rule = detector.rules[match.rule]
      switch selection {
      case .ofTeams: return rule.origin == .team
      case .beyondChance: return !rule.comesByChance
      case .unambiguous:
        return match.canary != nil || rule.needsNoName && !rule.comesByChance && rule.severity >= .medium
      }
    }
  }

  /// What OCR made of a canary's own characters is that canary, whatever rule it fits.
  func dropMisreadings(of canaries: [Match], from matches: [Match]) -> [Match] {
    let spans = canaries.compactMap(\.span)
    return matches.filter { $0.canary != nil || $0.span.map(spans.contains) != true }
  }

  /// Makes one match of each value on each line of a text, and adds what its encoded passages add.
  @inline(__always)
  func settle(_ plain: [Match], decoded: [Match] = []) -> [Match] {
    plain.isEmpty && decoded.isEmpty ? plain : settleFound(plain, decoded: added(by: decoded, to: plain))
  }

  private func settleFound(_ plain: [Match], decoded: [Match]) -> [Match] {
    struct Key: Hashable {
      let value: Bytes
      let line: Int?
      let isCopy: Bool
    }
    guard plain.count + decoded.count > 1 else { return plain + decoded }
    let forms =
      (plain + decoded).lazy.filter { $0.canary != nil && !$0.isCopy }.prefix(Self.mostForms)
      .compactMap(\.storedForm).map(\.self) as [Bytes]
    var kept: [Match] = []
    var positions: [Key: Int] = [:]
    for match in plain where !isCanary(match, writtenAs: forms) {
      let key = Key(value: match.value, line: match.line, isCopy: match.isCopy)
      if let position = positions[key],
        Set([match.canary, kept[position].canary].compactMap(\.self)).count < 2
      {
        kept[position] = merged(kept[position], match)
      } else {
        positions[key] = positions[key] ?? kept.count
        kept.append(match)
      }
    }
    return kept + decoded.filter { !isCanary($0, writtenAs: forms) }
  }

  /// A canary's grouped digits, or the Basic header that encodes it, are that canary.
  private func isCanary(_ match: Match, writtenAs forms: [Bytes]) -> Bool {
    guard match.canary == nil, !forms.isEmpty else { return false }
    let isHeader = detector.rules[match.rule].ruleID == .authorization
    return forms.contains { match.value == $0 || isHeader && match.value.find($0) != nil }
  }

  /// The most specific rule names the value, and the longest key path places it.
  private func merged(_ first: Match, _ second: Match) -> Match {
    let best = second.rule < first.rule ? second : first
    return best.with { site in
      site.outrankedRules = Set(first.fittingRules + second.fittingRules).subtracting([best.rule]).sorted()
      site.keyPath = second.keyPath.count > first.keyPath.count ? second.keyPath : first.keyPath
    }
  }
}

/// Tells whether a match only repeats one that a better reading of the same bytes has made.
struct KnownMatches {
  /// How many are kept for the slower test of overlap.
  private static let sampleSize: Int = 400

  private var canaries: Set<Int> = []
  private var values: Set<Bytes> = []
  private var sample: [(rule: Int, value: Bytes)] = []

  init(_ matches: some Sequence<Match>) {
    for match in matches {
      if let canary = match.canary { canaries.insert(canary) }
      let isNew = !match.isCopy && values.insert(match.value).inserted
      if isNew, sample.count < Self.sampleSize { sample.append((match.rule, match.value)) }
    }
  }

  func explains(_ match: Match, allowingOverlap: Bool = true) -> Bool {
    if let canary = match.canary { return canaries.contains(canary) }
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
