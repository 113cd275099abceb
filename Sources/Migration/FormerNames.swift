import ResidueDetection
import ResidueModel

/// Computes, during a scan, the rule and fingerprint that each earlier release would have given a finding.
extension Migration {
  /// The most keys from the end of a key path that the old release is assumed to have seen in a format that
  /// it did not parse. It could still read a nested document, such as JSON in a CSV cell.
  private static let mostInnerKeys: Int = 6

  /// Returns the rules and fingerprints that earlier releases gave a location, where they differ from
  /// today's. Such a fingerprint may hash a value that is now masked, so it must never be printed.
  ///
  /// - Parameters:
  ///   - today: The text from which the location's current fingerprint is made.
  ///   - scrubbers: One scrubber for the whole scan, then one for the location's own app. Both are needed,
  ///     because a release masked the values of whichever apps it scanned.
  package static func formerNames(
    of location: UnredactedLocation, spelled today: Fingerprint.Components, by scrubbers: [Scrubber]
  ) -> [FormerName] {
    var names: [FormerName] = []
    var seen: [RuleID: Set<Fingerprint.Components>] = [:]
    let steps =
      [.part(location.path)] + location.provenance.identity.map(LocationStep.part)
      + location.provenance.keyPath
    let isUnmasked = steps.indices.allSatisfy {
      steps[$0].kind != .label
        && scrubbers[0].disclosures(in: steps[$0], after: steps[max($0 - 1, 0)]).isEmpty
    }
    for (migration, holder) in all.flatMap({ release in release.holders(of: location).map { (release, $0) } })
    {
      let spellings = migration.spellings(
        of: location, heldBy: holder, by: scrubbers, unmasked: isUnmasked ? today : nil)
      for rule in migration.rules(of: location) {
        for spelling in spellings
        where (rule, spelling) != (location.rule, today) && seen[rule, default: []].insert(spelling).inserted
        {
          let fingerprint = Fingerprint(rule: rule, canary: location.canary, spelling)
          names.append(
            FormerName(
              rule: rule, fingerprint: fingerprint.whole, placeFingerprint: fingerprint.withoutApp,
              holder: holder,
              release: migration.release))
        }
      }
    }
    return names
  }

  /// Returns the earlier rules and fingerprints of `finding` that the old release's reports may contain.
  package func names(of finding: Finding) -> [FormerName] {
    (finding.formerNames ?? []).filter { $0.release >= release }
  }

  /// Returns the match's current rule and, if it differs, the old release's most specific rule that fits the
  /// value.
  private func rules(of location: UnredactedLocation) -> [RuleID] {
    guard let former = location.fittingRules.first(where: { !missingRules.contains($0) }),
      former != location.rule
    else { return [location.rule] }
    return [location.rule, former]
  }

  /// Returns the apps or containers to which the old release may have attributed the location.
  private func holders(of location: UnredactedLocation) -> [FormerName.Holder] {
    if location.isNamedOnlyByVendor, lacks(.vendorsNames) {
      return [location.sharedDocuments == nil ? .namelessContainer : .noContainer]
    }
    if location.isNamedOnlyByDevice, lacks(.deviceListOfApps) { return [.namelessContainer] }
    guard location.provenance.owner != nil else { return [.same] }
    if lacks(.recordOwners) { return [.file] }
    return lacks(.nestedBiomeFields) && location.provenance.decodings.first?.format == "segb"
      ? [.same, .file] : [.same]
  }

