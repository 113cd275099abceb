import ResidueModel

/// Encodes a retested issue like the old report's issue, with the members `number`, `retest` and `proof`
/// added.
extension Retest.Issue: Encodable {
  private enum Key: CodingKey { case number, retest, proof }

  private struct Proof: Encodable {
    let retest: Retest.State
    let reason: String?
    let before: FindingSummary
    let after: FindingSummary?
  }

  private struct FindingSummary: Encodable {
    let fingerprint: String
    let title: String
    let path: String
    let location: String
    let excerpt: [String]?

    init(_ finding: Finding) {
      fingerprint = finding.fingerprint
      title = finding.heading
      path = finding.path
      location = finding.location
      excerpt = finding.occurrences.first?.shownExcerpt
    }
  }

  func encode(to encoder: any Encoder) throws {
    try old.encode(to: encoder)
    var container = encoder.container(keyedBy: Key.self)
    try container.encodeIfPresent(number, forKey: .number)
    try container.encode(state, forKey: .retest)
    let proof = findings.map {
      Proof(
        retest: $0.state, reason: $0.reason, before: FindingSummary($0.before),
        after: $0.after.map(FindingSummary.init))
    }
    try container.encode(proof, forKey: .proof)
  }
}
