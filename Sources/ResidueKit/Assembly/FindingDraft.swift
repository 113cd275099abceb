import ResidueDetection
import ResidueModel

/// A finding under construction. It collects the matches that share a fingerprint, and then gets its
/// severity, title and advice in ``finish(sharingTextsWith:)``.
final class FindingDraft {
  /// The analytics event or log statement that a match is in, which tells apart the occurrences of one
  /// finding.
  typealias EventContext = (event: Printable<String>?, statement: [StatementWords.Word?]?)

  /// The most live occurrences, and the most deleted ones, that a finding lists. The rest are only counted.
  private static let maxOccurrences: Int = 50
  /// The first occurrence in each analytics event or log statement is listed even beyond ``maxOccurrences``.
  /// This is the most events and statements for which that is done.
  private static let maxEvents: Int = 1000

  /// The number of live occurrences, and of deleted ones, that get an excerpt.
  private static let maxExcerpts: Int = 2

  var finding: Finding
  /// The fingerprints and rule ids that earlier releases gave this finding.
  var formerNames: Set<FormerName> = []
  var unprintedLabels: Set<String> = []
  /// The fingerprints of the findings that this one builds on. See ``Finding/buildsOn``.
  var bases: Set<String> = []
  private(set) var liveValues: Set<Bytes> = []
  /// The first few distinct live values, in the order of the evidence.
  private(set) var firstValues: [Bytes] = []
  private let rule: Rule
  private let advice: StoreAdvice
  /// The number of distinct values in matched columns that were only counted, and so are not in
  /// ``liveValues``.
  private var otherValues: Int = 0
  /// The cap on the finding's severity: the highest `ceiling` among its matches.
  private var ceiling: Severity = .info
  /// Whether any match above `info` is certain. One certain match means that the finding is not a guess.
  private var isSure: Bool = false
  private var isGuess: Bool = false
  private var needsReview: Bool = false
  /// The live values that were matched only as guesses. A finding that is certain leaves them out of its
  /// count.
  private var guessedValues: Set<Bytes> = []
  private var otherGuessedValues: Int = 0
  private var live: [Occurrence] = []
  private var deleted: [Occurrence] = []
  private var listedEvents: Set<[String?]> = []

  init(_ finding: Finding, rule: Rule, advice: StoreAdvice) {
    self.finding = finding
    self.rule = rule
    self.advice = advice
  }

  /// Whether the report says when one of this finding's values is also in another finding. False for canary
  /// and Keychain findings, whose label or item already identifies the value.
  var sharesValues: Bool { finding.canary == nil && !rule.has(.isAboutKeychain) }

