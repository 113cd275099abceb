/// A finding with what a report leaves out: the files that it lies in, and its values.
struct LocatedFinding {
  let plan: WorkPlan
  let finding: Finding
  let app: App?
  /// Live ones first. A finding in a folder's name has none.
  let matches: [(file: FileID, match: Match)]
  let printer: Printer
  let standIns: StandIns
  let keys: [FileID: FileKeys]
  /// The names that the stored report prints, if less was read than for that report. Any other name may be a value
  /// of a file that was not read.
  private(set) var safeNames: Set<String>?

  /// Finds it by reading as little as will do.
  ///
  /// Other files may decide a finding's rule, its key and the masks in its place. So without a `stored` report,
  /// everything is scanned. With one, the finding's own files are read first, then its app, and only then the rest.
  /// A report lists only a finding's first places, so `everyPlace` may need more than its files.
  static func locate(_ fingerprint: String, in scan: Scan, listedIn stored: Report?, everyPlace: Bool = false)
    throws -> LocatedFinding
  {
    let wanted = fingerprint.filter { !$0.isWhitespace }.lowercased()
    guard !wanted.isEmpty, wanted.utf8.allSatisfy({ $0.isHexDigit }) else {
      throw UsageError("a fingerprint is the hex digits that a report shows beside each finding")
    }
    let scan = scan.following(stored)
    if let stored {
      guard let listed = try stored.finding(startingWith: wanted) else {
        throw UsageError("the report has no finding with this fingerprint")
      }
      if let label = listed.canary, !scan.canaries.contains(where: { $0.label == label }) {
        throw UsageError("this finding is of a canary, and a report holds no value; give the scan's canaries")
      }
      let isListedInFull = listed.occurrenceCount <= listed.occurrences.count
      for narrow in scan.narrowed(to: listed, of: stored).dropFirst(everyPlace && !isListedInFull ? 1 : 0) {
        guard var located = try LocatedFinding(listed.fingerprint, in: narrow, as: listed) else { continue }
        located.safeNames = stored.printedNames
        return located
      }
    }
    guard let located = try LocatedFinding(wanted, in: scan, as: nil) else {
      throw UsageError(
        stored == nil
          ? "no finding has this fingerprint; give the canaries, --app and --config that the scan had"
          : "the report lists this finding, but the evidence does not hold it; give the evidence and --config that the scan had"
      )
    }
    return located
  }

  /// Nil if the scan does not make the finding, or would print more of its place than the `listed` one shows.
  private init?(_ wanted: String, in scan: Scan, as listed: Finding?) throws {
    let (plan, order) = try scan.makePlanAndOrder()
    let results = try Schedule(plan, order: order, of: scan).run()
    keys = results.keys
    standIns = StandIns(canaries: plan.detector.canaries, showsEnds: scan.options.partial)
    var builder = ReportBuilder(scan: scan, plan: plan, results: results)
    var placed: [String: [(file: FileID, match: Match)]] = [:]
    builder.didPlace = { placed[$0, default: []].append(($1, $2)) }
    let report = builder.report(startedAt: Timestamp.now)
    guard let found = try report.finding(startingWith: wanted),
      plan.reveal || listed.map(found.masksAtLeast(as:)) != false
    else { return nil }
    let all: [(file: FileID, match: Match)] = placed[found.fingerprint] ?? []
    matches = all.filter { $0.match.state == .live } + all.filter { $0.match.state != .live }
    self.plan = plan
    var finding = found
    // Only the whole scan has counted the places in the files that the report does not list.
    finding.occurrenceCount = max(found.occurrenceCount, listed?.occurrenceCount ?? 0)
    finding.distinctValues = max(found.distinctValues, listed?.distinctValues ?? 0)
    self.finding = finding
    app = report.apps.first { $0.id == found.app }
    printer = builder.printer
  }
}

extension Scan {
  /// A scan of the finding's own files, and then one of its app if it has one.
  fileprivate func narrowed(to finding: Finding, of report: Report) -> [Scan] {
    var ofFiles = self
    (ofFiles.options.files, ofFiles.options.apps) = (FindingFiles(of: finding), [])
    guard let app = report.apps.first(where: { $0.id == finding.app }), app.identified,
      !PlaceTemplate.isMasked(app.id)
    else { return [ofFiles] }
    var ofApp = self
    ofApp.options.apps = [app.owner ?? app.id]
    return [ofFiles, ofApp]
  }
}

extension Report {
  /// The steps of every location, and the names in every excerpt.
  fileprivate var printedNames: Set<String> {
    let places = findings.flatMap(\.occurrences).flatMap { occurrence in
      [occurrence.location]
        + (occurrence.excerpt ?? []).compactMap {
          $0.dropFirst(2).split(separator: ": ").first.map(String.init)
        }
    }
    return Set(Set(places).flatMap { $0.split(separator: " › ").map(String.init) })
  }

  fileprivate func finding(startingWith fingerprint: String) throws(UsageError) -> Finding? {
    let starting = findings.filter { $0.fingerprint.hasPrefix(fingerprint) }
    guard Set(starting.map(\.fingerprint)).count < 2 else {
      throw UsageError("several fingerprints start so; give more of it")
    }
    return starting.first
      ?? findings.first { $0.formerNames?.contains { $0.fingerprint == fingerprint } == true }
  }
}

extension Finding {
  /// Whether its first places have the masks that `other` has there.
  fileprivate func masksAtLeast(as other: Finding) -> Bool {
    zip(occurrences, other.occurrences).prefix(Scan.mostExcerpts).allSatisfy { own, listed in
      [(own.path, listed.path), (own.location, listed.location)].allSatisfy {
        $0 == $1 || !PlaceTemplate.isMasked($1)
      }
    }
  }
}
