/// A finding that was found again in the evidence, with the files and values that a report leaves out.
struct LocatedFinding {
  let plan: WorkPlan
  let finding: Finding
  let app: App?
  /// The finding's matches, with live data first. Empty for a finding in a folder's name.
  let matches: [(file: FileID, match: Match)]
  let printer: Printer
  let standIns: ValuePlaceholders
  let keys: [FileID: FileKeys]
  /// The keys and other names that the stored report prints, and that an excerpt may therefore print too. Set
  /// only if this scan was narrowed, since any other name could then be a secret from a file that was not
  /// read.
  private(set) var safeNames: Set<String>?

  /// Finds a finding by a prefix of its fingerprint, reading as little of the evidence as possible.
  ///
  /// Other files can affect a finding's rule, decryption key and masks, so without a `stored` report
  /// everything is scanned. With one, the finding's own files are tried first, then its app, and then
  /// everything. `everyOccurrence` skips the first attempt if the report lists only some of the finding's
  /// occurrences.
  static func locate(
    _ fingerprint: String, in scan: Scan, listedIn stored: Report?, everyOccurrence: Bool = false
  )
    throws -> LocatedFinding
  {
    let wanted = fingerprint.filter { !$0.isWhitespace }.lowercased()
    guard !wanted.isEmpty, wanted.utf8.allSatisfy({ $0.isHexDigit }) else {
      throw UsageError(
        "this is not a fingerprint; give the hex digits that the report shows beside the finding")
    }
    let scan = scan.forFollowUp(stored)
    if let stored {
      guard let listed = try stored.finding(startingWith: wanted) else {
        throw UsageError("the report has no finding with this fingerprint")
      }
      if let label = listed.canary, !scan.canaries.contains(where: { $0.label == label }) {
        throw UsageError(
          "this finding is a canary, whose value is not in the report; give the same canaries as for the scan"
        )
      }
      let isListedInFull = listed.occurrenceCount <= listed.occurrences.count
      let skipped = everyOccurrence && !isListedInFull ? 1 : 0
      for narrow in scan.narrowed(to: listed, of: stored).dropFirst(skipped) {
        guard var located = try LocatedFinding(listed.fingerprint, in: narrow, as: listed) else { continue }
        located.safeNames = stored.printedNames
        return located
      }
    }
    guard let located = try LocatedFinding(wanted, in: scan, as: nil) else {
      throw UsageError(
        stored == nil
          ? "no finding has this fingerprint; give the same canaries, --app and --config as for the scan"
          : "the report lists this finding, but the evidence does not hold it; give the same evidence and --config as for the scan"
      )
    }
    return located
  }

  /// Runs `scan` and looks up the fingerprint. Returns nil if the finding is missing, or if its location
  /// might show text that is masked in the `listed` finding.
  private init?(_ wanted: String, in scan: Scan, as listed: Finding?) throws {
    let (plan, order) = try scan.makePlanAndOrder()
    let results = try Schedule(plan, order: order, of: scan).run()
    keys = results.keys
    standIns = ValuePlaceholders(canaries: plan.detector.canaries, showsEnds: scan.options.partial)
    var builder = ReportBuilder(scan: scan, plan: plan, results: results)
    var matchesByFingerprint: [String: [(file: FileID, match: Match)]] = [:]
    builder.didAssign = { matchesByFingerprint[$0, default: []].append(($1, $2)) }
    let report = builder.report(startedAt: Timestamp.now)
    guard let found = try report.finding(startingWith: wanted),
      plan.reveal || listed.map(found.masksAtLeast(as:)) != false
    else { return nil }
    let all: [(file: FileID, match: Match)] = matchesByFingerprint[found.fingerprint] ?? []
    matches = all.filter { $0.match.state == .live } + all.filter { $0.match.state != .live }
    self.plan = plan
    var finding = found
    // Keep the stored report's counts if they are higher, since a narrower scan misses the unlisted files.
    finding.occurrenceCount = max(found.occurrenceCount, listed?.occurrenceCount ?? 0)
    finding.distinctValues = max(found.distinctValues, listed?.distinctValues ?? 0)
    self.finding = finding
    app = report.apps.first { $0.id == found.app }
    printer = builder.printer
  }
}

extension Scan {
  /// Returns the scans to try, in order: a scan of only the finding's files, and then a scan of its app if
  /// the app is known.
  fileprivate func narrowed(to finding: Finding, of report: Report) -> [Scan] {
    var ofFiles = self
    ofFiles.options.files = FindingFiles(of: finding)
    ofFiles.options.apps = []
    guard let app = report.apps.first(where: { $0.id == finding.app }), app.identified,
      !LocationTemplate.isMasked(app.id)
    else { return [ofFiles] }
    var ofApp = self
    ofApp.options.apps = [app.owner ?? app.id]
    return [ofFiles, ofApp]
  }
}

extension Report {
  /// The names that the report prints in its locations and excerpts.
  fileprivate var printedNames: Set<String> {
    let locations = findings.flatMap(\.occurrences).flatMap { occurrence in
      [occurrence.location]
        + (occurrence.excerpt ?? []).compactMap {
          $0.dropFirst(2).split(separator: ": ").first.map(String.init)
        }
    }
    return Set(Set(locations).flatMap { $0.split(separator: " › ").map(String.init) })
  }

  /// Returns the finding whose fingerprint has this prefix, or that had exactly this fingerprint in an
  /// earlier release. Throws if the prefix is ambiguous.
  fileprivate func finding(startingWith fingerprint: String) throws(UsageError) -> Finding? {
    let starting = findings.filter { $0.fingerprint.hasPrefix(fingerprint) }
    guard Set(starting.map(\.fingerprint)).count < 2 else {
      throw UsageError("several fingerprints start with these digits; give more digits")
    }
    return starting.first
      ?? findings.first { $0.formerNames?.contains { $0.fingerprint == fingerprint } == true }
  }
}

extension Finding {
  /// Returns whether each masked path and location of `other` is printed identically in this finding. Only
  /// the occurrences that get an excerpt are compared.
  fileprivate func masksAtLeast(as other: Finding) -> Bool {
    zip(occurrences, other.occurrences).prefix(Scan.mostExcerpts).allSatisfy { own, listed in
      [(own.path, listed.path), (own.location, listed.location)].allSatisfy {
        $0 == $1 || !LocationTemplate.isMasked($1)
      }
    }
  }
}
