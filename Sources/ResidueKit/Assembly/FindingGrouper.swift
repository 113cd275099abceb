import ResidueDetection
import ResidueEvidence
import ResidueMigration
import ResidueModel

/// Groups matches into findings. Each match gets a fingerprint from its rule and location, and the matches of
/// one app with the same fingerprint form one finding.
///
/// For example, the e-mail addresses in all rows of one database column become a single finding.
struct FindingGrouper {
  /// The shortest value that is reported as shared between findings. Shorter values are often equal by
  /// chance.
  private static let shortestShared: Int = 4

  private struct Key: Hashable {
    let app: String?
    let fingerprintWithoutApp: String
  }

  /// The sort key of a finding: highest severity first, then by app, live before deleted, and then by
  /// location.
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
  /// Whether excerpts show the length and ends of each found value. See ``ScanOptions/partial``.
  let showsEnds: Bool
  /// Called for each match, with the fingerprint of its finding and the index of its file's result.
  var didAssign: ((_ fingerprint: String, _ result: Int, Match) -> Void)?
  private var drafts: [Key: FindingDraft] = [:]
  /// All drafts in the order of the evidence. That is close to the report's order, so sorting them is fast.
  private var all: [FindingDraft] = []

  init(plan: WorkPlan, redaction: Redaction, stores: [StoreKind], showsEnds: Bool) {
    self.plan = plan
    self.redaction = redaction
    self.stores = stores
    self.showsEnds = showsEnds
  }

  /// Adds each of a file's matches to the draft of its finding.
  mutating func add(_ file: FileMatches) {
    // With `--reveal` or in a search, every occurrence is listed.
    let listsAll = plan.reveal || plan.detector.listsEveryLocation
    var draftsByProvenance: [ObjectIdentifier: (FindingDraft, FindingDraft.EventContext?)] = [:]
    let matchDrafts = file.matches.map { match in
      let (draft, context) =
        draftsByProvenance[match.provenanceID] ?? (
          draft(for: match, in: file), redaction.eventContext(of: match)
        )
      draftsByProvenance[match.provenanceID] = (draft, context)
      draft.add(match, at: context, listsAll: listsAll) {
        redaction.occurrence(of: match, in: file, withExcerpt: $0, showsEnds: showsEnds)
      }
      if match.canary != nil {
        draft.add(otherRules: match.fittingRules.dropFirst().map { plan.detector.rules[$0] })
      }
      if let result = file.result { didAssign?(draft.finding.fingerprint, result, match) }
      return draft
    }
    link(file.matches, in: matchDrafts)
  }

  /// Returns the finished findings, most severe first. A value that appears in several findings is given a
  /// number, and each of those findings lists that number in `sharedValues`.
  consuming func findings(rankingAppsBy rank: (String?) -> Int) -> [Finding] {
    let all = all
    drafts = [:]
    var seen = HashSet()
    var shared: Set<Bytes> = []
    for draft in all where draft.sharesValues && all.count > 1 {
      for value in draft.liveValues
      where value.count >= Self.shortestShared && !seen.insert(value.quickHash()) { shared.insert(value) }
    }
    var numbers: [Bytes: Int] = [:]
    var lastDraftByRule: [String: FindingDraft] = [:]
    for draft in all {
      draft.finish(sharingTextsWith: lastDraftByRule.updateValue(draft, forKey: draft.finding.rule))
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

  /// Returns the draft for a match's fingerprint, creating it if needed.
  private mutating func draft(for match: Match, in file: FileMatches) -> FindingDraft {
    let container = file.container.map { plan.evidence.containers[$0] }
    // A fixed path gives a Keychain item the same fingerprint in a Simulator, a backup and an export.
    var path = file.isKeychain ? "Keychain" : file.path
    let rule = plan.detector.rules[match.rule]
    let canary = match.canary.map { plan.detector.canaries[$0].label }
    // All the files in one folder that survived a logout form one finding.
    if rule.ruleID == .keptData, match.identity.isEmpty, match.keyPath.isEmpty {
      path = ContainerContents.folder(of: path)
    }
    let id = container?.isIdentified == true ? container?.id : nil
    let scrubber = redaction.scrubber(ofApp: match.owner ?? container?.id)
    let components = Fingerprint.Components(path: path, provenance: match.provenance, app: id, by: scrubber)
    let fingerprint = Fingerprint(rule: rule.ruleID, canary: canary, components)
    let key = Key(app: match.owner ?? container?.id, fingerprintWithoutApp: fingerprint.withoutApp)
    let draft = drafts[key] ?? makeDraft(rule, in: file, of: container)
    if drafts.updateValue(draft, forKey: key) == nil {
      all.append(draft)
      draft.finding.canary = canary
      draft.finding.fingerprint = fingerprint.whole
      draft.finding.placeFingerprint = fingerprint.withoutApp
      if key.app != container?.id {
        draft.finding.$app = Printable(key.app.map(redaction.printer.appID))
        draft.finding.outsideContainer = true
      }
    }
    draft.unprintedLabels.formUnion(scrubber.unprintedLabels(among: (match.event ?? []) + match.keyPath))
    var location = UnredactedLocation(
      of: match, at: path, in: id, isNamedOnlyByDevice: id != nil && container?.isNamedOnlyByDevice == true,
      by: plan.detector)
    location.isNamedOnlyByVendor = container?.isNamedOnlyByVendor == true
    location.sharedDocuments = container?.sharedDocuments
    draft.formerNames.formUnion(
      Migration.formerNames(of: location, spelled: components, by: [redaction.scrubber, scrubber]))
    return draft
  }

  private func makeDraft(_ rule: Rule, in file: FileMatches, of container: Container?) -> FindingDraft {
    var finding = Finding(
      rule: rule.id, severity: rule.severity, app: container?.reportedID(redaction.printer))
    finding.carver = file.carver
    finding.backup = file.backup ?? .unknown
    finding.protectionClass = file.protectionClass
    let isBundled = plan.evidence.isInBundle(file.path, of: file.container)
    let store = stores.first { $0.id == file.carver } ?? .file
    return FindingDraft(finding, rule: rule, advice: isBundled ? .bundle : store.advice)
  }

  /// Records which findings in the same file a derived finding builds on. For example, a copied secret builds
  /// on the finding for the token at the same key path. `drafts[i]` is the draft of `matches[i]`.
  private func link(_ matches: [Match], in drafts: [FindingDraft]) {
    let derived = Set(matches.indices.filter { plan.detector.rules[matches[$0].rule].has(.buildsOnOthers) })
    guard !derived.isEmpty else { return }
    let serious = matches.indices.filter { matches[$0].severity(by: plan.detector) >= .medium }
    let byValue = Dictionary(grouping: serious.filter { !derived.contains($0) }) { matches[$0].value }
    for index in derived {
      // A match about the whole file has no value, and builds on every other match of `medium` or above.
      let bases =
        matches[index].value.isEmpty
        ? serious.filter { $0 != index }
        : byValue[matches[index].value]?.filter { matches[$0].keyPath == matches[index].keyPath }
      drafts[index].bases.formUnion((bases ?? []).map { drafts[$0].finding.fingerprint })
    }
  }
}
