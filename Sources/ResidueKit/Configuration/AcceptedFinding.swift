import ResidueEssentials
import ResidueMigration

/// An entry of the configuration's `accepted` list. Every criterion that it gives must hold.
struct AcceptedFinding: Sendable {
  let acceptance: Acceptance
  let origin: String
  let holdsAfterLogout: Bool
  private let fingerprint: String?
  private let rule: String?
  private let canary: String?
  private let app: String?
  private let path: String?
  private let location: String?

  init(_ setting: Setting, rules: [String]) throws(UsageError) {
    let keys = try setting.object(allowing: [
      "fingerprint", "rule", "canary", "app", "path", "location", "afterLogout", "reason", "expires",
      "falseAlarm",
    ])
    guard let reason = try keys["reason"]?.text() else { throw setting.mistake("\"reason\" is missing") }
    var acceptance = Acceptance(reason: reason, expires: try keys["expires"].map(Self.day))
    if try keys["falseAlarm"]?.flag() == true { acceptance.falseAlarm = true }
    self.acceptance = acceptance
    origin = setting.origin
    (fingerprint, rule) = (try keys["fingerprint"]?.text().lowercased(), try keys["rule"]?.text())
    canary = try keys["canary"]?.text()
    app = try keys["app"]?.text()
    path = try keys["path"]?.text()
    location = try keys["location"]?.text()
    holdsAfterLogout = try keys["afterLogout"]?.flag() == true
    guard fingerprint != nil || rule != nil else {
      throw setting.mistake("give a \"fingerprint\" or a \"rule\"")
    }
    if let rule, !rules.contains(where: { Glob.matches(rule, $0) }) {
      throw (keys["rule"] ?? setting).mistake("no rule has this id; `residue rules` lists them")
    }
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
    let literalPath = path.flatMap { Glob.isLiteral($0) ? $0 : nil }
    let candidates =
      fingerprint.map(index.positions(withFingerprint:)) ?? literalPath.map(index.positions(atPath:))
      ?? index.findings.indices.map(\.self)
    let positions = Set(candidates + index.positions(acceptedFor: acceptance.reason))
    return positions.compactMap { position in acceptance(of: index.findings[position]).map { (position, $0) }
    }
  }

  /// The acceptance that this entry gives the finding, if it matches.
  private func acceptance(of finding: Finding) -> Acceptance? {
    func fits(_ pattern: String?, _ text: String?) -> Bool {
      pattern.map { Glob.matches($0, text ?? "") } ?? true
    }
    guard fits(canary, finding.canary), fits(app, finding.app),
      finding.occurrences.allSatisfy({
        fits(path, $0.path) && (fits(location, $0.location) || fits(location, $0.key))
      })
    else { return nil }
    if names(rule: finding.ruleID, fingerprint: finding.fingerprint) { return acceptance }
    return Migration.acceptance(acceptance, of: finding, if: names)
  }

  private func names(rule id: RuleID, fingerprint other: String) -> Bool {
    fingerprint.map(other.hasPrefix) != false && rule.map { Glob.matches($0, id.text) } != false
  }
}
