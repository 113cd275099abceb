import ResidueDetection
import ResidueModel

/// Withholds the status `fixed` from a secret that may only have been given a new name.
///
/// A PIN is recognised by its key. If `userPIN` becomes `uq`, no rule matches it, and a report holds no value
/// to search for. So the finding is `unverified` if the same preferences have a new key that has no finding of its
/// own, and whose value has the secret's format.
struct RenamedSecrets {
  private let before: DiffSide
  /// For each preferences file, the secret formats (such as that of a PIN) that the values of its new keys
  /// have. Keys that have a finding are left out.
  private var newFormats: [DiffSide.LocationKey: Set<String>] = [:]

  init(before: DiffSide, after: DiffSide) {
    self.before = before
    var reportedKeys: [DiffSide.LocationKey: Set<String>] = [:]
    for finding in after.report.findings where finding.isStored(in: .preferences) && finding.severity > .info
    {
      for occurrence in finding.occurrences {
        let file = after.locationKey(occurrence.path, in: finding.app)
        reportedKeys[file, default: []].formUnion(occurrence.structuredLocation.steps.prefix(1).map(\.text))
      }
    }
    for artifact in after.report.artifacts where artifact.is(.preferences) {
      let file = after.locationKey(artifact.path, in: artifact.app)
      let oldKeys = Set((before.artifacts[file] ?? []).flatMap(\.inventoryIdentities))
      for key in artifact.inventory ?? []
      where reportedKeys[file]?.contains(key.name) != true && !oldKeys.contains(artifact.identity(of: key)) {
        newFormats[file, default: []].formUnion(key.secretFormats ?? [])
      }
    }
  }

  func doubting(_ change: FindingChange) -> FindingChange {
    guard change.status == .fixed, let format = Rule.builtIn(change.finding.ruleID)?.formatOfNamedSecret,
      before.files(of: change.finding).contains(where: { newFormats[$0]?.contains(format.rawValue) == true })
    else { return change }
    let reason =
      "Its key is gone, but the same file has a new key whose value could be this secret. "
      + "Search the new evidence for the old value."
    return FindingChange(finding: change.finding, status: .unverified, reason: reason)
  }
}
