import ResidueDetection
import ResidueModel

/// Works out, during a scan, what each release would have called a finding.
extension Migration {
  /// How many keys of an unparsed document a release could see: those of a document within it.
  private static let mostInnerKeys: Int = 6

  /// `today` is the place's own spelling. The names may hash what is now masked, so they must never be printed.
  ///
  /// A release masked the values of all the apps that it scanned. So `scrubbers` are one for the whole scan, and one
  /// for the place's own app.
  package static func formerNames(
    of place: FinishedPlace, spelled today: Fingerprint.Spelling, by scrubbers: [Scrubber]
  ) -> [FormerName] {
    var names: [FormerName] = []
    var seen: [RuleID: Set<Fingerprint.Spelling>] = [:]
    let steps = [.part(place.path)] + place.site.identity.map(Step.part) + place.site.keyPath
    let isPlain = steps.indices.allSatisfy {
      steps[$0].kind != .label
        && scrubbers[0].disclosures(in: steps[$0], after: steps[max($0 - 1, 0)]).isEmpty
    }
    for (migration, holder) in all.flatMap({ release in release.holders(of: place).map { (release, $0) } }) {
      let spellings = migration.spellings(
        of: place, heldBy: holder, by: scrubbers, unless: isPlain ? today : nil)
      for rule in migration.rules(of: place) {
        for spelling in spellings
        where (rule, spelling) != (place.rule, today) && seen[rule, default: []].insert(spelling).inserted {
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

  private func holders(of place: FinishedPlace) -> [FormerName.Holder] {
    if place.isNamedOnlyByVendor, lacks(.vendorsNames) {
      return [place.sharedDocuments == nil ? .namelessContainer : .noContainer]
    }
    if place.isNamedOnlyByDevice, lacks(.deviceListOfApps) { return [.namelessContainer] }
    guard place.site.owner != nil else { return [.same] }
    if lacks(.recordOwners) { return [.file] }
    return lacks(.nestedBiomeFields) && place.site.decodings.first?.format == "segb"
      ? [.same, .file] : [.same]
  }

  /// `plain` is today's spelling where no mask touches it, which spares most places any more work.
  private func spellings(
    of place: FinishedPlace, heldBy holder: FormerName.Holder, by scrubbers: [Scrubber],
    unless plain: Fingerprint.Spelling?
  ) -> [Fingerprint.Spelling] {
    let documentSteps = documentSteps(of: place)
    let isKeyboardsStream = lacks(.nestedBiomeFields) && place.path.holds("Keyboard.TokenFrequency/")
    let streamSteps: [[Step]] = isKeyboardsStream ? [[.key("#1"), .key("#1")], [.key("#1")], []] : []
    let keyPaths = documentSteps ?? keyPaths(of: place.site) + streamSteps
    let identity =
      documentSteps != nil
      ? []
      : lacks(.webDatabaseNames) ? WebDatabaseName.removed(from: place.site.identity) : place.site.identity
    if let plain, documentSteps == nil, keyPaths.count == 1, holder == .same,
      identity.count == place.site.identity.count
    {
      return [plain]
    }
    let isUnparsedStore =
      place.site.decodings.first.map { unparsedFormats.contains($0.format) } == true
      && !place.site.identity.isEmpty
    // With no scrubber, the spelling is that of a release which did not find the value that is masked today.
    return (scrubbers + [nil]).flatMap { scrubber in
      keyPaths.flatMap { keyPath in
        let app =
          holder == .same ? place.site.owner ?? place.container : holder == .file ? place.container : nil
        let top = holder == .noContainer ? place.sharedDocuments : nil
        let path = masked(
          .part(top.map { $0 + place.path.dropFirst("Documents".count) } ?? place.path), after: nil,
          by: scrubber)
        let keys = texts(of: keyPath, by: scrubber)
        let record = texts(of: identity.map(Step.part), by: scrubber)
        return (isUnparsedStore ? [record + keys, keys] : [record + keys]).map {
          Fingerprint.Spelling(
            path: path, steps: $0,
            app: masks.contains(.respelling) ? app.map { scrubber?.scrub(appID: $0) ?? $0 } : app)
        }
      }
    }
  }

  private func texts(of steps: [Step], by scrubber: Scrubber?) -> [String] {
    steps.indices.map { index in
      let step = Step(steps[index].kind, Scrubber.withoutSecretsOfURL(steps[index].text))
      return masked(step, after: index > 0 ? steps[index - 1] : nil, by: scrubber)
    }
  }

  private func masked(_ step: Step, after parent: Step?, by scrubber: Scrubber?) -> String {
    masks.reduce(step.text) { text, kind in
      let name = Bytes(utf8: text)
      let ranges = (scrubber?.disclosures(in: Step(step.kind, text), after: parent) ?? []).filter {
        $0.kind == kind && $0.exemption.map(exemptions.contains) != true
      }.map(\.range)
      return PlaceTemplate.masking(
        kind == .value ? ranges.map { Self.widened($0, in: name) } : ranges, in: name) ?? text
    }
  }

  /// Around an escaped value, the releases masked whole words.
  private static func widened(_ range: Range<Int>, in name: Bytes) -> Range<Int> {
    guard name[range].contains(where: "%\\".utf8.contains) || name.slice(range).holds(";") else {
      return range
    }
    let start = name[..<range.lowerBound].lastIndex(where: "/ ".utf8.contains).map { $0 + 1 } ?? 0
    return start..<(name[range.upperBound...].firstIndex(where: "/ ".utf8.contains) ?? name.count)
  }

  /// The key paths that the release may have given. Where it did not parse a document, it knew only the last keys.
  private func keyPaths(of site: Site) -> [[Step]] {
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
