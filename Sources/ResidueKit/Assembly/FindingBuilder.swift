import ResidueEssentials
import ResidueEvidence

/// Groups sightings by place into findings, and words them. Nothing passes it unscrubbed.
struct FindingBuilder {
  /// More are counted and not listed.
  private static let listedOccurrences: Int = 50
  /// Shorter values are equal by chance.
  private static let shortestShared: Int = 4
  private static let longestStep: Int = 200

  private struct Key: Hashable {
    let app: String?
    let place: String
  }

  private struct Group {
    var finding: Finding
    var liveValues: Set<Data> = []
    /// The first of those, in the order of the evidence.
    var firstValues: [Data] = []
    /// The different values of a column beyond its samples.
    var otherValues: Int = 0
    var isLowered: Bool = true
    var live: [Occurrence] = []
    var remnants: [Occurrence] = []
    let rule: Rule
    let advice: StoreAdvice
    var formerNames: Set<FormerName> = []
  }

  private let plan: WorkPlan
  private let scrubber: Scrubber
  private let stores: [StoreKind]
  private var groups: [Key: Group] = [:]
  /// Told which finding each of a file's sightings belongs to.
  var didPlace: ((_ fingerprint: String, FileID, Sighting) -> Void)?

  init(plan: WorkPlan, scrubber: Scrubber, stores: [StoreKind]) {
    self.plan = plan
    self.scrubber = scrubber
    self.stores = stores
  }

  mutating func add(_ result: FileResult) {
    guard !result.sightings.isEmpty else { return }
    add(result.sightings, at: plan.path(of: result.file), in: plan.container(of: result.file), of: result)
  }

  mutating func add(_ name: NameSearch.Result) {
    add(name.sightings, at: name.path, in: name.container, of: nil)
  }

  /// In the order that `isBefore` gives, with a number for each value that several of them have.
  func findings(sortedBy isBefore: (Finding, Finding) -> Bool) -> [Finding] {
    var (seen, shared): (Set<Data>, Set<Data>) = ([], [])
    for group in groups.values where group.finding.canary == nil && groups.count > 1 {
      for value in group.liveValues where value.count >= Self.shortestShared && !seen.insert(value).inserted {
        shared.insert(value)
      }
    }
    var numbers: [Data: Int] = [:]
    return groups.values.map { (finding: finish($0), values: $0.firstValues) }.sorted {
      isBefore($0.finding, $1.finding)
    }
    .map { finding, values in
      var finding = finding
      let own = values.filter(shared.contains).map { value in
        numbers[value] = numbers[value] ?? numbers.count + 1
        return numbers[value, default: 0]
      }
      finding.sharedValues = own.isEmpty ? nil : own
      return finding
    }
  }

  private mutating func add(
    _ sightings: [Sighting], at storedPath: String, in container: Int?, of result: FileResult?
  ) {
    let container = container.map { plan.evidence.containers[$0] }
    let path = scrubber.scrub(storedPath)
    let knownID = container?.isIdentified == true ? container?.reportedID(scrubber) : nil
    for sighting in sightings {
      let rule = plan.detector.rules[sighting.rule]
      let canary = sighting.canary.map { plan.detector.canaries[$0].label }
      let keyPath = sighting.keyPath.map(scrubber.scrub(_:))
      let steps = sighting.identity.map(scrubber.scrub(step:)) + keyPath.map(\.text)
      let spelling = Fingerprint.Spelling(path: path, steps: steps, app: knownID)
      let place = Fingerprint.place(rule: rule.id, canary: canary, spelling)
      let key = Key(app: container?.id, place: place)
      var group = groups.removeValue(forKey: key) ?? start(rule, result, container, path: path)
      if group.finding.fingerprint.isEmpty {
        group.finding.canary = canary
        group.finding.placeFingerprint = place
        group.finding.fingerprint = Fingerprint.whole(place: place, app: knownID)
      }
      let spellings =
        [spelling] + formerSpellings(of: sighting, at: storedPath, in: container, besides: spelling)
      let rules = [rule.ruleID] + (sighting.formerRule.map { [plan.detector.rules[$0].ruleID] } ?? [])
      group.formerNames.formUnion(
        Fingerprint.formerNames(rules: rules, canary: canary, spellings: spellings))
      group.finding.occurrenceCount += sighting.count
      group.isLowered = group.isLowered && sighting.isLowered
      if sighting.state == .live {
        if group.liveValues.insert(sighting.value).inserted,
          group.firstValues.count < Finding.mostSharedValues
        {
          group.firstValues.append(sighting.value)
        }
        group.otherValues += sighting.otherValues
      }
      if let result { didPlace?(group.finding.fingerprint, result.file, sighting) }
      let list: WritableKeyPath<Group, [Occurrence]> = sighting.state == .live ? \.live : \.remnants
      // With --reveal the reader wants every value.
      if plan.reveal || plan.detector.listsEveryPlace || group[keyPath: list].count < Self.listedOccurrences {
        var occurrence = occurrence(of: sighting, path: path, keyPath: keyPath)
        // Other pictures are turned and scaled before they are read.
        if result?.is(.snapshot) == true { occurrence.box = sighting.box }
        group[keyPath: list].append(occurrence)
      }
      groups[key] = group
    }
  }

