import ResidueEssentials
import ResidueEvidence

/// Groups sightings by place into findings, and words them. Nothing passes it unscrubbed.
struct FindingBuilder {
  /// More are counted and not listed.
  private static let listedOccurrences: Int = 50
  /// But the first of each event and log statement is listed, up to so many.
  private static let listedFinerPlaces: Int = 1000
  /// Shorter values are equal by chance.
  private static let shortestShared: Int = 4
  private static let longestStep: Int = 200

  private struct Key: Hashable {
    let app: String?
    let place: String
  }

  /// Where some sightings were made.
  private struct Origin {
    let path: String
    let container: Container?
    /// The container's id as the report gives it.
    var appID: String?
    var carver: String = StoreKind.file.id
    /// Nil for a name, and for the Keychain.
    var result: FileResult?

    var isKeychain: Bool { carver == StoreKind.keychain.id && result == nil }
  }

  private final class Group {
    var finding: Finding
    var liveValues: Set<Bytes> = []
    /// The first of those, in the order of the evidence.
    var firstValues: [Bytes] = []
    /// The different values of a column beyond its samples.
    var otherValues: Int = 0
    var isLowered: Bool = true
    var live: [Occurrence] = []
    var remnants: [Occurrence] = []
    let rule: Rule
    let advice: StoreAdvice
    var formerNames: Set<FormerName> = []
    var bases: Set<String> = []
    var finerPlaces: Set<[String?]> = []

    init(finding: Finding, rule: Rule, advice: StoreAdvice) {
      (self.finding, self.rule, self.advice) = (finding, rule, advice)
    }

    /// A canary's label, and what a Keychain rule says, already tell that the value lies in several places.
    var sharesValues: Bool { finding.canary == nil && !finding.rule.hasPrefix("keychain.") }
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
    let origin = Origin(
      path: plan.path(of: result.file), container: container(plan.container(of: result.file)),
      carver: result.carver ?? StoreKind.file.id, result: result)
    add(result.sightings, from: origin)
  }

  mutating func add(_ name: NameSearch.Result) {
    add(
      plan.review(name.sightings, in: name.container),
      from: Origin(path: name.path, container: container(name.container)))
  }

  mutating func addKeychain() {
    for (file, sightings) in zip(plan.keychain.files, plan.keychain.sightings(by: plan.detector)) {
      add(sightings, from: Origin(path: file.path, container: nil, carver: StoreKind.keychain.id))
    }
  }

  private func container(_ index: Int?) -> Container? { index.map { plan.evidence.containers[$0] } }

  /// In the order that `isBefore` gives, with a number for each value that several of them have.
  func findings(sortedBy isBefore: (Finding, Finding) -> Bool) -> [Finding] {
    var (seen, shared): (HashSet, Set<Bytes>) = (HashSet(), [])
    for group in groups.values where group.sharesValues && groups.count > 1 {
      for value in group.liveValues
      where value.count >= Self.shortestShared && !seen.insert(value.quickHash()) {
        shared.insert(value)
      }
    }
    var numbers: [Bytes: Int] = [:]
    for group in groups.values { group.finding = finish(group) }
    return groups.values.sorted { isBefore($0.finding, $1.finding) }.map { group in
      var finding = group.finding
      let own = (group.sharesValues ? group.firstValues : []).filter(shared.contains).map { value in
        numbers[value] = numbers[value] ?? numbers.count + 1
        return numbers[value, default: 0]
      }
      finding.sharedValues = own.isEmpty ? nil : own
      return finding
    }
  }

  private mutating func add(_ sightings: [Sighting], from origin: Origin) {
    var origin = origin
    origin.appID = origin.container?.reportedID(scrubber)
    let path = scrubber.scrub(origin.path)
    var known: [ObjectIdentifier: Group] = [:]
    let homes = sightings.map { sighting in
      let group = known[sighting.likeness] ?? group(for: sighting, from: origin, path: path)
      known[sighting.likeness] = group
      add(sighting, to: group, from: origin, path: path)
      return group
    }
    link(sightings, in: homes)
  }

