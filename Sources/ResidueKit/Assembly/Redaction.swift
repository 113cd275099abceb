import ResidueDetection
import ResidueEvidence
import ResidueModel

/// Collects the found values that a report must not show, and masks them in paths, keys and excerpts.
///
/// For example, if the scan found `jo@example.org`, the path `Documents/jo@example.org/a.json` is printed as
/// `Documents/‹redacted›/a.json`.
final class Redaction {
  /// A scrubber that masks the values found in all apps.
  let scrubber: Scrubber
  private let plan: WorkPlan
  /// The id of the owning app, by container id.
  private let owningApps: [String: String]
  private var valuesOfApps: [String?: [FoundValue]] = [:]
  private var scrubbersOfApps: [String?: Scrubber] = [:]

  /// Collects the found values in `files`. Call this before ``WorkPlan/judge(_:controls:otherSources:)``, so
  /// that the value of a match that the judge drops, such as another app's, is still masked.
  init(of files: [FileMatches], plan: WorkPlan) {
    let containers = plan.evidence.containers
    let owningApps = Dictionary(containers.map { ($0.id, $0.owner ?? $0.id) }) { first, _ in first }
    var all: [FoundValue] = []
    for file in files {
      for match in file.matches {
        let values = Self.values(of: match, plan.detector.rules[match.rule])
        let app = match.owner ?? file.container.map { containers[$0].id }
        all += values
        // A copy of a Keychain secret is not added to this app's values, since it may be another app's
        // secret. Those are searched for only without `--app`, and fingerprints must not depend on that
        // option.
        guard match.copy.flatMap({ plan.detector.known[$0].keychainItem(of: nil) }) == nil else { continue }
        valuesOfApps[app.map { owningApps[$0] ?? $0 }, default: []] += values
      }
    }
    for entry in plan.keychain.entries {
      valuesOfApps[entry.app, default: []] += entry.distinctiveSecrets.map { FoundValue($0, .sensitive) }
    }
    self.plan = plan
    self.owningApps = owningApps
    scrubber = Scrubber(
      values: all, detector: plan.detector, appIDs: containers.filter(\.isIdentified).map(\.id))
  }

  var printer: Printer { Printer(scrubber) }

  /// Returns the values to mask for a match: its value, more values from its column, and the encoded text
  /// that it was decoded from.
  private static func values(of match: Match, _ rule: Rule) -> [FoundValue] {
    guard !rule.has(.isNotDistinctive) else { return [] }
    let kind: FoundValue.Kind = rule.severity > .info ? .sensitive : .identifier
    return ([match.value] + (match.column?.otherNames ?? [])).map {
      FoundValue($0, rule.has(.isProse) && !$0.holds(" ") ? .word : kind)
    }
      + (match.storedForm.map { [FoundValue($0, .identifier)] } ?? [])
  }

  /// Returns a scrubber that masks only the values of one app, its groups and its plug-ins. Fingerprints use
  /// this scrubber, so that they stay the same whether or not `--app` leaves out other apps.
  func scrubber(ofApp id: String?) -> Scrubber {
    let family = id.map { owningApps[$0] ?? $0 }
    if let known = scrubbersOfApps[family] { return known }
    let own = Scrubber(
      values: valuesOfApps.removeValue(forKey: family) ?? [], detector: plan.detector, withSecrets: false,
      appIDs: family.map { [$0] } ?? [])
    scrubbersOfApps[family] = own
    return own
  }

  /// Returns the masked analytics event and log statement that a match is in, or nil if it is in neither.
  func eventContext(of match: Match) -> FindingDraft.EventContext? {
    guard match.event != nil || match.statement != nil else { return nil }
    return (match.event.map(printer.location), match.statement.map(scrubber.words))
  }

  /// Converts a match into an occurrence for the report. Only matches of `medium` or above get an excerpt.
  func occurrence(of match: Match, in file: FileMatches, withExcerpt: Bool, showsEnds: Bool) -> Occurrence {
    // The location is masked even with `--reveal`, since it is copied into SARIF and later diffs.
    var occurrence = Occurrence(
      path: printer.text(file.path), state: match.state, steps: printer.steps(match.label + match.keyPath),
      trail: match.encodings)
    let isKeychainRule = plan.detector.rules[match.rule].has(.isAboutKeychain)
    // A Keychain rule's detail may contain a URL, so it is masked like a dictionary's key and not like plain
    // text.
    occurrence.$detail = Printable(match.detail.map(isKeychainRule ? printer.key : printer.text))
    occurrence.knownValue = match.isFromReferenceEvidence ? true : nil
    occurrence.expires = match.annotations.expires
    occurrence.$flags = Printable(match.annotations.flags.map(printer.texts))
    // Keep the text's bounding box only for a snapshot, since other pictures are rotated and scaled before
    // OCR.
    if file.carver == StoreKind.snapshot.id { occurrence.box = match.annotations.box }
    if plan.reveal, !match.value.isEmpty {
      occurrence.value = isKeychainRule ? match.value.textOrHex : match.value.string
    }
    guard withExcerpt, match.severity(by: plan.detector) >= .medium else { return occurrence }
    func excerpt(by printer: Printer, showsEnds: Bool = false) -> Printable<[String]>? {
      printer.excerpt(
        of: match, with: ValuePlaceholders(canaries: plan.detector.canaries, showsEnds: showsEnds))
    }
    occurrence.setExcerpt(
      masked: excerpt(by: printer), partial: showsEnds ? excerpt(by: printer, showsEnds: true) : nil,
      revealed: occurrence.value == nil ? nil : excerpt(by: .revealing))
    return occurrence
  }
}

extension Container {
  /// Returns the container's id as the report prints it. An unidentified container is named after its folder,
  /// which may contain anything, so it is masked like other text.
  func reportedID(_ printer: Printer) -> Printable<String> {
    isIdentified ? printer.appID(id) : printer.text(id)
  }
}
