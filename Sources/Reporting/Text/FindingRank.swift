import ResidueModel

/// A sort key that puts the worst finding first: by severity, then certain before guessed, then live before
/// deleted. Ties are broken by app, title, path and fingerprint, so the order is stable across runs.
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

  /// Makes a key that, among equally bad findings, puts the one with more `values` first.
  init(_ finding: Finding, values: Int) {
    severity = finding.severity
    isGuess = finding.guess == true
    isLive = finding.isLive
    self.values = values
    app = finding.app ?? ""
    title = finding.title
    path = finding.path
    fingerprint = finding.fingerprint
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
  /// The worst finding. The array must not be empty.
  var worst: Finding { self.min { FindingRank($0) < FindingRank($1) } ?? self[0] }
}
