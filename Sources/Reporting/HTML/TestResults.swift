import ResidueModel

/// The findings by the OWASP MASTG tests that they bear on. Having none counts only where there was
/// something to read and it was read.
struct TestResults {
  struct Topic {
    enum Scope {
      case store(StoreKind)
      case appData, backups, bundle
      /// A test that only a custom rule names.
      case other
    }

    let name: String
    let tests: [String]
    let scope: Scope

    init(_ name: String, _ numbers: [String], _ scope: Scope) {
      self.name = name
      self.tests = numbers.map { TestResults.prefix + $0 }
      self.scope = scope
    }
  }

  enum Result: String {
    case failed = "Failed"
    case review = "Review"
    case incomplete = "Incomplete"
    case notTested = "Not tested"
    case nothingFound = "Nothing found"
  }

  private static let prefix: String = "MASTG-TEST-"
  private static let carversWithOwnTests: [String] = topics.compactMap {
    if case .store(let kind) = $0.scope { kind.id } else { nil }
  }
  static let topics: [Topic] = [
    Topic("Unencrypted data in the app's files", ["0302"], .appData),
    Topic("Data that reaches backups", ["0215", "0298"], .backups),
    Topic("Keys stored or shipped with the app", ["0213", "0214"], .bundle),
    Topic("Data in logs", ["0296", "0297"], .store(.log)),
    Topic("Data on the pasteboard", ["0276", "0277", "0278", "0279", "0280"], .store(.pasteboard)),
    Topic("Words learned by the keyboard", ["0313", "0314"], .store(.keyboard)),
    Topic("Screens saved for the app switcher", ["0290"], .store(.snapshot)),
  ]

  private let report: Report
  private let findings: [Finding]
  private let matrix: CoverageMatrix

  /// The tests are of apps, so what lies in iOS's own stores does not count.
  init(_ report: Report, issues: [ReportIssue]? = nil) {
    self.report = report
    let systems = (issues ?? report.openIssues).filter(\.isTheSystems).flatMap(\.findings)
    let apart = Set(systems.map(\.key))
    findings = report.findings.filter { !apart.contains($0.key) }
    matrix = CoverageMatrix(report)
  }

  var section: PageSection {
    let known = Set(Self.topics.flatMap(\.tests))
    let others = Set(report.findings.flatMap(\.references)).subtracting(known).filter {
      $0.hasPrefix(Self.prefix)
    }
    .sorted().map { Topic("Named by a rule", [String($0.dropFirst(Self.prefix.count))], .other) }
    let tones: [Result: String] = [
      .failed: "failed", .review: "low", .incomplete: "incomplete", .nothingFound: "passed",
    ]
    let rows: [Markup] = (Self.topics + others).map { topic in
      let (result, reason) = result(of: topic)
      let links: [Markup] = topic.tests.map { test in
        let number = String(test.dropFirst(Self.prefix.count))
        return referenceURL(test).map { "<a href=\"\($0)\" aria-label=\"\(test)\">\(number)</a> " }
          ?? "\(number) "
      }
      return """
        <th scope="row">\(topic.name)</th><td>\(each: links)</td>\
        <td>\(.badge(result.rawValue, tone: tones[result] ?? "none"))</td><td>\(reason)</td>
        """
    }
    let body: Markup = """
      <p class="muted">What the files on disk show for the tests of the OWASP Mobile Application Security Testing
      Guide. Several of them also call for code review or a running app.</p>
      \(.table("Results by MASTG test", style: "tests", columns: ["Topic", "MASTG-TEST", "Result", "Basis"], rows: rows))
      """
    return PageSection(id: "mastg", title: "MASTG tests", body: body)
  }

  func result(of topic: Topic) -> (result: Result, reason: String) {
    let findings = findings.filter { bears($0, on: topic) }
    guard let worst = findings.map(\.severity).max() else { return resultWithoutFindings(topic.scope) }
    let fails = findings.contains { $0.accepted == nil && $0.severity >= .medium || report.options.fails($0) }
    let accepted = findings.allSatisfy { $0.accepted != nil } ? ", and accepted" : ""
    return (
      fails ? .failed : .review,
      "\(counted(findings.count, "finding")); the worst is \(worst.rawValue)\(accepted)."
    )
  }

  private func bears(_ finding: Finding, on topic: Topic) -> Bool {
    if finding.references.contains(where: topic.tests.contains) { return true }
    switch topic.scope {
    case .store(let kind): return finding.lies(in: kind)
    case .backups: return finding.backup == .certain || finding.backup == .likely
    case .appData, .bundle, .other: return false
    }
  }

  private func resultWithoutFindings(_ scope: Topic.Scope) -> (Result, String) {
    let carvers =
      if case .store(let kind) = scope { [kind.id] } else {
        matrix.carvers.filter { !Self.carversWithOwnTests.contains($0) }
      }
    let states = Set(matrix.apps.flatMap { app in carvers.map { matrix.state(of: $0, in: app) } })
    let missing = carvers.filter(report.carversNotChecked.contains)
    switch scope {
    case .store where !missing.isEmpty: return (.notTested, "This kind of evidence cannot hold them.")
    case .store(.keyboard) where report.options.canaries.isEmpty:
      return (
        .notTested, "The keyboard keeps single words. The test needs known values, and none were given."
      )
    case .store(.pasteboard) where !report.options.apps.isEmpty && report.options.canaries.isEmpty:
      return (.notTested, "All apps share the pasteboard. The test needs known values, and none were given.")
    case .bundle where !report.artifacts.contains { isBundlePath($0.path) }:
      return (.notTested, "The app's bundle is not in the evidence.")
    case .appData where !hasAppData, .backups where !hasAppData:
      return (.notTested, "The evidence is not an app's whole data container.")
    default: break
    }
    if !states.isDisjoint(with: [.unreadable, .unknown]) {
      return (.incomplete, "Nothing found, but not everything could be read.")
    }
    if case .appData = scope, !missing.isEmpty {
      let titles = missing.map { report.storeKind($0).title }
      return (.incomplete, "Nothing found, but the evidence lacks: \(titles.joined(separator: ", ")).")
    }
    return states.contains(.clean)
      ? (.nothingFound, "Read in full.") : (.notTested, "The evidence holds none.")
  }

  private var hasAppData: Bool {
    report.sources.contains { $0.sourceKind != .bundle && $0.sourceKind != .file }
  }
}