  /// `path` is the origin's, scrubbed.
  private mutating func group(for sighting: Sighting, from origin: Origin, path: String) -> Group {
    let rule = plan.detector.rules[sighting.rule]
    let canary = sighting.canary.map { plan.detector.canaries[$0].label }
    let steps =
      sighting.identity.map(scrubber.scrub(step:)) + scrubber.scrub(sighting.keyPath).map(\.text)
    let containerID = origin.container?.isIdentified == true ? origin.appID : nil
    let knownID = sighting.owner.map(scrubber.scrub(appID:)) ?? containerID
    // An item is the same one in a Simulator, a backup and an export.
    let spelling = Fingerprint.Spelling(
      path: origin.isKeychain ? "Keychain" : path, steps: steps, app: knownID)
    let place = Fingerprint.place(rule: rule.id, canary: canary, spelling)
    let key = Key(app: sighting.owner ?? origin.container?.id, place: place)
    let group = groups[key] ?? start(rule, from: origin, path: path)
    if group.finding.fingerprint.isEmpty {
      groups[key] = group
      group.finding.canary = canary
      group.finding.placeFingerprint = place
      group.finding.fingerprint = Fingerprint.whole(place: place, app: knownID)
      if key.app != origin.container?.id {
        (group.finding.app, group.finding.outsideContainer) = (knownID, true)
      }
    }
    let spellings =
      [spelling] + (origin.isKeychain ? [] : formerSpellings(of: sighting, from: origin, besides: spelling))
    let rules = [rule.ruleID] + (sighting.formerRule.map { [plan.detector.rules[$0].ruleID] } ?? [])
    group.formerNames.formUnion(Fingerprint.formerNames(rules: rules, canary: canary, spellings: spellings))
    return group
  }

  private func add(_ sighting: Sighting, to group: Group, from origin: Origin, path: String) {
    let isLive = sighting.state == .live
    group.finding.occurrenceCount += sighting.count
    group.isLowered = group.isLowered && sighting.isLowered
    if isLive {
      if group.liveValues.insert(sighting.value).inserted, group.firstValues.count < Finding.mostSharedValues
      {
        group.firstValues.append(sighting.value)
      }
      group.otherValues += sighting.otherValues
    }
    if let file = origin.result?.file { didPlace?(group.finding.fingerprint, file, sighting) }
    let isFinerPlace =
      (sighting.event != nil || sighting.statement != nil) && group.finerPlaces.count < Self.listedFinerPlaces
      && group.finerPlaces.insert([sighting.statement] + (sighting.event ?? []).map { PlaceTemplate.of($0) })
        .inserted
    // With --reveal the reader wants every value.
    guard
      plan.reveal || plan.detector.listsEveryPlace || isFinerPlace
        || (isLive ? group.live.count : group.remnants.count) < Self.listedOccurrences
    else { return }
    var occurrence = occurrence(of: sighting, path: path)
    // Other pictures are turned and scaled before they are read.
    if origin.result?.is(.snapshot) == true { occurrence.box = sighting.box }
    if isLive { group.live.append(occurrence) } else { group.remnants.append(occurrence) }
  }

  /// Ties each finding that builds on others to those in its file. `groups` are the findings of `sightings`.
  private func link(_ sightings: [Sighting], in groups: [Group]) {
    func rule(_ index: Int) -> RuleID { plan.detector.rules[sightings[index].rule].ruleID }
    let derived = sightings.indices.filter { rule($0).buildsOnOthers }
    guard !derived.isEmpty else { return }
    let serious = sightings.indices.filter { sightings[$0].severity(by: plan.detector) >= .medium }
    let byValue = Dictionary(grouping: serious.filter { !rule($0).buildsOnOthers }) { sightings[$0].value }
    for index in derived {
      let bases =
        rule(index) == .sharedFile
        ? serious.filter { $0 != index }
        : byValue[sightings[index].value]?.filter { sightings[$0].keyPath == sightings[index].keyPath }
      groups[index].bases.formUnion((bases ?? []).map { groups[$0].finding.fingerprint })
    }
  }

