import ResidueEssentials
import ResidueMigration

/// An entry of the configuration's `accepted` list.
struct AcceptedFinding: Sendable {
  let acceptance: Acceptance
  let origin: String
  let holdsAfterLogout: Bool
  private let selector: FindingSelector

  init(_ setting: Setting, rules: [String]) throws(UsageError) {
    let keys = try setting.object(
      allowing: FindingSelector.keys + ["afterLogout", "reason", "expires", "falseAlarm"])
    guard let reason = try keys["reason"]?.text() else { throw setting.mistake("\"reason\" is missing") }
    var acceptance = Acceptance(reason: reason, expires: try keys["expires"].map(Self.day))
    if try keys["falseAlarm"]?.flag() == true { acceptance.falseAlarm = true }
    self.acceptance = acceptance
    origin = setting.origin
    holdsAfterLogout = try keys["afterLogout"]?.flag() == true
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

  /// The findings that this entry matches, by their position, each with the acceptance that it gets.
  func matches(in index: FindingIndex) -> [(position: Int, acceptance: Acceptance)] {
    let positions = Set(selector.candidates(in: index) + index.positions(acceptedFor: acceptance.reason))
    return positions.compactMap { position in acceptance(of: index.findings[position]).map { (position, $0) }
    }
  }

  /// The acceptance that this entry gives the finding, if it matches.
  private func acceptance(of finding: Finding) -> Acceptance? {
    guard selector.fitsPlace(of: finding) else { return nil }
    if selector.names(rule: finding.ruleID, fingerprint: finding.fingerprint) { return acceptance }
    return Migration.acceptance(acceptance, of: finding, if: selector.names)
  }
}