  /// Release 1 masked less, did not know all that is masked now, and parsed fewer documents.
  private func formerSpellings(
    of sighting: Sighting, at path: String, in container: Container?, besides today: Fingerprint.Spelling
  ) -> [Fingerprint.Spelling] {
    let isMasked = ([today.path, today.app ?? ""] + today.steps).contains { $0.contains(Scrubber.mask) }
    let otherKeyPaths = sighting.formerKeyPaths
    guard isMasked || !otherKeyPaths.isEmpty else { return [] }
    let app = container?.isIdentified == true ? container?.id : nil
    return ([sighting.keyPath] + otherKeyPaths).flatMap { keyPath -> [Fingerprint.Spelling] in
      let steps = (sighting.identity + keyPath.map(\.text)).map(Scrubber.withoutSecretsOfURL)
      let stored = Fingerprint.Spelling(path: path, steps: steps, app: app)
      guard isMasked else { return [stored] }
      return [
        stored,
        Fingerprint.Spelling(
          path: scrubber.firstRound(path), steps: steps.map(scrubber.firstRound), app: app),
      ]
    }.filter { $0 != today }
  }

  private func start(_ rule: Rule, _ result: FileResult?, _ container: Container?, path: String) -> Group {
    var finding = Finding(rule: rule.id, severity: rule.severity, app: container?.reportedID(scrubber))
    finding.carver = result?.carver ?? StoreKind.file.id
    finding.backup = result?.backup ?? .unknown
    finding.protectionClass = result?.protectionClass
    let isBundled = container?.kind == .bundle || path.split(separator: "/").first?.hasSuffix(".app") == true
    let store = stores.first(where: finding.lies(in:)) ?? .file
    return Group(finding: finding, rule: rule, advice: isBundled ? .bundle : store.advice)
  }

  private func occurrence(of sighting: Sighting, path: String, keyPath: [Step]) -> Occurrence {
    let steps = (sighting.label.map(scrubber.scrub(_:)) + keyPath).filter { !$0.text.isEmpty }.map { step in
      // Even with --reveal, since SARIF and later diffs take the location and leave the value.
      let text = LikelySecrets.hidden(in: step.text)
      return Step(step.kind, text.count > Self.longestStep ? text.prefix(Self.longestStep - 1) + "…" : text)
    }
    var occurrence = Occurrence(path: path, state: sighting.state, place: Place(steps), trail: sighting.trail)
    occurrence.detail = sighting.detail
    (occurrence.expires, occurrence.flags) = (sighting.expires, sighting.flags)
    if plan.reveal, !sighting.value.isEmpty {
      occurrence.value = String(decoding: sighting.value, as: UTF8.self)
    }
    return occurrence
  }

  private func finish(_ group: Group) -> Finding {
    var finding = group.finding
    let (rule, advice) = (group.rule, group.advice)
    finding.occurrences = group.live + group.remnants
    finding.distinctValues = group.liveValues.count + group.otherValues
    if group.isLowered, !rule.isRatedByTeam { finding.severity = min(rule.severity, .low) }
    finding.formerNames = group.formerNames.sorted { $0.fingerprint < $1.fingerprint }
    finding.why = rule.why
    finding.title = rule.title
    finding.fix = [rule.fix]
    if !rule.isFact {
      let subject = finding.canary.map { "Canary “\($0)”" } ?? rule.title
      finding.subject = subject
      finding.title = "\(subject) \(group.live.isEmpty ? "left behind in" : "in") \(advice.place)"
      // The place's fix is the concrete one. An identifier needs none.
      let placeFixes = (group.remnants.isEmpty ? [] : [advice.remnantFix]) + (advice.fix.map { [$0] } ?? [])
      if rule.severity > .info {
        finding.fix.insert(contentsOf: group.live.isEmpty ? placeFixes : placeFixes.reversed(), at: 0)
      }
    }
    let backup = finding.backup == .certain ? References.backup : []
    finding.references = References.ordered(advice.references + rule.ownReferences + backup)
    return finding
  }
}

extension Container {
  /// A folder's name may be anything, unlike a bundle id.
  func reportedID(_ scrubber: Scrubber) -> String {
    isIdentified ? scrubber.scrub(appID: id) : scrubber.scrub(id)
  }
}
