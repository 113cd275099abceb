import ResidueKit
import ResidueReporting

/// The steps that `scan`, `diff`, `merge` and `logout` share: scanning or reading reports, comparing them with a
/// baseline, writing the results and choosing the exit status.
///
/// ```swift
/// let audit = try Audit(invocation, evidence: [path])
/// return try audit.conclude(with: audit.scan(path))
/// ```
///
/// The initialiser checks the options and output paths, and reads the configuration, canaries and baselines.
/// So `device pull --scan` reports a wrong option before it copies anything.
package struct Audit {
  let invocation: Invocation
  let settings: ScanSettings
  private let writer: ReportWriter
  private let appMap: [String: String]
  private let code: SourceLocator?
  private var baseline: Report?
  private let updater: BaselineUpdater?

  package init(_ invocation: Invocation, evidence: [String], reports: [String] = []) throws {
    if invocation.command.options.contains(.baseline) {
      try invocation.require(.baseline, for: [.mapApp, .updateBaseline])
    }
    self.invocation = invocation
    appMap = try invocation.values(.mapApp).reduce(into: [:]) { map, pair in
      let ids = pair.split(separator: "=").map(String.init)
      guard ids.count == 2, map.updateValue(ids[1], forKey: ids[0]) == nil else {
        throw CommandError("--map-app takes two bundle ids joined by an equals sign, and each old id once")
      }
    }
    settings = try ScanSettings(invocation, evidence: evidence)
    writer = try ReportWriter(
      invocation, evidence: evidence + invocation.values(.valuesFrom),
      inputs: settings.inputs + reports + invocation.values(.baseline))
    updater = try BaselineUpdater(
      invocation, evidence: evidence + invocation.values(.valuesFrom), reports: reports)
    code = try invocation.value(.source).map(SourceLocator.init(folder:))
    let runs = try invocation.values(.baseline).map { try read($0, asBaseline: true) }
    // A baseline that the wrong command wrote, such as a report of `scan` given to `logout`, is refused
    // before the scan starts.
    let isLogout = invocation.command.options.contains(.fresh)
    let ownKind = reports.isEmpty ? [isLogout] : []
    try Self.requireOneKind(areOfLogout: runs.map(\.isOfLogout) + ownKind)
    baseline = runs.isEmpty ? nil : ReportMerge.baseline(of: runs)
  }

  /// Throws if reports of `scan` and of `logout` are mixed. A scan's report lists what the app stores while it is
  /// signed in, so as a baseline it would excuse the same values after a logout. A logout's report lists only
  /// what remained, so every other finding of a scan would look new or fixed.
  static func requireOneKind(areOfLogout: [Bool]) throws {
    guard Set(areOfLogout).count > 1 else { return }
    throw CommandError(
      "a report of scan and a report of logout cannot be compared or merged; write each report and baseline with the same command, using --json"
    )
  }

  /// Scans `path`. If `apps` is not nil, it replaces the values of `--app`. `device pull` passes `[]`,
  /// because its `--app` has already chosen what to copy.
  package func scan(_ path: String, apps: [String]? = nil) throws -> Report {
    try scan(path, apps: apps, command: invocation.words(scanning: path))
  }

  private func scan(_ path: String, apps: [String]?, command: [CommandWord]?) throws -> Report {
    try settings.withScan(of: path) { scan in
      var scan = scan
      scan.options.command = command
      scan.options.apps = apps ?? scan.options.apps
      return try scan.run()
    }
  }

  /// Scans one side of a diff. With `--map-app a=b`, both `--app a` and `--app b` select `a` on the old side
  /// and `b` on the new.
  ///
  /// - Parameter old: The report of the old side, or nil if this is the old side.
  func scan(_ path: String, following old: Report?) throws -> Report {
    let ids = old == nil ? Dictionary(appMap.map { ($1, $0) }, uniquingKeysWith: min) : appMap
    // The new report records the command line, which names the old evidence. That name is copied from the old
    // report, because only the old scan knew which values to mask in it.
    let oldPath = invocation.operands[0]
    let names = StoredReport.isReport(oldPath) ? nil : old?.sources.first.map { [oldPath: $0.name] }
    let report = try scan(
      path, apps: invocation.values(.app).map { ids[$0] ?? $0 },
      command: old == nil ? nil : invocation.words(scanning: path, names: names ?? [:]))
    // If the user gives a folder or zip that holds only a JSON report, it is scanned as evidence. It would
    // have no findings, and the diff would wrongly pass.
    if report.apps.isEmpty, report.coverage.files <= 50, !report.sources.contains(where: \.encrypted),
      try Scan(path: path).containsStoredReport()
    {
      throw CommandError("\(path) holds a report and no app; unpack it if need be, and give the JSON file")
    }
    return report
  }

  func read(_ path: String, asBaseline: Bool = false) throws -> Report {
    applyingConfiguration(to: try readAsWritten(path), asBaseline: asBaseline)
  }

  /// Reads a report without applying this run's configuration (accepted findings, marks and severities) to
  /// it.
  func readAsWritten(_ path: String) throws -> Report {
    try StoredReport.read(path, for: invocation, failOn: settings.failOn)
  }

  func applyingConfiguration(to report: consuming Report, asBaseline: Bool = false) -> Report {
    Configuration.reapply(&report, by: settings.configuration, asBaseline: asBaseline)
    return report
  }

  /// Writes the reports, compared with the baseline if there is one, and returns the exit status.
  package func conclude(with report: Report) throws -> Int32 {
    try conclude(comparing: baseline, with: report, jsonHoldsDiff: false)
  }

  /// Compares `new` with `old`, if any, writes the reports and returns the exit status. For a retest, `first`
  /// is the old report as it was written, before this run's configuration was applied to it.
  func conclude(
    comparing old: Report?, with new: consuming Report, retesting first: Report? = nil,
    jsonHoldsDiff: Bool = true
  ) throws -> Int32 {
    try Self.requireOneKind(areOfLogout: [old?.isOfLogout, new.isOfLogout].compactMap(\.self))
    code?.locate(in: &new)
    new.options.partial = invocation.has(.partial) ? true : nil
    let report = new
    var diff = old.map { ReportDiff(old: $0, new: report, appMap: appMap, retesting: first) }
    // When a finding grew, the diff puts its new occurrence first, so its line of source code is looked up
    // again.
    if let code { diff?.locate(by: code.lines) }
    diff?.updatesBaseline = updater != nil
    let status = try writer.write(report, diff: diff, jsonHoldsDiff: jsonHoldsDiff)
    if let diff { try updater?.update(by: diff) }
    return status
  }
}
