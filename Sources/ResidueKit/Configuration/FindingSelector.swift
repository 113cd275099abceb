/// The JSON keys, such as `rule` and `path`, with which an entry of `accepted` or `marks` selects findings.
/// Every key that is given must match.
///
/// `fingerprint` matches as a prefix of at least 8 digits, and the other keys are globs. Nil matches
/// anything.
struct FindingSelector: Sendable {
  static let keys: [String] = ["fingerprint", "rule", "canary", "app", "path", "location", "event"]

  let fingerprint: String?
  let rule: String?
  let canary: String?
  let app: String?
  let path: String?
  let location: String?
  let event: String?

  init(_ keys: [String: Setting], of entry: Setting, rules: [String]) throws(UsageError) {
    fingerprint = try keys["fingerprint"]?.text().lowercased()
    rule = try keys["rule"]?.text()
    canary = try keys["canary"]?.text()
    app = try keys["app"]?.text()
    path = try keys["path"]?.text()
    location = try keys["location"]?.text()
    event = try keys["event"]?.text()
    guard fingerprint != nil || rule != nil else {
      throw entry.mistake("give a \"fingerprint\" or a \"rule\" to say which findings this entry is for")
    }
    if let rule, !rules.contains(where: { Glob.matches(rule, $0) }) {
      throw (keys["rule"] ?? entry).mistake("no rule has this id; `residue rules` lists them")
    }
  }

  /// Returns the indices of the findings that might match, narrowed by fingerprint or path where possible.
  func candidates(in index: FindingIndex) -> [Int] {
    let literalPath = path.flatMap { Glob.isLiteral($0) ? $0 : nil }
    return fingerprint.map(index.positions(withFingerprint:)) ?? literalPath.map(index.positions(atPath:))
      ?? index.findings.indices.map(\.self)
  }

  /// Returns whether the selector matches a finding and every one of its occurrences. The rule and
  /// fingerprint may be the current ones or those of an earlier release.
  func selects(_ finding: Finding) -> Bool {
    matchesOwner(of: finding) && finding.occurrences.allSatisfy(matchesOccurrence)
      && (matchesName(rule: finding.ruleID, fingerprint: finding.fingerprint)
        || finding.formerNames?.contains { matchesName(rule: $0.rule, fingerprint: $0.fingerprint) } == true)
  }

  /// Returns whether the `canary` and `app` keys match the finding.
  func matchesOwner(of finding: Finding) -> Bool {
    Self.globMatches(canary, finding.canary) && Self.globMatches(app, finding.app)
  }

  /// Returns whether the `path`, `location` and `event` keys match the occurrence.
  func matchesOccurrence(_ occurrence: Occurrence) -> Bool {
    Self.globMatches(path, occurrence.path)
      && (Self.globMatches(location, occurrence.location) || Self.globMatches(location, occurrence.key))
      && (event == nil
        || [occurrence.event, occurrence.eventName, occurrence.eventNameWithoutType].contains {
          $0 != nil && Self.globMatches(event, $0)
        })
  }

  private static func globMatches(_ pattern: String?, _ text: String?) -> Bool {
    pattern.map { Glob.matches($0, text ?? "") } ?? true
  }

  /// Returns whether the `rule` and `fingerprint` keys match.
  func matchesName(rule id: RuleID, fingerprint other: String) -> Bool {
    fingerprint.map(other.hasPrefix) != false && rule.map { Glob.matches($0, id.text) } != false
  }
}
