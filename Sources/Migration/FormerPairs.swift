import ResidueDetection
import ResidueModel

/// The extra rounds of a diff that pair today's findings with those of a release that named them differently.
extension Migration {
  /// Pairs each new finding with the old finding that has one of its former fingerprints. `old` and `former`
  /// must return equal values for the same fingerprint in the same container.
  package func pairByFormerNames<Key: Hashable>(
    _ pairs: inout FindingPairs, old: (Finding) -> Key, former: (FormerName, Finding) -> Key,
    wasSearchedFor: (Finding) -> Bool
  ) {
    let positions = Dictionary(grouping: pairs.onlyOld.indices) { old(pairs.onlyOld[$0]) }
    pairs.pair { new, candidates in
      let names = names(of: new).map { (rule: $0.rule, positions: positions[former($0, new)] ?? []) }
      var taken: [Finding] = []
      for name in names where taken.isEmpty || new.unprintedLabels != nil {
        // If the old scan had today's rule and still reported a less severe one, the value has really
        // changed, so leave the two findings unpaired.
        guard let position = candidates.free(among: name.positions).first,
          new.severity <= candidates.findings[position].severity || !wasSearchedFor(new)
            || name.rule == new.ruleID
        else { continue }
        taken.append(candidates.take(position))
      }
      // One location in an unparsed document may be several now, so new findings may share an old one that is
      // already paired.
      let shared = names.filter { $0.rule == new.ruleID }.flatMap(\.positions).first
      return Self.joined(taken) ?? shared.map { candidates.findings[$0] }
    }
  }

  /// Pairs findings by their printed paths and locations, for a new report that was read from a file and so
  /// has no former names. `isSameFile` and `isSameApp` each take an old finding and then a new one.
  package func pairRespellings(
    _ pairs: inout FindingPairs, in later: Report, isSameFile: (Finding, Finding) -> Bool,
    isSameApp: (Finding, Finding) -> Bool
  ) {
    pairDocuments(&pairs, isSameFile: isSameFile)
    // A finding with masked row keys or event names pairs with every old finding that fits, so handle it
    // last.
    pairs.onlyNew =
      pairs.onlyNew.filter { $0.unprintedLabels == nil } + pairs.onlyNew.filter { $0.unprintedLabels != nil }
    pairs.pair { new, candidates in
      let fitting = candidates.findings.indices.filter { position in
        let old = candidates.findings[position]
        return (old.rule, old.canary) == (new.rule, new.canary)
          && isRespelling(new, of: old, isSameFile: isSameFile(old, new), isSameApp: isSameApp(old, new))
      }
      // Old findings that differed only by a row key or event name are now one finding. Conversely, one old
      // finding in an unparsed document may now be several.
      let free = candidates.free(among: fitting).prefix(new.unprintedLabels == nil ? 1 : .max)
      return Self.joined(free.map { candidates.take($0) })
        ?? fitting.map { candidates.findings[$0] }.first { isNewlyParsed(new, since: $0) }
    }
    // Today's classifier may report the same data in another column of the table, or give free text a more
    // specific kind, such as messages.
    pairs.pair { new, candidates in
      let fitting = candidates.findings.indices.filter { position in
        let old = candidates.findings[position]
        let isSameKind =
          old.rule == new.rule || old.ruleID == .freeText && Rule.builtIn(new.ruleID)?.has(.isProse) == true
        return classifiedDifferently(old) && isSameKind && isSameFile(old, new) && old.table == new.table
      }
      return candidates.free(among: fitting).first.map { candidates.take($0) }
    }
    pairs.onlyOld = withoutRepeats(pairs.onlyOld, of: later)
  }

  /// Returns whether `old` is the location of `new` as the old release printed it. Both have the same rule.
  private func isRespelling(_ new: Finding, of old: Finding, isSameFile: Bool, isSameApp: Bool) -> Bool {
    if new.outsideContainer == true, old.outsideContainer != true, lacks(.recordOwners) { return isSameFile }
    guard isSameApp, let newOccurrence = new.occurrences.first, let oldOccurrence = old.occurrences.first,
      isSameFile || LocationTemplate.differOnlyByMasks(newOccurrence.path, oldOccurrence.path)
    else { return false }
    if newOccurrence.location == oldOccurrence.location
      || LocationTemplate.differOnlyByMasks(newOccurrence.location, oldOccurrence.location)
        && new.unprintedLabels == nil
    {
      return true
    }
    // A row key that is masked today matches any one key of the old location, so `‹redacted› › token` matches
    // `mara › token`. List indices and row numbers are ignored.
    let newSteps = newOccurrence.structuredLocation.steps.filter { $0.kind != .index }
    let oldSteps = oldOccurrence.structuredLocation.steps.filter { $0.kind != .index }
    if new.unprintedLabels != nil,
      newSteps.elementsEqual(
        oldSteps, by: { $0 == $1 || $0.text == LocationTemplate.mask || $0.kind == .row })
    {
      return true
    }
    if lacks(.printableMessages), newOccurrence.location.hasPrefix(oldOccurrence.location + " › #") {
      return true
    }
    // In a document that the old release did not parse, a location was only the value's own key or its line
    // number.
    let name = oldOccurrence.structuredLocation.words.last { !$0.hasPrefix("line ") }
    return isNewlyParsed(new, since: old)
      && name.map { name in newOccurrence.structuredLocation.steps.contains { $0.text == name } } ?? true
  }

  /// Returns whether `new` is in a format that the old release did not parse when it reported `old`. If so,
  /// the one location of `old` may be several now.
  private func isNewlyParsed(_ new: Finding, since old: Finding) -> Bool {
    let formats = unparsedFormats.union(lacks(.documentsInParts) ? ["json", "xml", "multipart"] : [])
    return !Set(new.occurrences.first?.trail ?? []).subtracting(old.occurrences.first?.trail ?? [])
      .isDisjoint(with: formats)
  }

  /// Returns `gone` without the findings in WebKit's second copy of a cached response body, which older
  /// releases reported separately. Such a finding is not fixed if `later` still has a web cache finding for
  /// the same app, rule and canary.
  private func withoutRepeats(_ gone: [Finding], of later: Report) -> [Finding] {
    guard lacks(.singleWebBodies) else { return gone }
    let cached = Set(
      later.findings.filter { $0.isStored(in: .webCache) }.map { [$0.app, $0.rule, $0.canary] })
    return gone.filter {
      !StoreKind.isSecondCopyOfWebBody($0.occurrences[0].path)
        || !cached.contains([$0.app, $0.rule, $0.canary])
    }
  }
}

extension Finding {
  /// The finding's location up to its first row or list index, such as `messages` for
  /// `messages › row 3 › body`. If it has neither, only the last key is dropped.
  fileprivate var table: [String] {
    let steps = occurrences.first?.structuredLocation.steps ?? []
    let end = steps.firstIndex { $0.kind == .row || $0.kind == .index } ?? max(steps.count - 1, 0)
    return steps[..<end].map(\.text)
  }
}
