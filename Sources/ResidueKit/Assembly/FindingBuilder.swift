import ResidueEssentials
import ResidueEvidence

/// Groups sightings by place into findings, and words them. Nothing passes it unscrubbed.
struct FindingBuilder {
  /// More are counted and not listed.
  private static let listedOccurrences: Int = 50

  private struct Key: Hashable {
    let app: String?
    let place: String
  }

  private struct Group {
    var finding: Finding
    var liveValues: Set<Data> = []
    var live: [Occurrence] = []
    var remnants: [Occurrence] = []
    let rule: Rule
    let advice: PlaceAdvice
  }

  private let plan: WorkPlan
  private let scrubber: Scrubber
  private var groups: [Key: Group] = [:]

  init(plan: WorkPlan, scrubber: Scrubber) { (self.plan, self.scrubber) = (plan, scrubber) }

  mutating func add(_ result: FileResult) {
    guard !result.sightings.isEmpty else { return }
    add(result.sightings, at: plan.path(of: result.file), in: plan.container(of: result.file), of: result)
  }

  mutating func add(_ name: NameSearch.Result) {
    add(name.sightings, at: name.path, in: name.container, of: nil)
  }

  var findings: [Finding] { groups.values.map(finish) }

  private mutating func add(
    _ sightings: [Sighting], at path: String, in container: Int?, of result: FileResult?
  ) {
    let container = container.map { plan.evidence.containers[$0] }
    let path = scrubber.scrub(path)
    let knownID = container?.isIdentified == true ? container?.id : nil
    for sighting in sightings {
      let rule = plan.detector.rules[sighting.rule]
      let canary = sighting.canary.map { plan.detector.canaries[$0].label }
      let keyPath = sighting.keyPath.map(scrubber.scrub(step:))
      let place = Fingerprint.place(
        rule: rule.id, canary: canary, path: path,
        steps: sighting.identity.map(scrubber.scrub(step:)) + keyPath,
        app: knownID)
      let key = Key(app: container?.id, place: place)
      var group = groups.removeValue(forKey: key) ?? start(rule, result, container, path: path)
      if group.finding.fingerprint.isEmpty {
        (group.finding.canary, group.finding.placeFingerprint) = (canary, place)
        group.finding.fingerprint = Fingerprint.whole(place: place, app: knownID)
      }
      group.finding.occurrenceCount += sighting.count
      if sighting.state == .live { group.liveValues.insert(sighting.value) }
      let list: WritableKeyPath<Group, [Occurrence]> = sighting.state == .live ? \.live : \.remnants
      // With --reveal the reader wants every value.
      if plan.reveal || group[keyPath: list].count < Self.listedOccurrences {
        group[keyPath: list].append(occurrence(of: sighting, path: path, keyPath: keyPath))
      }
      groups[key] = group
    }
  }

  private func start(_ rule: Rule, _ result: FileResult?, _ container: Container?, path: String) -> Group {
    var finding = Finding(rule: rule.id, severity: rule.severity, app: container?.reportedID(scrubber))
    finding.carver = result?.carver ?? "file"
    finding.backup = result?.backup ?? .unknown
    finding.protectionClass = result?.protectionClass
    let isBundled = container?.kind == .bundle || path.split(separator: "/").first?.hasSuffix(".app") == true
    return Group(finding: finding, rule: rule, advice: isBundled ? .bundle : .of(carver: finding.carver))
  }

  private func occurrence(of sighting: Sighting, path: String, keyPath: [String]) -> Occurrence {
    var steps = sighting.label.map(scrubber.scrub(step:)).filter { !$0.isEmpty }
    for step in keyPath where !step.isEmpty {
      let isIndex = step.hasPrefix("[") && Int(step.dropFirst().dropLast()) != nil
      if isIndex, !steps.isEmpty { steps[steps.count - 1] += step } else { steps.append(step) }
    }
    // Even with --reveal, since SARIF and later diffs take the location and leave the value.
    steps = steps.map(LikelySecrets.hidden)
    let location = steps.map { $0.count > 200 ? $0.prefix(199) + "…" : $0 }.joined(separator: " › ")
    var occurrence = Occurrence(path: path, state: sighting.state, location: location, trail: sighting.trail)
    (occurrence.detail, occurrence.box) = (sighting.detail, sighting.box)
    if plan.reveal, !sighting.value.isEmpty {
      occurrence.value = String(decoding: sighting.value, as: UTF8.self)
    }
    return occurrence
  }

  private func finish(_ group: Group) -> Finding {
    var finding = group.finding
    let (rule, advice) = (group.rule, group.advice)
    finding.occurrences = group.live + group.remnants
    finding.distinctValues = group.liveValues.count
    finding.why = rule.why
    finding.title = rule.title
    finding.fix = [rule.fix]
    if !rule.isFact {
      let subject = finding.canary.map { "Canary “\($0)”" } ?? rule.title
      finding.title = "\(subject) \(group.live.isEmpty ? "left behind in" : "in") \(advice.name)"
      // The place's fix is the concrete one. An identifier needs none.
      let placeFixes = (group.remnants.isEmpty ? [] : [advice.remnantFix]) + (advice.fix.map { [$0] } ?? [])
      if rule.severity > .info {
        finding.fix.insert(contentsOf: group.live.isEmpty ? placeFixes : placeFixes.reversed(), at: 0)
      }
    }
    let backup = finding.backup == .certain ? PlaceAdvice.backupReferences : []
    finding.references = PlaceAdvice.ordered(advice.references + rule.ownReferences + backup)
    return finding
  }
}

extension Container {
  /// A folder's name may be anything, unlike a bundle id.
  func reportedID(_ scrubber: Scrubber) -> String { isIdentified ? id : scrubber.scrub(id) }
}

extension Rule {
  /// Whether it is about a store rather than a value in one.
  var isFact: Bool { if case .reported = test { id != Rule.canary.id } else { false } }
}
