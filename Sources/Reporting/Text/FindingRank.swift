import ResidueModel

/// Puts findings worst first, then in the order of their places.
struct FindingRank: Comparable {
  private let severity: Severity
  private let isGuess: Bool
  private let isLive: Bool
  private let values: Int
  private let app: String
  private let title: String
  private let path: String
  private let fingerprint: String

  init(_ finding: Finding) { self.init(finding, values: 0) }

  /// Of findings that are equally bad, the one with more `values` comes first.
  init(_ finding: Finding, values: Int) {
    (severity, isLive, self.values) = (finding.severity, finding.isLive, values)
    isGuess = finding.guess == true
    (app, title, path, fingerprint) = (finding.app ?? "", finding.title, finding.path, finding.fingerprint)
  }

  static func < (left: FindingRank, right: FindingRank) -> Bool {
    guard left.severity == right.severity else { return left.severity > right.severity }
    guard left.isGuess == right.isGuess else { return right.isGuess }
    guard left.isLive == right.isLive else { return left.isLive }
    guard left.values == right.values else { return left.values > right.values }
    guard left.app == right.app else { return left.app < right.app }
    guard left.title == right.title else { return left.title < right.title }
    guard left.path == right.path else { return left.path < right.path }
    return left.fingerprint < right.fingerprint
  }
}

extension [Finding] {
  /// There must be one.
  var worst: Finding { self.min { FindingRank($0) < FindingRank($1) } ?? self[0] }
}