  /// Counts a match, and lists it if the limits allow or `listsAll` is set. `occurrence` is called only for a
  /// match that is listed.
  func add(
    _ match: Match, at context: EventContext?, listsAll: Bool, occurrence: (_ withExcerpt: Bool) -> Occurrence
  ) {
    let isLive = match.state == .live
    finding.occurrenceCount += match.count
    ceiling = max(ceiling, match.ceiling ?? .critical)
    isSure = isSure || !match.isGuess && match.ceiling != .info
    isGuess = isGuess || match.isGuess
    needsReview = needsReview || match.needsReview
    if isLive {
      let value = rule.has(.hasSpellings) ? ValueSpelling.commonPart(of: match.value) : match.value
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
    let words = context?.statement.map(StatementWords.init)
    let isNewEvent =
      context != nil && listedEvents.count < Self.maxEvents
      && listedEvents.insert([words?.printed, context?.event.map { LocationTemplate.of($0.wrappedValue) }])
        .inserted
    guard listsAll || isNewEvent || (isLive ? live.count : deleted.count) < Self.maxOccurrences else {
      return
    }
    var listed = occurrence(isNewEvent || (isLive ? live.count : deleted.count) < Self.maxExcerpts)
    listed.$event = Printable(context?.event)
    listed.statement = words?.name
    listed.statementWords = words?.printed
    listed.wordHashes = context?.statement.map { Set($0.compactMap { $0?.hash }) }
    if isLive { live.append(listed) } else { deleted.append(listed) }
  }

  /// Records the most severe other rule that matches a canary's value. If a canary is also a password, for
  /// example, an `accepted` entry for all canaries must not hide it.
  func add(otherRules rules: [Rule]) {
    for rule in rules where rule.severity > finding.otherRule?.severity ?? .info {
      finding.otherRule = OtherRule(rule: rule.id, severity: rule.severity)
    }
  }

  /// Completes the finding. `other` is an earlier draft of the same rule, whose equal strings are reused to
  /// save memory.
  func finish(sharingTextsWith other: FindingDraft?) {
    finding.occurrences = deleted.isEmpty ? live : live + deleted
    finding.distinctValues = liveValues.count + otherValues
    finding.unprintedLabels = unprintedLabels.isEmpty ? nil : unprintedLabels.count
    if !rule.isRatedByTeam { finding.severity = min(rule.severity, ceiling) }
    resolveGuesses()
    finding.formerNames = formerNames.sorted { $0.fingerprint < $1.fingerprint }
    finding.buildsOn = bases.isEmpty ? nil : bases.sorted()
    finding.title = rule.title
    finding.why = rule.why
    finding.fix = [rule.fix]
    if !rule.isFact { describeStore() }
    if rule.has(.namesItsFile), let first = finding.occurrences.first, let detail = first.detail {
      finding.title = "\(first.path.split(separator: "/").last ?? "") \(detail)"
    }
    describeSDK()
    let backup = finding.backup == .certain ? References.backup : []
    finding.references = References.ordered(advice.references + rule.ownReferences + backup)
    guard let other else { return }
    // Assigning an equal string makes the two findings share its storage.
    if finding.title == other.finding.title { finding.title = other.finding.title }
    if finding.fix == other.finding.fix { finding.fix = other.finding.fix }
    if finding.references == other.finding.references { finding.references = other.finding.references }
  }

  /// Marks the finding as a guess if no match is certain. Otherwise counts only its certain values, so that 2
  /// certain values and 5 guessed ones count as 2.
  private func resolveGuesses() {
    guard isGuess else { return }
    if !isSure {
      finding.guess = true
      finding.review = needsReview && finding.severity > .info ? true : nil
    } else if guessedValues.count < liveValues.count {
      finding.distinctValues -= guessedValues.count + otherGuessedValues
    }
  }

  /// The start of the title, which names what was found. A guess reads "Perhaps a message", unless the rule's
  /// title already expresses doubt with the word "may".
  private var subject: String {
    if let canary = finding.canary { return "Canary “\(canary)”" }
    guard finding.guess == true, !rule.title.contains(" may "), let kind = rule.kind else {
      return rule.title
    }
    return "Perhaps \(kind.one)"
  }

  /// Adds the kind of store to the title, and the store's advice to the fix.
  private func describeStore() {
    finding.subject = subject
    finding.title = "\(subject) \(live.isEmpty ? "left behind in" : "in") \(advice.place)"
    // The store's advice is the most concrete, so it goes first. An `info` finding, such as an identifier,
    // needs none.
    guard finding.severity > .info else { return }
    let storeFixes = (deleted.isEmpty ? [] : [advice.remnantFix]) + (advice.fix.map { [$0] } ?? [])
    finding.fix.insert(contentsOf: live.isEmpty ? storeFixes : storeFixes.reversed(), at: 0)
    if finding.occurrences.contains(where: { $0.trail.contains(StoreAdvice.fullText.format) }) {
      finding.fix.insert(StoreAdvice.fullText.fix, at: 0)
    }
  }

  /// Names the third-party SDK that wrote the data, if there is one, and adds the SDK's advice.
  private func describeSDK() {
    guard advice.place != StoreAdvice.bundle.place, !finding.isStored(in: .keychain),
      let first = finding.occurrences.first,
      let sdk = SDK.owning(first.path)?.sdk ?? SDK.writing(at: first.structuredLocation)
    else { return }
    finding.sdk = sdk.name
    // Drop the store's advice, since the developer cannot change how an SDK keeps its own files.
    if SDK.owning(first.path) != nil, !rule.isFact { finding.fix = [rule.fix] }
    // An `info` finding, such as an SDK's own id, is not a leak and needs no remedy.
    finding.fix.insert("\(sdk.name) wrote this.\(finding.severity > .info ? " " + sdk.remedy : "")", at: 0)
  }
}
