import ResidueModel

/// Compares a release's findings with later ones by what reports print. A stored report has lost its former names.
extension Migration {
  /// As today's masks would leave one of the release's paths.
  package func comparable(path: String) -> String {
    masks.contains(.respelling) ? path : PersonalText.hidden(in: path)
  }

  /// Whether the release listed files of this kind among its artifacts.
  package func lists(_ artifact: ArtifactSummary) -> Bool {
    !lacks(.pictureArtifacts) || !(artifact.is(.picture) || artifact.is(.document))
  }

  /// Whether `new` is what the release wrote as `old`, under the same rule.
  package func isRespelling(_ new: Finding, of old: Finding, isSameFile: Bool, isSameApp: Bool) -> Bool {
    if new.outsideContainer == true, old.outsideContainer != true, lacks(.recordOwners) { return isSameFile }
    guard isSameApp, let now = new.occurrences.first, let then = old.occurrences.first,
      isSameFile || PlaceTemplate.differOnlyByMasks(now.path, then.path)
    else { return false }
    if now.location == then.location
      || PlaceTemplate.differOnlyByMasks(now.location, then.location) && new.unprintedLabels == nil
    {
      return true
    }
    // A label that is masked today stands for one key of the release's, in any item of a list.
    let (own, theirs) = (
      now.place.steps.filter { $0.kind != .index }, then.place.steps.filter { $0.kind != .index }
    )
    if new.unprintedLabels != nil,
      own.elementsEqual(theirs, by: { $0 == $1 || $0.text == PlaceTemplate.mask || $0.kind == .row })
    {
      return true
    }
    if lacks(.printableMessages), now.location.hasPrefix(then.location + " › #") { return true }
    // Unparsed, a value had its own name, or its line.
    let name = then.place.words.last { !$0.hasPrefix("line ") }
    return isNewlyParsed(new, since: old)
      && name.map { name in now.place.steps.contains { $0.text == name } } ?? true
  }

  /// If so, the one place of `old` may be several now.
  package func isNewlyParsed(_ new: Finding, since old: Finding) -> Bool {
    let formats = unparsedFormats.union(lacks(.documentsInParts) ? ["json", "xml", "multipart"] : [])
    return !Set(new.occurrences.first?.trail ?? []).subtracting(old.occurrences.first?.trail ?? [])
      .isDisjoint(with: formats)
  }

  /// Leaves out the findings that are no longer reported a second time, which fixes nothing.
  package func withoutRepeats(_ gone: [Finding], of later: Report) -> [Finding] {
    guard lacks(.singleWebBodies) else { return gone }
    let cached = Set(later.findings.filter { $0.lies(in: .webCache) }.map { [$0.app, $0.rule, $0.canary] })
    return gone.filter {
      !StoreKind.isSecondCopyOfWebBody($0.occurrences[0].path)
        || !cached.contains([$0.app, $0.rule, $0.canary])
    }
  }
}

/// The last key on the way to each value, which is all that a release without events says of one.
package struct LastKeys {
  private let keys: Set<String?>

  package init(of findings: [Finding]) { keys = Set(findings.lazy.flatMap(\.occurrences).map(Self.key)) }

  package func cover(_ finding: Finding) -> Bool {
    keys.contains(nil) || finding.occurrences.map(Self.key).allSatisfy { $0 == nil || keys.contains($0) }
  }

  /// Its steps have no kinds either, but a line, a row or a page has a space in it.
  private static func key(of occurrence: Occurrence) -> String? {
    occurrence.place.words.last.flatMap {
      $0.contains(" ") ? nil : PlaceTemplate.of(String($0.prefix { $0 != "[" }))
    }
  }
}
