import ResidueDetection
import ResidueEvidence
import ResidueModel

/// Gathers the values that a report must not show, and prints the place of a match without them.
final class Redaction {
  /// Knows every value of the scan.
  let scrubber: Scrubber
  private let plan: WorkPlan
  /// The app that each container's id belongs to.
  private let families: [String: String]
  private var valuesOfApps: [String?: [FoundValue]] = [:]
  private var scrubbersOfApps: [String?: Scrubber] = [:]

  /// Takes the matches before the judge has seen their apps: a value that it drops, such as another app's, stays hidden too.
  init(of files: [FileMatches], plan: WorkPlan) {
    let containers = plan.evidence.containers
    let families = Dictionary(containers.map { ($0.id, $0.owner ?? $0.id) }) { first, _ in first }
    var all: [FoundValue] = []
    for file in files {
      for match in file.matches {
        let values = Self.values(of: match, plan.detector.rules[match.rule])
        let app = match.owner ?? file.container.map { containers[$0].id }
        all += values
        // Only a scan of all apps looks for the other apps' Keychain secrets.
        guard match.copy.flatMap({ plan.detector.known[$0].keychainItem(of: nil) }) == nil else { continue }
        valuesOfApps[app.map { families[$0] ?? $0 }, default: []] += values
      }
    }
    for entry in plan.keychain.entries {
      valuesOfApps[entry.app, default: []] += entry.telling.map { FoundValue($0, .sensitive) }
    }
    self.plan = plan
    self.families = families
    scrubber = Scrubber(
      values: all, detector: plan.detector, appIDs: containers.filter(\.isIdentified).map(\.id))
  }

  var printer: Printer { Printer(scrubber) }

  private static func values(of match: Match, _ rule: Rule) -> [FoundValue] {
    guard !rule.has(.saysNothingAlone) else { return [] }
    let kind: FoundValue.Kind = rule.severity > .info ? .sensitive : .identifier
    return ([match.value] + (match.column?.otherNames ?? [])).map {
      FoundValue($0, rule.has(.isProse) && !$0.holds(" ") ? .word : kind)
    }
      + (match.storedForm.map { [FoundValue($0, .identifier)] } ?? [])
  }

  /// Knows only the values of one app, with its groups and plug-ins. Fingerprints are made with it, so that they are
  /// the same whether or not `--app` leaves the other apps out.
  func scrubber(ofApp id: String?) -> Scrubber {
    let family = id.map { families[$0] ?? $0 }
    if let known = scrubbersOfApps[family] { return known }
    let own = Scrubber(
      values: valuesOfApps.removeValue(forKey: family) ?? [], detector: plan.detector, withSecrets: false,
      appIDs: family.map { [$0] } ?? [])
    scrubbersOfApps[family] = own
    return own
  }

  /// The event and the log statement that hold a match, as they are printed.
  func finerPlace(of match: Match) -> FindingDraft.FinerPlace? {
    guard match.event != nil || match.statement != nil else { return nil }
    return (match.event.map(printer.place), match.statement.map(scrubber.words))
  }

  func occurrence(of match: Match, in file: FileMatches, withExcerpt: Bool, showsEnds: Bool) -> Occurrence {
    // Even with `--reveal` the steps hold no value, since SARIF and later diffs take the location.
    var occurrence = Occurrence(
      path: printer.text(file.path), state: match.state, steps: printer.steps(match.label + match.keyPath),
      trail: match.trail)
    let isOfKeychain = plan.detector.rules[match.rule].has(.isAboutKeychain)
    // Such a detail has the item's service, which may be a URL.
    occurrence.$detail = Printable(match.detail.map(isOfKeychain ? printer.key : printer.text))
    occurrence.knownValue = match.isFromOtherSource ? true : nil
    occurrence.expires = match.annotations.expires
    occurrence.$flags = Printable(match.annotations.flags.map(printer.texts))
    // Other pictures are turned and scaled before they are read.
    if file.carver == StoreKind.snapshot.id { occurrence.box = match.annotations.box }
    if plan.reveal, !match.value.isEmpty {
      occurrence.value = isOfKeychain ? match.value.textOrHex : match.value.string
    }
    guard withExcerpt, match.severity(by: plan.detector) >= .medium else { return occurrence }
    func excerpt(by printer: Printer, showsEnds: Bool = false) -> Printable<[String]>? {
      printer.excerpt(of: match, with: StandIns(canaries: plan.detector.canaries, showsEnds: showsEnds))
    }
    occurrence.setExcerpt(
      masked: excerpt(by: printer), partial: showsEnds ? excerpt(by: printer, showsEnds: true) : nil,
      revealed: occurrence.value == nil ? nil : excerpt(by: .revealing))
    return occurrence
  }
}

extension Container {
  /// A folder's name may be anything, unlike a bundle id.
  func reportedID(_ printer: Printer) -> Printable<String> {
    isIdentified ? printer.appID(id) : printer.text(id)
  }
}
