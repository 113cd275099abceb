import ResidueModel

/// The findings and verdict of one app, including its app groups and extensions, in a report of several apps.
/// Each finding belongs to exactly one summary.
///
/// For example, a phone with two apps gives "Bank: failed, 1 high", "Notes: passed" and "iOS and Apple's
/// apps: failed, 40 medium". The last covers all of iOS's own stores and Apple's containers.
struct AppSummary {
  enum Owner: Hashable {
    case app(id: String)
    /// Data that may come from any app, because neither its container nor its record names one. A password in
    /// the keyboard's cache is an example.
    case unknown
    case iOS
  }

  /// The most findings, gaps or inventory rows that the HTML page lists for iOS itself. An app's lists have
  /// no limit.
  static let mostRowsOfIOS: Int = 1000
  /// A report with more apps than this probably covers a whole device, so its lists are shortened.
  static let fewApps: Int = 10

  let owner: Owner
  let name: String
  /// The whole report, narrowed to this owner's containers, findings, files and gaps.
  let report: Report
  /// The indices of this owner's issues among the issues of the whole report.
  let issueIndices: [Int]
  /// The number of issues of each severity, worst first. Severities without issues are left out.
  let counts: [(severity: Severity, issues: Int)]
  let verdict: Verdict

  var isApp: Bool { owner != .unknown && owner != .iOS }
  var mostRows: Int { owner == .iOS ? Self.mostRowsOfIOS : .max }

  /// The counts other than issues that affect the verdict, as in `["2 to review", "1 not read"]`.
  var otherCounts: [String] {
    [(report.findings.count(where: \.needsReview), "to review"), (report.coverage.gaps.count, "not read")]
      .filter { $0.0 > 0 }.map { "\(grouped($0.0)) \($0.1)" }
  }

  /// All counts on one line, as in "1 high · 3 low · 2 to review" or "no issues".
  var tally: String {
    let issues = counts.map { "\(grouped($0.issues)) \($0.severity.rawValue)" }
    return ((issues.isEmpty ? ["no issues"] : issues) + otherCounts).joined(separator: " · ")
  }

  /// Returns a summary for each app, worst first, followed by ``Owner/unknown`` and ``Owner/iOS``. `issues`
  /// are the report's open issues.
  ///
  /// The result is empty for a report of one app, unless iOS has more than ``mostRowsOfIOS`` findings in it.
  static func all(in report: Report, issues: [ReportIssue]) -> [AppSummary] {
    let owners = OwnerLookup(in: report)
    let appCount = Set(report.apps.filter { $0.kind == "app" }.map { owners.of($0.id) }).count { $0 != .iOS }
    let findingsOfIOS = issues.filter(\.belongsToIOS).map(\.findings.count).saturatingSum
    guard appCount > 1 || findingsOfIOS > mostRowsOfIOS else { return [] }

    let indices = Dictionary(grouping: issues.indices) { owners.of(issues[$0]) }
    let accepted = Dictionary(grouping: report.findings.filter { $0.accepted != nil }) { owners.of($0.app) }
    let containers = Dictionary(grouping: report.apps) { owners.of($0.id) }
    let artifacts = Dictionary(grouping: report.artifacts) { owners.of($0.app) }
    let notRead = Dictionary(grouping: report.coverage.notRead ?? []) { owners.of($0.app) }
    // A gap in the evidence as a whole, such as an archive that is cut off, may hide a leak of any app.
    let gaps = Dictionary(grouping: report.coverage.gaps) { gap -> Owner? in
      gap.app == nil && gap.path == "." ? nil : owners.of(gap.app)
    }
    let all = Set(Array(indices.keys) + accepted.keys + containers.keys + artifacts.keys)
    let summaries = all.union(gaps.keys.compactMap(\.self)).map { owner in
      var share = report
      share.apps = containers[owner] ?? []
      share.findings = (indices[owner] ?? []).flatMap { issues[$0].findings } + (accepted[owner] ?? [])
      share.artifacts = artifacts[owner] ?? []
      share.coverage.gaps = (gaps[nil] ?? []) + (gaps[owner] ?? [])
      share.coverage.notRead = notRead[owner]
      let name =
        switch owner {
        case .app(let id): report.label(ofApp: id)
        case .unknown: appLabel(nil)
        case .iOS: "iOS and Apple's apps"
        }
      let severities = (indices[owner] ?? []).map { issues[$0].severity }.sorted(by: >)
      return AppSummary(
        owner: owner, name: name, report: share, issueIndices: indices[owner] ?? [],
        counts: severities.groups { $0 }.map { ($0[0], $0.count) }, verdict: Verdict(share))
    }
    return summaries.sorted {
      let left = $0.rank
      let right = $1.rank
      return left == right ? $0.name < $1.name : left.lexicographicallyPrecedes(right)
    }
  }

  /// Returns the report's gaps in the order of `apps`, so that a shortened list drops the gaps of iOS first.
  static func gaps(of report: Report, by apps: [AppSummary]) -> [Gap] {
    apps.isEmpty ? report.coverage.gaps : apps.flatMap(\.report.coverage.gaps).uniqued()
  }

  /// The sort key, compared lexicographically: apps before iOS, then the worse verdict, then more issues of
  /// higher severity.
  private var rank: [Int] {
    let outcomes: [Verdict.Outcome] = [.failed, .incomplete, .needsReview, .passed]
    return [isApp ? 0 : owner == .unknown ? 1 : 2, outcomes.firstIndex(of: verdict.outcome) ?? 0]
      + Severity.allCases.reversed().map { severity in
        -(counts.first { $0.severity == severity }?.issues ?? 0)
      }
  }

  /// Looks up the owner of a container or an issue.
  private struct OwnerLookup {
    /// The id of the app that each group or extension belongs to.
    private let parents: [String: String]
    private let isOfDevice: Bool

    init(in report: Report) {
      parents = report.apps.reduce(into: [:]) { $0[$1.id] = $1.owner }
      isOfDevice = report.sources.contains(where: \.isOfDevice)
    }

    func of(_ container: String?) -> Owner {
      guard let container else { return isOfDevice ? .iOS : .unknown }
      let id = parents[container] ?? container
      return App.belongsToApple(id) ? .iOS : .app(id: id)
    }

    /// Returns an issue's owner. An issue that an app caused, such as a canary in Safari's container, is
    /// never attributed to iOS, where a reader could overlook it.
    func of(_ issue: ReportIssue) -> Owner {
      issue.belongsToIOS ? .iOS : issue.app.map { .app(id: parents[$0] ?? $0) } ?? .unknown
    }
  }
}

/// Returns a sentence such as "The JSON report has 12 more findings.", or an empty string if `total` is
/// within `limit`.
func restInJSON(of total: Int, _ noun: String, after limit: Int) -> String {
  total > limit ? "The JSON report has \(counted(total - limit, "more " + noun))." : ""
}