  /// Returns every combination of path, key path and app that the old release may have hashed into the
  /// location's fingerprint. `unmasked` is today's combination, or nil if anything in it is masked.
  private func spellings(
    of location: UnredactedLocation, heldBy holder: FormerName.Holder, by scrubbers: [Scrubber],
    unmasked: Fingerprint.Components?
  ) -> [Fingerprint.Components] {
    let documentSteps = documentSteps(of: location)
    let isKeyboardsStream = lacks(.nestedBiomeFields) && location.path.holds("Keyboard.TokenFrequency/")
    let streamSteps: [[LocationStep]] =
      isKeyboardsStream ? [[.key("#1"), .key("#1")], [.key("#1")], []] : []
    let keyPaths = documentSteps ?? keyPaths(of: location.provenance) + streamSteps
    let identity =
      documentSteps != nil
      ? []
      : lacks(.webDatabaseNames)
        ? WebDatabaseName.removed(from: location.provenance.identity) : location.provenance.identity
    if let unmasked, documentSteps == nil, keyPaths.count == 1, holder == .same,
      identity.count == location.provenance.identity.count
    {
      return [unmasked]
    }
    let isUnparsedStore =
      location.provenance.decodings.first.map { unparsedFormats.contains($0.format) } == true
      && !location.provenance.identity.isEmpty
    // Also try without a scrubber: the old release may not have found, and so not masked, a value that is
    // masked today.
    return (scrubbers + [nil]).flatMap { scrubber in
      keyPaths.flatMap { keyPath in
        let app =
          holder == .same
          ? location.provenance.owner ?? location.container : holder == .file ? location.container : nil
        let top = holder == .noContainer ? location.sharedDocuments : nil
        let path = masked(
          .part(top.map { $0 + location.path.dropFirst("Documents".count) } ?? location.path), after: nil,
          by: scrubber)
        let keys = texts(of: keyPath, by: scrubber)
        let record = texts(of: identity.map(LocationStep.part), by: scrubber)
        return (isUnparsedStore ? [record + keys, keys] : [record + keys]).map {
          Fingerprint.Components(
            path: path, steps: $0,
            app: masks.contains(.respelling) ? app.map { scrubber?.scrub(appID: $0) ?? $0 } : app)
        }
      }
    }
  }

  private func texts(of steps: [LocationStep], by scrubber: Scrubber?) -> [String] {
    steps.indices.map { index in
      let step = LocationStep(steps[index].kind, Scrubber.withoutSecretsOfURL(steps[index].text))
      return masked(step, after: index > 0 ? steps[index - 1] : nil, by: scrubber)
    }
  }

  /// Returns one step of a location as the old release masked it, applying ``masks`` in order.
  private func masked(_ step: LocationStep, after parent: LocationStep?, by scrubber: Scrubber?) -> String {
    masks.reduce(step.text) { text, kind in
      let name = Bytes(utf8: text)
      let ranges = (scrubber?.disclosures(in: LocationStep(step.kind, text), after: parent) ?? []).filter {
        $0.kind == kind && $0.exemption.map(exemptions.contains) != true
      }.map(\.range)
      return LocationTemplate.masking(
        kind == .value ? ranges.map { Self.widened($0, in: name) } : ranges, in: name) ?? text
    }
  }

  /// Widens the range of an escaped value, such as `mara%40mail.example`, to the nearest slash or space on
  /// each side. Earlier releases masked that much.
  private static func widened(_ range: Range<Int>, in name: Bytes) -> Range<Int> {
    guard name[range].contains(where: "%\\".utf8.contains) || name.slice(range).holds(";") else {
      return range
    }
    let start = name[..<range.lowerBound].lastIndex(where: "/ ".utf8.contains).map { $0 + 1 } ?? 0
    return start..<(name[range.upperBound...].firstIndex(where: "/ ".utf8.contains) ?? name.count)
  }

  /// Returns the key paths that the old release may have reported. Inside a document that it did not parse,
  /// it knew at most the last few keys.
  private func keyPaths(of provenance: Provenance) -> [[LocationStep]] {
    let unparsed = provenance.decodings.first {
      unparsedFormats.contains($0.format) || $0.isInParts && lacks(.documentsInParts)
    }
    guard let count = unparsed?.keysAbove else {
      let isInMessage = lacks(.printableMessages) && provenance.keyPath.last?.text.hasPrefix("#") == true
      return isInMessage ? [provenance.keyPath, provenance.keyPath.dropLast()] : [provenance.keyPath]
    }
    let outer = Array(provenance.keyPath.prefix(count))
    let inner = provenance.keyPath.dropFirst(count)
    return [provenance.keyPath] + (0...min(inner.count, Self.mostInnerKeys)).map { outer + inner.suffix($0) }
  }
}
