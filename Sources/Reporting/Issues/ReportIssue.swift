import ResidueDetection
import ResidueModel

/// What one change to an app fixes: all the findings in one of its stores.
struct ReportIssue {
  private static let mostKindsInTitle: Int = 4
  private static let mostProofs: Int = 3
  /// What lies in these is an app's doing, even where no record says which.
  private static let storesOfApps: [StoreKind] = [.keychain, .keyboard, .pasteboard, .log, .snapshot]

  /// Worst first, with one of each kind before the second of any. Accepted ones come last.
  let findings: [Finding]
  /// The findings that the issue's texts speak of: the open ones above `info`, or else the nearest to that. Of a run of
  /// findings that those texts would not tell apart, it has only the first.
  let rated: [Finding]
  /// In plain words: "The database chat.sqlite keeps a password, a token and 40 messages".
  let title: String
  /// The store's file, or the folder that its files have in common.
  let path: String

  /// Whether it lies in one of iOS's own stores, and no app's record owns it.
  let isTheSystems: Bool
  /// Whether it was found after a logout.
  let isOfLogout: Bool

  var app: String? { findings[0].app }
  var severity: Severity { findings[0].severity }
  /// One finding of each kind that is serious or that its title names.
  var kinds: [Finding] {
    rated.groups(by: \.why).enumerated().filter {
      $0.offset < Self.mostKindsInTitle || $0.element[0].severity >= .medium
    }.map { $0.element[0] }
  }
  /// What the tester wrote about its findings, each text once. If there are several, each starts with its finding's key.
  var notes: [String] {
    let noted = findings.filter { $0.note?.isEmpty == false }.groups(by: \.note).map { $0[0] }
    return noted.map { (noted.count > 1 ? "\($0.occurrences[0].key ?? $0.heading): " : "") + ($0.note ?? "") }
  }
  var references: [String] {
    References.ordered((findings.prefix(1) + kinds).flatMap(\.references).uniqued())
  }
  /// The first of each kind that has an excerpt.
  var proofs: [Finding] {
    Array(notable.filter { !$0.excerpt.isEmpty }.groups(by: \.why).prefix(Self.mostProofs).map { $0[0] })
  }
  /// Those that a summary should list: identifiers and lookalikes only where there is nothing else.
  var notable: [Finding] {
    findings.filter { $0.severity >= min(severity, .low) || $0.ruleID == .keychainItem }
  }
  var isAccepted: Bool { findings[0].accepted != nil }
  /// Whether ``Reviews`` lists all that it has to say.
  var isOnlyForReview: Bool { notable.allSatisfy(\.needsReview) }

  /// The apps' before the system's, then worst first, and within one severity in the report's order of apps.
  static func all(of findings: [Finding], in report: Report) -> [ReportIssue] {
    let keys = StoreKey.all(of: findings)
    return findings.indices.groups { keys[$0] }.map { ReportIssue($0, among: findings, in: report) }.ordered(
      in: report)
  }

  /// A finding is large, so the members are sorted by their `positions` and copied only once.
  fileprivate init(_ positions: [Int], among all: [Finding], in report: Report) {
    let open = Self.leadingWithEachKind(positions.filter { all[$0].accepted == nil }, among: all)
    let accepted = Self.leadingWithEachKind(positions.filter { all[$0].accepted != nil }, among: all)
    let members = (open + accepted).map { all[$0] }
    findings = members
    let counted = open.isEmpty || accepted.isEmpty ? members : Array(members.prefix(open.count))
    rated = counted.indices.filter {
      counted[$0].severity >= min(counted[0].severity, .low)
        && ($0 == 0 || !counted[$0].isAdvised(as: counted[$0 - 1]))
    }.map { counted[$0] }
    let paths = counted.flatMap { $0.occurrences.map(\.path) }.uniqued()
    path = Self.commonPath(of: paths)
    let isOfDevice = report.sources.contains(where: \.isOfDevice)
    let first = all[positions[0]]
    let isApples =
      first.app.map(App.isApples) ?? (isOfDevice && !Self.storesOfApps.contains(where: first.lies(in:)))
    isTheSystems = isApples && !members.contains { $0.canary != nil || $0.ruleID == .copiedSecret }
    isOfLogout = report.isOfLogout
    let plain = Self.title(of: counted, in: StoreName(of: counted[0], paths: paths, in: report))
    title = isOfLogout && !plain.contains("after logout") ? plain + " after logout" : plain
  }

  private static func leadingWithEachKind(_ positions: [Int], among all: [Finding]) -> [Int] {
    let sorted = positions.sorted(byKey: { FindingRank(all[$0], values: all[$0].distinctValues) })
    return sorted.groups { min(all[$0].severity, .medium) }.flatMap { band in
      let kinds = band.groups { all[$0].heading }
      return kinds.map { $0[0] } + kinds.flatMap { $0.dropFirst() }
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
    var phrases = named.filter { $0.guess != true }.byKind.map { kind, alike in
      // Lowered ones do not add to the worse ones.
      kind.phrase(alike.filter { $0.severity >= min(alike[0].severity, .medium) }.valueCount)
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
    let what = (named.contains(where: \.isLive) ? "" : "remnants of ") + phrases.asList
    let sentence = "\(store.text) \(store.isPlural ? "keep" : "keeps") \(what)"
    return DataKind.of(worst) == nil ? "\(worst.heading): \(sentence)" : sentence.withInitialCapital
  }
}

extension [ReportIssue] {
  /// The issues that some of their findings make. One that keeps all its findings is not put together again.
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
      guard $0.isTheSystems == $1.isTheSystems else { return $1.isTheSystems }
      return $0.severity == $1.severity ? order($0) < order($1) : $0.severity > $1.severity
    }
  }
}

extension Finding {
  /// Whether an issue's impact, fix and exposure take the same from both.
  fileprivate func isAdvised(as other: borrowing Finding) -> Bool {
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
    if isTheSystems { try container.encode("ios", forKey: .owner) }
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
  /// The issues that the findings make which nobody has accepted.
  var openIssues: [ReportIssue] {
    let areAllOpen = findings.allSatisfy { $0.accepted == nil }
    return ReportIssue.all(of: areAllOpen ? findings : findings.filter { $0.accepted == nil }, in: self)
  }
}
