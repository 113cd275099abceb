import ResidueDetection
import ResidueEvidence
import ResidueModel

/// Makes places printable. Nothing from the evidence reaches a finding but through here.
struct Redaction {
  private static let longestEventName: Int = 200

  let scrubber: Scrubber
  private let plan: WorkPlan
  private let mask: ExcerptMask

  /// Takes the matches before the passes: a value that one drops, such as another app's, stays hidden too.
  init(of files: [FileMatches], plan: WorkPlan) {
    let rules = plan.detector.rules
    let matches = files.lazy.flatMap(\.matches).filter {
      !rules[$0.rule].has(.saysNothingAlone) && (!rules[$0.rule].has(.isProse) || $0.value.holds(" "))
    }
    self.plan = plan
    scrubber = Scrubber(
      values: matches.flatMap { [$0.value] + ($0.storedForm.map { [$0] } ?? []) + ($0.otherNames ?? []) },
      sensitive: matches.filter { rules[$0.rule].severity > .info }.map(\.value), detector: plan.detector,
      appIDs: plan.evidence.containers.filter(\.isIdentified).map(\.id))
    mask = ExcerptMask(scrubber: scrubber)
  }

  func occurrence(of match: Match, in file: FileMatches, withExcerpt: Bool) -> Occurrence {
    let place = Place(scrubber.printable(match.label + match.keyPath))
    var occurrence = Occurrence(
      path: scrubber.scrub(file.path), state: match.state, place: place, trail: match.trail)
    let isOfKeychain = plan.detector.rules[match.rule].has(.isAboutKeychain)
    // Such a detail has the item's service.
    occurrence.detail = isOfKeychain ? match.detail.map(scrubber.scrub(step:)) : match.detail
    occurrence.event = match.event.map { names in
      Place(
        names.map {
          .key(String(LikelySecrets.hidden(in: scrubber.scrub(step: $0)).prefix(Self.longestEventName)))
        }
      ).printed
    }
    (occurrence.statement, occurrence.expires, occurrence.flags) = (
      match.statement, match.expires, match.flags
    )
    occurrence.statementWords = match.statementWords
    if withExcerpt, match.severity(by: plan.detector) >= .medium {
      occurrence.excerpt = match.outline.map { mask.lines(of: $0, around: match) }
    }
    // Other pictures are turned and scaled before they are read.
    if file.carver == StoreKind.snapshot.id { occurrence.box = match.box }
    if plan.reveal, !match.value.isEmpty {
      occurrence.value = isOfKeychain ? match.value.textOrHex : match.value.string
    }
    return occurrence
  }
}

extension Container {
  /// A folder's name may be anything, unlike a bundle id.
  func reportedID(_ scrubber: Scrubber) -> String {
    isIdentified ? scrubber.scrub(appID: id) : scrubber.scrub(id)
  }
}
