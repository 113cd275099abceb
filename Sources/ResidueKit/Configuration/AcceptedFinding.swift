import ResidueEssentials
import ResidueMigration

/// An entry of the configuration's `accepted` list, which keeps matching findings from failing the run.
///
/// For example: `{"rule": "token.session-cookie", "path": "Library/Cookies/*", "reason": "Help chat only"}`.
struct AcceptedFinding: Sendable {
  private static let passwordLabels: Tag = "~passw passcode passphrase pin"

  let acceptance: Acceptance
  /// The entry's position for messages, such as "residue.json, line 12".
  let origin: String
  /// Whether the entry also applies to a logout's report.
  let appliesAfterLogout: Bool
  private let selector: FindingSelector

  init(_ setting: Setting, rules: [String]) throws(UsageError) {
    let keys = try setting.object(
      allowing: FindingSelector.keys + ["afterLogout", "reason", "expires", "falseAlarm"])
    guard let written = keys["reason"] else { throw setting.mistake("\"reason\" is missing") }
    let reason = try written.text(ifEmpty: "it is empty; write why the team accepts this finding")
    var acceptance = Acceptance(reason: reason, expires: try keys["expires"].map(Self.day))
    if try keys["falseAlarm"]?.flag() == true { acceptance.falseAlarm = true }
    self.acceptance = acceptance
    origin = setting.origin
    appliesAfterLogout = try keys["afterLogout"]?.flag() == true
    selector = try FindingSelector(keys, of: setting, rules: rules)
  }

  private static func day(_ setting: Setting) throws(UsageError) -> String {
    let day = try setting.text()
    guard (try? Date(day + "T00:00:00Z", strategy: .iso8601))?.formatted(.iso8601).prefix(10) == day[...]
    else {
      throw setting.mistake("expected a date as YYYY-MM-DD")
    }
    return day
  }

  /// Returns the index of each finding in which this entry matches an occurrence, with the acceptance to
  /// apply.
  func matches(in index: FindingIndex) -> [(position: Int, acceptance: Acceptance)] {
    let positions = Set(selector.candidates(in: index) + index.positions(acceptedFor: acceptance.reason))
    return positions.compactMap { position in acceptance(of: index.findings[position]).map { (position, $0) }
    }
  }

  func covers(_ occurrence: Occurrence) -> Bool { selector.matchesOccurrence(occurrence) }

  /// Returns whether the entry covers canaries in general, while this canary's value would also fail the run
  /// under another rule. For example, an entry for every canary in `Cache.db` must not let a cached password
  /// pass.
  ///
  /// A canary whose label calls it a password or a PIN counts as a password wherever it is stored.
  func isTooBroad(for finding: Finding, failingAt threshold: Severity) -> Bool {
    guard selector.fingerprint == nil, selector.canary?.allSatisfy({ $0 == "*" }) != false,
      let label = finding.canary
    else { return false }
    let password =
      Lexicon.split(label).has(Self.passwordLabels) ? OtherRule(rule: "password.plain", severity: .high) : nil
    // Take the more severe rule: a password that also looks like an e-mail address is still a password.
    guard let other = [finding.otherRule, password].compactMap(\.self).max(by: { $0.severity < $1.severity })
    else { return false }
    return other.severity >= threshold && !selector.matchesName(rule: RuleID(other.rule), fingerprint: "")
  }

  private func acceptance(of finding: Finding) -> Acceptance? {
    guard selector.matchesOwner(of: finding), finding.occurrences.contains(where: covers) else { return nil }
    if selector.matchesName(rule: finding.ruleID, fingerprint: finding.fingerprint) { return acceptance }
    return Migration.acceptance(acceptance, of: finding, if: selector.matchesName)
  }
}
