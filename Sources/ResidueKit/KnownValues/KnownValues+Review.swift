import ResidueDetection
import ResidueModel

/// What becomes of the matches in a scan that has values from elsewhere.
extension KnownValues {
  /// Gives each copy the rule that found the value, unless a rule has found it at that place too.
  func naming(copiesIn matches: [Match], by detector: Detector) -> [Match] {
    let copies = detector.index(of: .copiedSecret)
    let found = matches.filter { $0.rule != copies && $0.severity(by: detector) >= .low }
    let explained = Set(found.map { [$0.value, Bytes(utf8: $0.keyPath.last?.text ?? "")] })
    let (values, places) = (
      Set(found.map(\.value)), Set(found.filter { entries[$0.value] != nil }.map { $0.label + $0.keyPath })
    )
    return matches.compactMap { match in
      guard match.rule == copies, let entry = entries[match.value] else { return nil }
      // In running text, a copy lacks the name that the rule's match has.
      guard !explained.contains([match.value, Bytes(utf8: match.keyPath.last?.text ?? "")]),
        !places.contains(match.label + match.keyPath),
        !match.keyPath.isEmpty || !values.contains(match.value)
      else { return nil }
      return match.derived(rule: entry.rule, detail: "the same value as in \(sources[entry.source])")
        .with { ($0.ceiling, $0.isKnownValue) = (entry.ceiling, true) }
    }
  }

  func survives(_ match: Match, by detector: Detector) -> Bool {
    match.canary != nil
      || match.severity(by: detector) >= .low
        && (entries[match.value] != nil || longColumns.contains(Self.column(of: match))
          || !columnHashes.isDisjoint(with: match.columnHashes ?? []))
  }

  func survives(_ entry: KeychainAudit.Entry) -> Bool {
    guard let secret = entry.item.secret, !entry.isTheSystems else { return false }
    return !entry.allCanaries.isEmpty
      || ([secret, Self.asItem(secret)] + entry.telling).contains { entries[$0] != nil }
  }
}
