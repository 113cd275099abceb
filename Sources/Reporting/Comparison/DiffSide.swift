import ResidueMigration
import ResidueModel

/// One report of a diff, indexed so that its files and findings can be looked up from the other report.
///
/// The lookup keys leave out whatever changes between runs. UUIDs and dates in paths become `*`, and app ids
/// are translated by `--map-app`.
struct DiffSide {
  /// The owner of a file: no container, any container whose app is unknown, or an app's bundle id.
  enum ContainerID: Hashable {
    case outside
    case unidentified
    case app(String)
  }

  /// A container, with either a path whose ids are replaced by `*` or a finding's fingerprint without its
  /// app.
  struct LocationKey: Hashable {
    let container: ContainerID
    let name: String
  }

  /// A key that is equal for findings with the same app, kind of store, rule and canary.
  struct Kind: Hashable {
    let container: ContainerID
    let names: [String?]
  }

  let report: Report
  /// The migration for a report that an earlier release wrote. Nil if the report needs none.
  let migration: Migration?
  /// How many of the report's containers have each ``ContainerID``. Several can be `unidentified`.
  let containers: [ContainerID: Int]
  private(set) var artifacts: [LocationKey: [ArtifactSummary]] = [:]
  private(set) var gaps: [LocationKey: Gap] = [:]
  /// The container of each shared file, by path. A finding in such a file belongs to the app that its record
  /// names, which need not be the app whose container has the file.
  private let holders: [String: String]
  private let unidentified: Set<String>
  private let appMap: [String: String]
  private let rules: Set<String>

  static func pair(old: Report, new: Report, appMap: [String: String]) -> (DiffSide, DiffSide) {
    // If each report has a single container, the two are compared even when one is unidentified. That
    // happens, for example, when a build no longer writes the preferences file that named the app.
    let apps = old.apps + new.apps
    let isLonePair =
      appMap.isEmpty && old.apps.count == 1 && new.apps.count == 1 && apps.contains { !$0.identified }
    let appMap = appMap.merging(newlyMaskedIDs(old: old, new: new)) { given, _ in given }
    let targets = Set(appMap.values)
    func index(_ report: Report, appMap: [String: String]) -> DiffSide {
      let unnamed = report.apps.filter { isLonePair || !$0.identified }.map(\.id)
      return DiffSide(report, unidentified: Set(unnamed).subtracting(targets), appMap: appMap)
    }
    return (index(old, appMap: appMap), index(new, appMap: [:]))
  }

  /// Maps old app ids to new ones that differ only by a mask. An id that contains a canary or a found value
  /// may be masked in only one of the scans.
  private static func newlyMaskedIDs(old: Report, new: Report) -> [String: String] {
    let oldIDs = Set(old.apps.filter(\.identified).map(\.id))
    let newIDs = Set(new.apps.filter(\.identified).map(\.id))
    let added = newIDs.subtracting(oldIDs).sorted()
    return oldIDs.subtracting(newIDs).reduce(into: [:]) { map, id in
      map[id] = added.first { LocationTemplate.differOnlyByMasks($0, id) }
    }
  }

  private init(_ report: Report, unidentified: Set<String>, appMap: [String: String]) {
    self.report = report
    migration = Migration.of(report)
    self.unidentified = unidentified
    self.appMap = appMap
    let shared = Set(
      report.findings.filter { $0.outsideContainer == true }.flatMap { $0.occurrences.map(\.path) })
    holders = report.artifacts.reduce(into: [:]) { if shared.contains($1.path) { $0[$1.path] = $1.app } }
    rules = Set(report.options.rules)
    containers = Dictionary(
      report.apps.map { (Self.container($0.id, unidentified, appMap), 1) }, uniquingKeysWith: +)
    artifacts = Dictionary(grouping: report.artifacts) { locationKey($0.path, in: $0.app) }
    gaps = Dictionary(report.coverage.gaps.map { (locationKey($0.path, in: $0.app), $0) }) { first, _ in first
    }
  }

  func container(_ app: String?) -> ContainerID { Self.container(app, unidentified, appMap) }

