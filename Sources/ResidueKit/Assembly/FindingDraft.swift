import ResidueDetection
import ResidueModel

/// One finding while its matches are gathered, and its wording once they are.
final class FindingDraft {
  typealias FinerPlace = (event: Printable<String>?, statement: [StatementWords.Word?]?)

  /// More are counted and not listed.
  private static let listedOccurrences: Int = 50
  /// But the first of each event and log statement is listed, up to so many.
  private static let listedFinerPlaces: Int = 1000

  private static let excerpts: Int = 2

  var finding: Finding
  var formerNames: Set<FormerName> = []
  var unprintedLabels: Set<String> = []
  /// See ``Finding/buildsOn``.
  var bases: Set<String> = []
  private(set) var liveValues: Set<Bytes> = []
  /// The first of those, in the order of the evidence.
  private(set) var firstValues: [Bytes] = []
  private let rule: Rule
  private let advice: StoreAdvice
  /// The different values of a column beyond its samples.
  private var otherValues: Int = 0
  /// The highest that any of its matches allows.
  private var ceiling: Severity = .info
  /// Whether a match above `info` is no guess. One such match makes the finding sure.
  private var isSure: Bool = false
  private var isGuess: Bool = false
  private var needsReview: Bool = false
  /// The live values that only guesses have. A sure finding does not count them.
  private var guessedValues: Set<Bytes> = []
  private var otherGuessedValues: Int = 0
  private var (live, remnants): ([Occurrence], [Occurrence]) = ([], [])
  private var finerPlaces: Set<[String?]> = []

  init(_ finding: Finding, rule: Rule, advice: StoreAdvice) {
    (self.finding, self.rule, self.advice) = (finding, rule, advice)
  }

  /// A canary's label, and what a Keychain rule says, already tell that the value lies in several places.
  var sharesValues: Bool { finding.canary == nil && !rule.has(.isAboutKeychain) }

  /// `occurrence` is asked for only if it will be listed.
  func add(
    _ match: Match, at finer: FinerPlace?, listsAll: Bool, occurrence: (_ withExcerpt: Bool) -> Occurrence
  ) {
    let isLive = match.state == .live
    finding.occurrenceCount += match.count
    ceiling = max(ceiling, match.ceiling ?? .critical)
    isSure = isSure || !match.isGuess && match.ceiling != .info
    isGuess = isGuess || match.isGuess
    needsReview = needsReview || match.needsReview
    if isLive {
      let value = rule.has(.hasSpellings) ? Spelling.common(to: match.value) : match.value
      let isFirst = liveValues.insert(value).inserted
      if isFirst, firstValues.count < Finding.mostSharedValues { firstValues.append(value) }
      otherValues += match.column?.otherValues ?? 0
      if match.isGuess {
        if isFirst { guessedValues.insert(value) }
        otherGuessedValues += match.column?.otherValues ?? 0
      } else if !guessedValues.isEmpty {
        guessedValues.remove(value)
      }
    }
    let words = finer?.statement.map(StatementWords.init)
    let isFinerPlace =
      finer != nil && finerPlaces.count < Self.listedFinerPlaces
      && finerPlaces.insert([words?.printed, finer?.event.map { PlaceTemplate.of($0.wrappedValue) }]).inserted
    guard listsAll || isFinerPlace || (isLive ? live.count : remnants.count) < Self.listedOccurrences else {
      return
    }
    var listed = occurrence(isFinerPlace || (isLive ? live.count : remnants.count) < Self.excerpts)
    listed.$event = Printable(finer?.event)
    listed.statement = words?.name
    listed.statementWords = words?.printed
    listed.wordHashes = finer?.statement.map { Set($0.compactMap { $0?.hash }) }
    if isLive { live.append(listed) } else { remnants.append(listed) }
  }

  /// Remembers the worst of the other rules that fit a canary's match, so that accepting canaries cannot excuse it.
  func add(otherRules rules: [Rule]) {
    for rule in rules where rule.severity > finding.otherRule?.severity ?? .info {
      finding.otherRule = OtherRule(rule: rule.id, severity: rule.severity)
    }
  }

  /// Findings of one rule mostly have the same advice, and then keep one copy of it with `other`.
  func finish(sharingTextsWith other: FindingDraft?) {
    finding.occurrences = remnants.isEmpty ? live : live + remnants
    finding.distinctValues = liveValues.count + otherValues
    finding.unprintedLabels = unprintedLabels.isEmpty ? nil : unprintedLabels.count
    if !rule.isRatedByTeam { finding.severity = min(rule.severity, ceiling) }
    settleGuesses()
    finding.formerNames = formerNames.sorted { $0.fingerprint < $1.fingerprint }
    finding.buildsOn = bases.isEmpty ? nil : bases.sorted()
    (finding.title, finding.why, finding.fix) = (rule.title, rule.why, [rule.fix])
    if !rule.isFact { nameItsPlace() }
    if rule.has(.namesItsFile), let first = finding.occurrences.first, let detail = first.detail {
      finding.title = "\(first.path.split(separator: "/").last ?? "") \(detail)"
    }
    nameItsSDK()
    let backup = finding.backup == .certain ? References.backup : []
    finding.references = References.ordered(advice.references + rule.ownReferences + backup)
    guard let other else { return }
    // Equal texts are made to share their storage, which saves memory when findings are many.
    if finding.title == other.finding.title { finding.title = other.finding.title }
    if finding.fix == other.finding.fix { finding.fix = other.finding.fix }
    if finding.references == other.finding.references { finding.references = other.finding.references }
  }

  private func settleGuesses() {
    guard isGuess else { return }
    if !isSure {
      finding.guess = true
      finding.review = needsReview && finding.severity > .info ? true : nil
    } else if guessedValues.count < liveValues.count {
      finding.distinctValues -= guessedValues.count + otherGuessedValues
    }
  }

  /// "Perhaps a message" for a guess, unless the rule's own title has the doubt in it.
  private var subject: String {
    if let canary = finding.canary { return "Canary “\(canary)”" }
    guard finding.guess == true, !rule.title.contains(" may "), let kind = rule.kind else {
      return rule.title
    }
    return "Perhaps \(kind.one)"
  }

  private func nameItsPlace() {
    finding.subject = subject
    finding.title = "\(subject) \(live.isEmpty ? "left behind in" : "in") \(advice.place)"
    // The place's fix is the concrete one. An identifier needs none.
    guard finding.severity > .info else { return }
    let placeFixes = (remnants.isEmpty ? [] : [advice.remnantFix]) + (advice.fix.map { [$0] } ?? [])
    finding.fix.insert(contentsOf: live.isEmpty ? placeFixes : placeFixes.reversed(), at: 0)
    if finding.occurrences.contains(where: { $0.trail.contains(StoreAdvice.fullText.format) }) {
      finding.fix.insert(StoreAdvice.fullText.fix, at: 0)
    }
  }

  private func nameItsSDK() {
    guard advice.place != StoreAdvice.bundle.place, !finding.lies(in: .keychain),
      let first = finding.occurrences.first,
      let sdk = SDK.owning(first.path)?.sdk ?? SDK.writing(at: first.place)
    else { return }
    finding.sdk = sdk.name
    // The developer cannot change how an SDK keeps its own files.
    if SDK.owning(first.path) != nil, !rule.isFact { finding.fix = [rule.fix] }
    // The remedy is for a leak, and an SDK's own ids are none.
    finding.fix.insert("\(sdk.name) wrote this.\(finding.severity > .info ? " " + sdk.remedy : "")", at: 0)
  }
}
