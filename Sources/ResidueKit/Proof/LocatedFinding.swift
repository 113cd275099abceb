/// A finding with what a report leaves out: the files that it lies in, and its values.
struct LocatedFinding {
  let plan: WorkPlan
  let report: Report
  let finding: Finding
  /// Live ones first. A finding in a folder's name has none.
  let matches: [(file: FileID, match: Match)]
  let printer: Printer
  let standIns: StandIns
  let keys: [FileID: FileKeys]

  /// Scans everything, since what other files hold decides a finding's rule and the masks in its place.
  init(_ fingerprint: String, in scan: Scan) throws {
    let wanted = fingerprint.filter { !$0.isWhitespace }.lowercased()
    guard !wanted.isEmpty, wanted.utf8.allSatisfy({ $0.isHexDigit }) else {
      throw UsageError("a fingerprint is the hex digits that a report shows beside each finding")
    }
    let (plan, order) = try scan.makePlanAndOrder()
    let results = try Schedule(plan, order: order, of: scan).run()
    keys = results.keys
    standIns = StandIns(canaries: plan.detector.canaries, showsEnds: scan.options.partial)
    var builder = ReportBuilder(scan: scan, plan: plan, results: results)
    var placed: [String: [(file: FileID, match: Match)]] = [:]
    builder.didPlace = { placed[$0, default: []].append(($1, $2)) }
    let report = builder.report(startedAt: Timestamp.now)
    let starting = report.findings.filter { $0.fingerprint.hasPrefix(wanted) }
    guard Set(starting.map(\.fingerprint)).count < 2 else {
      throw UsageError("several fingerprints start so; give more of it")
    }
    let finding =
      starting.first
      ?? report.findings.first { $0.formerNames?.contains { $0.fingerprint == wanted } == true }
    guard let finding else {
      throw UsageError(
        "no finding has this fingerprint; give the canaries, --app and --config that the scan had")
    }
    let all: [(file: FileID, match: Match)] = placed[finding.fingerprint] ?? []
    matches = all.filter { $0.match.state == .live } + all.filter { $0.match.state != .live }
    (self.plan, self.report, self.finding, printer) = (plan, report, finding, builder.printer)
  }
}