  func locationKey(_ path: String, in app: String?) -> LocationKey {
    let masked = migration?.comparable(path: path) ?? path
    return LocationKey(
      container: container(app),
      name: LocationTemplate.of(path: LocationTemplate.replacingMasksWithIDs(masked), app: app))
  }

  func identity(of finding: Finding) -> LocationKey {
    LocationKey(container: container(finding.app), name: finding.placeFingerprint)
  }

  func identity(_ name: FormerName, of finding: Finding) -> LocationKey {
    let container: ContainerID =
      switch name.holder {
      case .same: container(finding.app)
      case .file: container(holders[finding.path])
      case .namelessContainer: .unidentified
      case .noContainer: container(nil)
      }
    return LocationKey(container: container, name: name.placeFingerprint)
  }

  /// Returns the files that hold a finding. They may be in another container than the finding's app.
  func files(of finding: Finding) -> [LocationKey] {
    finding.occurrences.map {
      locationKey($0.path, in: finding.outsideContainer == true ? holders[$0.path] : finding.app)
    }.uniqued()
  }

  /// Returns the file and key path of each of a finding's occurrences, regardless of its rule.
  func valueLocations(of finding: Finding) -> [LocationKey] {
    finding.occurrences.map { locationKey("\($0.path)\0\($0.location)", in: finding.app) }
  }

  /// Returns the file, table and column of a finding about prose, such as messages or notes, without its row
  /// or rule. Returns nil for any other finding.
  func column(of finding: Finding) -> LocationKey? {
    guard finding.traits.contains(.isProse), let first = finding.occurrences.first else { return nil }
    let names = first.structuredLocation.steps.filter { $0.kind != .row && $0.kind != .index }.map(\.text)
    return locationKey(([first.path] + names).joined(separator: "\0"), in: finding.app)
  }

  /// Returns a key that groups findings by app, store, rule and canary. For `store`, pass the id of the
  /// finding's carver or the name of the SDK whose queue holds the finding. Pass nil to group across stores.
  func kind(of finding: Finding, in store: String?) -> Kind {
    Kind(container: container(finding.app), names: [store, finding.rule, finding.canary])
  }

  /// Returns the key that matches a gap between reports. Gaps about the whole evidence all have the path `.`,
  /// so their reason tells them apart.
  func identity(of gap: Gap) -> LocationKey {
    locationKey(gap.path == "." ? "./\(gap.reason)" : gap.path, in: gap.app)
  }

  /// Returns whether this report's scan looked for the finding's mark, canary or rule.
  func searched(for finding: Finding) -> Bool {
    if let mark = finding.mark { return report.options.marks?.contains(mark) == true }
    return finding.canary.map(report.options.canaries.contains) ?? rules.contains(finding.rule)
  }

  /// Applies `--map-app` to an id of the form `id`, `id.extension`, `group.id` or `group.id.shared`. The
  /// longest match wins, and nil means that no entry applies.
  static func mapped(_ id: String, by appMap: [String: String]) -> String? {
    for (old, new) in appMap.sorted(by: { $0.key.count > $1.key.count }) {
      for prefix in ["", "group."] where id == prefix + old || id.hasPrefix("\(prefix)\(old).") {
        return "\(prefix)\(new)\(id.dropFirst(prefix.count + old.count))"
      }
    }
    return nil
  }

  private static func container(_ app: String?, _ unidentified: Set<String>, _ appMap: [String: String])
    -> ContainerID
  {
    guard let app else { return .outside }
    if let id = mapped(app, by: appMap) { return .app(id) }
    return unidentified.contains(app) ? .unidentified : .app(app)
  }
}

extension ArtifactSummary {
  /// Returns the key that matches a table, preference key or host of this store between reports. Ids in its
  /// name become `*`, so that a generated name does not count as new.
  func identity(of item: InventoryItem) -> [String] { [item.kind, LocationTemplate.of(item.name, app: app)] }

  var inventoryIdentities: [[String]] { (inventory ?? []).map(identity) }
}
