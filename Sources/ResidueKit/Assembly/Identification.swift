import ResidueDetection
import ResidueEvidence
import ResidueMigration
import ResidueModel

/// Gives each match the fingerprint of its place. Those that have one in common are one finding.
struct Identification {
  /// Shorter values are equal by chance.
  private static let shortestShared: Int = 4

  private struct Key: Hashable {
    let app: String?
    let place: String
  }

  /// Orders findings: the worst first, then by app, live before deleted, and then by place.
  private struct Rank: Comparable {
    private let severity: Severity
    private let numbers: (Int, Int)
    private let texts: (String, String, String, String)

    init(_ finding: borrowing Finding, app: Int) {
      severity = finding.severity
      numbers = (app, finding.isLive ? 0 : 1)
      texts = (
        finding.occurrences[0].path, finding.rule, finding.occurrences[0].location, finding.fingerprint
      )
    }

    static func == (left: Rank, right: Rank) -> Bool { !(left < right) && !(right < left) }

    static func < (left: Rank, right: Rank) -> Bool {
      guard left.severity == right.severity else { return left.severity > right.severity }
      return left.numbers == right.numbers ? left.texts < right.texts : left.numbers < right.numbers
    }
  }

  let plan: WorkPlan
  let redaction: Redaction
  let stores: [StoreKind]
  /// See ``ScanOptions/partial``.
  let showsEnds: Bool
  /// Told which finding each of a file's matches belongs to.
  var didPlace: ((_ fingerprint: String, _ result: Int, Match) -> Void)?
  private var drafts: [Key: FindingDraft] = [:]
  /// In the order of the evidence, which is nearly that of the report and so is quick to sort.
  private var all: [FindingDraft] = []

  init(plan: WorkPlan, redaction: Redaction, stores: [StoreKind], showsEnds: Bool) {
    self.plan = plan
    self.redaction = redaction
    self.stores = stores
    self.showsEnds = showsEnds
  }

  mutating func add(_ file: FileMatches) {
    // With --reveal the reader wants every value.
    let listsAll = plan.reveal || plan.detector.listsEveryPlace
    var known: [ObjectIdentifier: (FindingDraft, FindingDraft.FinerPlace?)] = [:]
    let homes = file.matches.map { match in
      let (draft, finer) =
        known[match.siteID] ?? (draft(for: match, in: file), redaction.finerPlace(of: match))
      known[match.siteID] = (draft, finer)
      draft.add(match, at: finer, listsAll: listsAll) {
        redaction.occurrence(of: match, in: file, withExcerpt: $0, showsEnds: showsEnds)
      }
      if match.canary != nil {
        draft.add(otherRules: match.fittingRules.dropFirst().map { plan.detector.rules[$0] })
      }
      if let result = file.result { didPlace?(draft.finding.fingerprint, result, match) }
      return draft
    }
    link(file.matches, in: homes)
  }

  /// The worst first, with a number for each value that several of them have.
  consuming func findings(rankingAppsBy rank: (String?) -> Int) -> [Finding] {
    let all = all
    drafts = [:]
    var (seen, shared): (HashSet, Set<Bytes>) = (HashSet(), [])
    for draft in all where draft.sharesValues && all.count > 1 {
      for value in draft.liveValues
      where value.count >= Self.shortestShared && !seen.insert(value.quickHash()) { shared.insert(value) }
    }
    var numbers: [Bytes: Int] = [:]
    var wordings: [String: FindingDraft] = [:]
    for draft in all {
      draft.finish(sharingTextsWith: wordings.updateValue(draft, forKey: draft.finding.rule))
    }
    return all.sorted(byKey: { Rank($0.finding, app: rank($0.finding.app)) }).map { draft in
      let own = (draft.sharesValues ? draft.firstValues : []).filter(shared.contains).map { value in
        numbers[value] = numbers[value] ?? numbers.count + 1
        return numbers[value, default: 0]
      }
      draft.finding.sharedValues = own.isEmpty ? nil : own
      return draft.finding
    }
  }

  private mutating func draft(for match: Match, in file: FileMatches) -> FindingDraft {
    let container = file.container.map { plan.evidence.containers[$0] }
    // An item is the same one in a Simulator, a backup and an export.
    var path = file.isKeychain ? "Keychain" : file.path
    let (rule, canary) = (
      plan.detector.rules[match.rule], match.canary.map { plan.detector.canaries[$0].label }
    )
    // The files that a logout kept in one folder are one finding.
    if rule.ruleID == .keptData, match.identity.isEmpty, match.keyPath.isEmpty {
      path = Contents.folder(of: path)
    }
    let id = container?.isIdentified == true ? container?.id : nil
    let scrubber = redaction.scrubber(ofApp: match.owner ?? container?.id)
    let spelling = Fingerprint.Spelling(path: path, site: match.site, app: id, by: scrubber)
    let fingerprint = Fingerprint(rule: rule.ruleID, canary: canary, spelling)
    let key = Key(app: match.owner ?? container?.id, place: fingerprint.place)
    let draft = drafts[key] ?? start(rule, in: file, of: container)
    if drafts.updateValue(draft, forKey: key) == nil {
      all.append(draft)
      draft.finding.canary = canary
      draft.finding.fingerprint = fingerprint.whole
      draft.finding.placeFingerprint = fingerprint.place
      if key.app != container?.id {
        draft.finding.$app = Printable(key.app.map(redaction.printer.appID))
        draft.finding.outsideContainer = true
      }
    }
    draft.unprintedLabels.formUnion(scrubber.unprintedLabels(among: (match.event ?? []) + match.keyPath))
    var place = FinishedPlace(
      of: match, at: path, in: id, isNamedOnlyByDevice: id != nil && container?.isNamedOnlyByDevice == true,
      by: plan.detector)
    place.isNamedOnlyByVendor = container?.isNamedOnlyByVendor == true
    place.sharedDocuments = container?.sharedDocuments
    draft.formerNames.formUnion(
      Migration.formerNames(of: place, spelled: spelling, by: [redaction.scrubber, scrubber]))
    return draft
  }

  private func start(_ rule: Rule, in file: FileMatches, of container: Container?) -> FindingDraft {
    var finding = Finding(
      rule: rule.id, severity: rule.severity, app: container?.reportedID(redaction.printer))
    (finding.carver, finding.backup, finding.protectionClass) = (
      file.carver, file.backup ?? .unknown, file.protectionClass
    )
    let isBundled = plan.evidence.isInBundle(file.path, of: file.container)
    let store = stores.first { $0.id == file.carver } ?? .file
    return FindingDraft(finding, rule: rule, advice: isBundled ? .bundle : store.advice)
  }

  /// Ties each finding that builds on others to those in its file. `drafts` are the findings of `matches`.
  private func link(_ matches: [Match], in drafts: [FindingDraft]) {
    let derived = Set(matches.indices.filter { plan.detector.rules[matches[$0].rule].has(.buildsOnOthers) })
    guard !derived.isEmpty else { return }
    let serious = matches.indices.filter { matches[$0].severity(by: plan.detector) >= .medium }
    let byValue = Dictionary(grouping: serious.filter { !derived.contains($0) }) { matches[$0].value }
    for index in derived {
      // One about the file as a whole has no value.
      let bases =
        matches[index].value.isEmpty
        ? serious.filter { $0 != index }
        : byValue[matches[index].value]?.filter { matches[$0].keyPath == matches[index].keyPath }
      drafts[index].bases.formUnion((bases ?? []).map { drafts[$0].finding.fingerprint })
    }
  }
}
