import ResidueModel

/// Removes duplicates among the matches from several passes over the same bytes.
///
/// For example, a token in a JSON log line is found both in the plain text and in the parsed JSON, and only
/// one match is kept. A match is dropped only if another match covers the same value.
struct Reconciler {
  /// The most stored forms of canaries, such as their base64, that each other match is compared with. Without
  /// a limit, the comparison would take quadratic time.
  private static let mostForms: Int = 200

  let detector: Detector

  /// Returns `first`, followed by the matches in `second` that do not repeat any of them.
  @inline(__always)
  func merge(_ first: [Match], adding second: [Match]) -> [Match] {
    if second.isEmpty { return first }
    return first.isEmpty ? second : first + added(by: second, to: first)
  }

  func added(by second: [Match], to first: [Match]) -> [Match] {
    guard !first.isEmpty, !second.isEmpty else { return second }
    let known = EarlierMatches(first)
    return second.filter { !known.explains($0) }
  }

  /// Combines the matches that were found in one value alone (`single`) with those that also needed the
  /// value's sibling fields (`whole`). A match in `whole` is dropped if `single` has an equally or more
  /// specific rule at the same key path.
  func fill(_ single: [Match], from whole: [Match]) -> [Match] {
    guard !whole.isEmpty else { return single }
    let taken = Dictionary(
      single.lazy.filter { $0.copy == nil }.map { ($0.keyPath, $0.rule) }, uniquingKeysWith: min)
    let own = single.map { match in
      match.replacingMatches(of: whole.filter { $0.keyPath == match.keyPath }.map(\.rule))
    }
    return own + whole.filter { match in taken[match.keyPath].map { $0 > match.rule } ?? true }
  }

  /// Drops the rule matches that cover exactly the same text as a canary. OCR may misread a canary as a
  /// different value that a rule matches.
  func dropMisreadings(of canaries: [Match], from matches: [Match]) -> [Match] {
    let spans = canaries.compactMap(\.span)
    return matches.filter { $0.known != nil || $0.span.map(spans.contains) != true }
  }

  /// Merges the `plain` matches, which were found in a text as it stands, so that each value has one match
  /// per line. Then adds the new ones among the `decoded` matches, which come from passages such as base64.
  @inline(__always)
  func deduplicate(_ plain: [Match], decoded: [Match] = []) -> [Match] {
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
      (plain + decoded).lazy.filter { $0.canary != nil }.prefix(Self.mostForms)
      .compactMap(\.storedForm).map(\.self) as [Bytes]
    var kept: [Match] = []
    var positions: [Key: Int] = [:]
    for match in plain where !isCanary(match, writtenAs: forms) {
      let key = Key(value: match.value, line: match.line, isCopy: match.copy != nil)
      if let position = positions[key],
        Set([match.known, kept[position].known].compactMap(\.self)).count < 2
      {
        kept[position] = merged(kept[position], match)
      } else {
        positions[key] = positions[key] ?? kept.count
        kept.append(match)
      }
    }
    let all = kept + decoded.filter { !isCanary($0, writtenAs: forms) }
    guard !forms.isEmpty else { return all }
    let replaced =
      (plain + decoded).lazy.filter { isCanary($0, writtenAs: forms) }.prefix(Self.mostForms).map(\.self)
      as [Match]
    return replaced.isEmpty ? all : all.map { addingRules(to: $0, of: replaced) }
  }

  /// Returns a canary's `match` with the rules of those `replaced` matches that were only this canary in its
  /// stored form.
  private func addingRules(to match: Match, of replaced: [Match]) -> Match {
    guard let form = match.storedForm else { return match }
    return match.replacingMatches(of: replaced.filter { isCanary($0, writtenAs: [form]) }.map(\.rule))
  }

  /// Returns whether a rule has only matched a canary as it was stored, for example with its digits in
  /// groups, or as base64 in a Basic authorization header. `forms` are the stored texts of the canaries that
  /// were found.
  private func isCanary(_ match: Match, writtenAs forms: [Bytes]) -> Bool {
    guard match.known == nil, !forms.isEmpty else { return false }
    let isHeader = detector.rules[match.rule].ruleID == .authorization
    return forms.contains { match.value == $0 || isHeader && match.value.find($0) != nil }
  }

  /// Merges two matches of one value, keeping the more specific rule and the longer key path.
  private func merged(_ first: Match, _ second: Match) -> Match {
    let best = second.rule < first.rule ? second : first
    let keyPath = second.keyPath.count > first.keyPath.count ? second.keyPath : first.keyPath
    return best.withOtherRules(
      Set(first.fittingRules + second.fittingRules).subtracting([best.rule]).sorted()
    )
    .updatingProvenance { $0.keyPath = keyPath }
  }
}
