import ResidueDetection
import ResidueModel

/// Works out, during a scan, what each release would have called a finding.
extension Migration {
  /// How many keys of an unparsed document a release could see: those of a document within it.
  private static let mostInnerKeys: Int = 6

  /// `today` is the place's own spelling. The names may hash what is now masked, so they must never be printed.
  package static func formerNames(
    of place: FinishedPlace, spelled today: Fingerprint.Spelling, by scrubber: Scrubber
  ) -> [FormerName] {
    var (names, seen): ([FormerName], Set<[AnyHashable]>) = ([], [])
    let isMasked = place.spelling(by: scrubber, with: .all) != place.spelling(by: scrubber, with: [])
    for migration in all {
      let holder = migration.holder(of: place)
      let spellings = migration.spellings(
        of: place, heldBy: holder, by: scrubber, unless: isMasked ? nil : today)
      for rule in migration.rules(of: place) {
        for spelling in spellings
        where (rule, spelling) != (place.rule, today) && seen.insert([rule, spelling]).inserted {
          let fingerprint = Fingerprint(rule: rule, canary: place.canary, spelling)
          names.append(
            FormerName(
              rule: rule, fingerprint: fingerprint.whole, placeFingerprint: fingerprint.place, holder: holder,
              release: migration.release))
        }
      }
    }
    return names
  }

  /// Those of a finding's former names that a report of this release may hold.
  package func names(of finding: Finding) -> [FormerName] {
    (finding.formerNames ?? []).filter { $0.release >= release }
  }

  /// Its own, and the best that the release had among those that fit the value.
  private func rules(of place: FinishedPlace) -> [RuleID] {
    [place.rule]
      + place.fittingRules.lazy.filter { !missingRules.contains($0) }.prefix(1).filter { $0 != place.rule }
  }

  private func holder(of place: FinishedPlace) -> FormerName.Holder {
    if place.isNamedOnlyByDevice, lacks(.deviceListOfApps) { return .namelessContainer }
    return place.site.owner != nil && lacks(.recordOwners) ? .file : .same
  }

  /// `plain` is today's spelling where no mask touches it, which spares most places any more work.
  private func spellings(
    of place: FinishedPlace, heldBy holder: FormerName.Holder, by scrubber: Scrubber,
    unless plain: Fingerprint.Spelling?
  ) -> [Fingerprint.Spelling] {
    let keyPaths = keyPaths(of: place.site)
    if let plain, keyPaths.count == 1, holder == .same { return [plain] }
    // The release may not have found the value that is masked today.
    let isUnparsedStore =
      place.site.decodings.first.map { unparsedFormats.contains($0.format) } == true
      && !place.site.identity.isEmpty
    return ([masks, []] as [Masks]).flatMap { masks in
      keyPaths.flatMap { keyPath in
        var spelling = place.spelling(by: scrubber, with: masks, keyPath: keyPath)
        if holder != .same { spelling.app = holder == .file ? place.container : nil }
        var withoutRecord = spelling
        withoutRecord.steps = spelling.steps.suffix(keyPath.count)
        return isUnparsedStore ? [spelling, withoutRecord] : [spelling]
      }
    }
  }

  /// In a document that it did not parse, it saw the name before the value, or a document within that one.
  private func keyPaths(of site: Match.Site) -> [[Step]] {
    let unparsed = site.decodings.first {
      unparsedFormats.contains($0.format) || $0.isInParts && lacks(.documentsInParts)
    }
    guard let count = unparsed?.keysAbove else {
      let isInMessage = lacks(.printableMessages) && site.keyPath.last?.text.hasPrefix("#") == true
      return isInMessage ? [site.keyPath, site.keyPath.dropLast()] : [site.keyPath]
    }
    let (outer, inner) = (Array(site.keyPath.prefix(count)), site.keyPath.dropFirst(count))
    return [site.keyPath] + (0...min(inner.count, Self.mostInnerKeys)).map { outer + inner.suffix($0) }
  }
}