  /// Release 1 masked less, parsed fewer documents, named fewer containers, and gave no record to an app.
  private func formerSpellings(
    of sighting: Sighting, from origin: Origin, besides today: Fingerprint.Spelling
  )
    -> [Fingerprint.Spelling]
  {
    let isMasked =
      ([origin.path, today.app ?? ""] + sighting.identity + sighting.keyPath.map(\.text) + today.steps)
      .contains {
        PlaceTemplate.isMasked(scrubber.scrub($0, with: .all))
      }
    let (path, container, otherKeyPaths) = (origin.path, origin.container, sighting.formerKeyPaths)
    let holder: FormerName.Holder =
      container?.wasNameless == true ? .namelessContainer : sighting.owner != nil ? .file : .same
    guard isMasked || !otherKeyPaths.isEmpty || holder != .same else { return [] }
    let app = container?.isIdentified == true && holder != .namelessContainer ? container?.id : nil
    return ([sighting.keyPath] + otherKeyPaths).flatMap { keyPath -> [Fingerprint.Spelling] in
      let steps = (sighting.identity + keyPath.map(\.text)).map(Scrubber.withoutSecretsOfURL)
      let stored = Fingerprint.Spelling(path: path, steps: steps, app: app, holder: holder)
      guard isMasked else { return [stored] }
      return [stored]
        + ([[.values, .wordsOfTheCode], .all.subtracting(.networks)] as [Masks]).map { masks in
          Fingerprint.Spelling(
            path: scrubber.scrub(path, with: masks), steps: steps.map { scrubber.scrub($0, with: masks) },
            app: app, holder: holder)
        }
    }.filter { $0 != today }
  }

  private func start(_ rule: Rule, from origin: Origin, path: String) -> Group {
    var finding = Finding(rule: rule.id, severity: rule.severity, app: origin.appID)
    finding.carver = origin.carver
    finding.backup = origin.result?.backup ?? .unknown
    finding.protectionClass = origin.result?.protectionClass
    let isBundled =
      origin.container?.kind == .bundle || path.split(separator: "/").first?.hasSuffix(".app") == true
    let store = stores.first(where: finding.lies(in:)) ?? .file
    return Group(finding: finding, rule: rule, advice: isBundled ? .bundle : store.advice)
  }

  private func occurrence(of sighting: Sighting, path: String) -> Occurrence {
    let steps = scrubber.printable(sighting.label + sighting.keyPath)
    var occurrence = Occurrence(path: path, state: sighting.state, place: Place(steps), trail: sighting.trail)
    let isOfKeychain = plan.detector.rules[sighting.rule].id.hasPrefix("keychain.")
    // Such a detail has the item's service.
    occurrence.detail = isOfKeychain ? sighting.detail.map(scrubber.scrub(step:)) : sighting.detail
    occurrence.event = sighting.event.map { names in
      Place(
        names.map {
          .key(String(LikelySecrets.hidden(in: scrubber.scrub(step: $0)).prefix(Self.longestStep)))
        }
      ).printed
    }
    occurrence.statement = sighting.statement
    (occurrence.expires, occurrence.flags) = (sighting.expires, sighting.flags)
    if plan.reveal, !sighting.value.isEmpty {
      occurrence.value =
        isOfKeychain ? sighting.value.textOrHex : sighting.value.string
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
    finding.buildsOn = group.bases.isEmpty ? nil : group.bases.sorted()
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
    if advice.place != StoreAdvice.bundle.place, let first = finding.occurrences.first,
      let sdk = SDK.owning(first.path)?.sdk ?? SDK.writing(at: first.place), !finding.lies(in: .keychain)
    {
      finding.sdk = sdk.name
      // The developer cannot change how an SDK keeps its own files.
      if SDK.owning(first.path) != nil, !rule.isFact { finding.fix = [rule.fix] }
      finding.fix.insert("\(sdk.name) wrote this. \(sdk.remedy)", at: 0)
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
