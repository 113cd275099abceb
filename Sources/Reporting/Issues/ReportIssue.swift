import ResidueDetection
import ResidueModel

/// All the findings in one store of one app, which a single change to the app can usually fix.
///
/// For example, a password and a token in `chat.sqlite` are two findings but one issue, titled "The database
/// chat.sqlite keeps a password and a token". Issues are derived from findings each time they are needed.
struct ReportIssue {
  private static let mostKindsInTitle: Int = 4
  private static let mostProofs: Int = 3
  /// The system stores whose content always comes from an app, even if no record says which app.
  private static let storesOfApps: [StoreKind] = [.keychain, .keyboard, .pasteboard, .log, .snapshot]

  /// The findings: `medium` and above, then `low`, then `info`, with accepted ones last. Each band shows one
  /// finding of each title before it repeats any, as in password, token, password. Never empty.
  let findings: [Finding]
  /// The findings that the impact, fix and exposure describe: the unaccepted ones above `info`. Accepted or
  /// `info` findings are used only if there are no others, and consecutive findings with the same advice
  /// appear once.
  let rated: [Finding]
  /// A title in plain words, such as "The database chat.sqlite keeps a password, a token and 40 messages".
  let title: String
  /// The store's file, or the common folder of its files followed by "…".
  let path: String

  /// Whether the issue is in one of iOS's own stores and no app is responsible for its data.
  let belongsToIOS: Bool
  /// Whether the issue was found after a logout.
  let isOfLogout: Bool

  var app: String? { findings[0].app }
  var severity: Severity { findings[0].severity }
  /// One finding for each kind of data: the first four kinds, and any others that are at least `medium`.
  var kinds: [Finding] {
    rated.firstOfEach(by: \.why).enumerated().filter {
      $0.offset < Self.mostKindsInTitle || $0.element.severity >= .medium
    }.map(\.element)
  }
  /// The tester's notes on the findings, without duplicates. If there are several, each starts with its
  /// finding's key or title.
  var notes: [String] {
    let noted = findings.filter { $0.note?.isEmpty == false }.firstOfEach(by: \.note)
    return noted.map { (noted.count > 1 ? "\($0.occurrences[0].key ?? $0.heading): " : "") + ($0.note ?? "") }
  }
  var references: [String] {
    References.ordered((findings.prefix(1) + kinds).flatMap(\.references).uniqued())
  }
  /// The findings whose excerpts are shown as proof: the first of each kind that has an excerpt, up to three.
  var proofs: [Finding] {
    Array(notable.filter { !$0.excerpt.isEmpty }.firstOfEach(by: \.why).prefix(Self.mostProofs))
  }
  /// The findings that a summary lists. Those at `info`, such as identifiers, are left out if the issue has
  /// worse ones, except for Keychain items.
  var notable: [Finding] {
    findings.filter { $0.severity >= min(severity, .low) || $0.ruleID == .keychainItem }
  }
  var isAccepted: Bool { findings[0].accepted != nil }
  /// Whether all the notable findings need review, so that the list of reviews already covers the issue.
  var isOnlyForReview: Bool { notable.allSatisfy(\.needsReview) }

  /// Groups findings into issues. The apps' issues come before those of iOS, then the worst first, then in
  /// the report's order of apps.
  static func all(of findings: [Finding], in report: Report) -> [ReportIssue] {
    let keys = StoreKey.all(of: findings)
    return findings.indices.groups { keys[$0] }.map { ReportIssue($0, among: findings, in: report) }.ordered(
      in: report)
  }

  /// Makes an issue of the findings at `positions` in `all`. A `Finding` is a large struct, so the indices
  /// are sorted and each finding is copied only once.
  fileprivate init(_ positions: [Int], among all: [Finding], in report: Report) {
    let open = Self.leadingWithEachKind(positions.filter { all[$0].accepted == nil }, among: all)
    let accepted = Self.leadingWithEachKind(positions.filter { all[$0].accepted != nil }, among: all)
    let members = (open + accepted).map { all[$0] }
    findings = members
    let counted = open.isEmpty || accepted.isEmpty ? members : Array(members.prefix(open.count))
    rated = counted.indices.filter {
      counted[$0].severity >= min(counted[0].severity, .low)
        && ($0 == 0 || !counted[$0].hasSameAdvice(as: counted[$0 - 1]))
    }.map { counted[$0] }
    let paths = counted.flatMap { $0.occurrences.map(\.path) }.uniqued()
    path = Self.commonPath(of: paths)
    let isOfDevice = report.sources.contains(where: \.isOfDevice)
    let first = all[positions[0]]
    let isApples =
      first.app.map(App.belongsToApple)
      ?? (isOfDevice && !Self.storesOfApps.contains(where: first.isStored(in:)))
    belongsToIOS = isApples && !members.contains { $0.canary != nil || $0.ruleID == .copiedSecret }
    isOfLogout = report.isOfLogout
    let plain = Self.title(of: counted, in: StoreName(of: counted[0], paths: paths, in: report))
    title = isOfLogout && !plain.contains("after logout") ? plain + " after logout" : plain
  }

  private static func leadingWithEachKind(_ positions: [Int], among all: [Finding]) -> [Int] {
    let sorted = positions.sorted(byKey: { FindingRank(all[$0], values: all[$0].distinctValues) })
    return sorted.groups { min(all[$0].severity, .medium) }.flatMap { band in
      band.leadingWithOneOfEach { all[$0].heading }
    }
  }

  static func commonPath(of paths: [String]) -> String {
    guard paths.count > 1 else { return paths.first ?? "" }
    let common = paths.reduce(paths[0].split(separator: "/")) { common, path in
      zip(common, path.split(separator: "/").dropLast()).prefix { $0 == $1 }.map(\.0)
    }
    return common.map { $0 + "/" }.joined() + "…"
  }

  private static func title(of findings: [Finding], in store: StoreName) -> String {
    let worst = findings[0]
    let named = findings.prefix { $0.severity >= min(worst.severity, .low) }
    var phrases = named.filter { $0.guess != true }.byKind.map { kind, ofKind in
      // Findings below `medium` are not counted with more severe findings of the same kind.
      kind.phrase(ofKind.filter { $0.severity >= min(ofKind[0].severity, .medium) }.valueCount)
    }
    phrases += named.filter { $0.guess == true }.byKind.compactMap(\.findings.guessPhrase)
    if worst.ruleID == .keychainItem {
      return "The Keychain keeps \(counted(named.map(\.occurrenceCount).saturatingSum, "item"))"
    }
    if worst.ruleID == .keptData, phrases.isEmpty {
      return "\(store.text) \(store.isPlural ? "keep" : "keeps") data that may be the user's"
        .withInitialCapital
    }
    guard !worst.traits.contains(.namesItsFile) else { return worst.heading }
    guard !phrases.isEmpty else { return worst.heading + (store.file.map { ": \($0)" } ?? "") }
    if phrases.count > mostKindsInTitle { phrases = phrases.prefix(mostKindsInTitle - 1) + ["more"] }
    let what = (named.contains(where: \.isLive) ? "" : "deleted data containing ") + phrases.asList
    let sentence = "\(store.text) \(store.isPlural ? "keep" : "keeps") \(what)"
    return DataKind.of(worst) == nil ? "\(worst.heading): \(sentence)" : sentence.withInitialCapital
  }
}

extension [ReportIssue] {
  /// Returns the issues with only the findings that pass `isKept`. An issue that loses no finding is reused,
  /// and one that loses all is dropped.
  func narrowed(to isKept: (Finding) -> Bool, in report: Report) -> [ReportIssue] {
    compactMap { issue in
      let kept = issue.findings.indices.filter { isKept(issue.findings[$0]) }
      guard kept.count < issue.findings.count else { return issue }
      return kept.isEmpty ? nil : ReportIssue(kept, among: issue.findings, in: report)
    }.ordered(in: report)
  }

  fileprivate func ordered(in report: Report) -> [ReportIssue] {
    let ranks = Dictionary(
      report.apps.enumerated().map { (Optional($1.id), $0) }, uniquingKeysWith: Swift.min)
    func order(_ issue: ReportIssue) -> (Int, String, String) {
      (ranks[issue.app] ?? .max, issue.path, issue.findings[0].fingerprint)
    }
    return sorted {
      guard $0.belongsToIOS == $1.belongsToIOS else { return $1.belongsToIOS }
      return $0.severity == $1.severity ? order($0) < order($1) : $0.severity > $1.severity
    }
  }
}

extension Finding {
  /// Returns whether both findings would contribute the same text to an issue's impact, fix and exposure.
  fileprivate func hasSameAdvice(as other: borrowing Finding) -> Bool {
    rule == other.rule && canary == other.canary && severity == other.severity && guess == other.guess
      && sdk == other.sdk && backup == other.backup && protectionClass == other.protectionClass
      && isLive == other.isLive && why == other.why && fix == other.fix
  }
}

extension ReportIssue: Encodable {
  private enum Key: CodingKey {
    case app, owner, title, severity, path, accepted, review, findings
    case impact, fix, exposure, reproduction, command, notes
  }

  func encode(to encoder: any Encoder) throws {
    var container = encoder.container(keyedBy: Key.self)
    try container.encode(app, forKey: .app)
    if belongsToIOS { try container.encode("ios", forKey: .owner) }
    try container.encode(title, forKey: .title)
    try container.encode(severity, forKey: .severity)
    try container.encode(impact, forKey: .impact)
    try container.encode(fix, forKey: .fix)
    try container.encode(exposure, forKey: .exposure)
    try container.encode(reproduction, forKey: .reproduction)
    try container.encode(command, forKey: .command)
    if !notes.isEmpty { try container.encode(notes, forKey: .notes) }
    try container.encode(path, forKey: .path)
    if isAccepted { try container.encode(true, forKey: .accepted) }
    if findings.contains(where: \.needsReview) { try container.encode(true, forKey: .review) }
    try container.encode(findings.map(\.fingerprint), forKey: .findings)
  }
}

extension Report {
  /// The issues made of the findings that are not accepted.
  var openIssues: [ReportIssue] {
    let areAllOpen = findings.allSatisfy { $0.accepted == nil }
    return ReportIssue.all(of: areAllOpen ? findings : findings.filter { $0.accepted == nil }, in: self)
  }
}
