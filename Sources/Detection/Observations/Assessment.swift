import ResidueModel

/// The rule that a value is reported under, with any lowered severity and any detail for the finding.
package struct Assessment: Hashable, Codable, Sendable {
  /// An index into ``Detector/rules``.
  package let rule: Int
  /// An upper limit on the severity, as for coordinates that may not be the user's. Nil if the rule's own
  /// severity applies.
  let ceiling: Severity?
  let detail: String?
  /// Whether the match is a guess that a person should check. The severity is then at most `low`.
  private(set) var needsReview: Bool
  /// Whether the match is a guess. Unlike ``needsReview``, this stays true when ``Judge`` waives the review,
  /// so that no report states a guess as a fact.
  let isGuess: Bool

  /// A copy that is still a guess but does not ask for a review.
  var withoutReview: Assessment {
    var waived = self
    waived.needsReview = false
    return waived
  }

  package init(rule: Int, ceiling: Severity? = nil, detail: String? = nil, needsReview: Bool = false) {
    self.rule = rule
    self.ceiling = needsReview ? min(ceiling ?? .low, .low) : ceiling
    self.detail = detail
    self.needsReview = needsReview
    isGuess = needsReview
  }
}

/// The reason why a value became a match.
enum MatchOrigin: Hashable, Codable, Sendable {
  /// A rule matched the value. `exception` is the index in ``Detector/exceptions`` of the first exception
  /// that applies at the value's location, if any. ``Judge`` acts on it later.
  case rule(exception: Int? = nil)
  /// The value is the canary at this index of ``Detector/known``.
  case canary(Int)
  /// The value is the one at this index of ``Detector/known``, which came from the Keychain, a capture or the
  /// app before a logout. A rule may match the same value too, and both matches are then kept.
  case copy(Int)
  /// The value was also found in a capture or the app before a logout, and is reported under the rule that
  /// matched it there.
  case referenceEvidence
  /// The value is one of the few that are kept as samples of a column of personal data or a marked column.
  case column(ColumnFacts)

  /// The value's index in ``Detector/known``. Nil unless the origin is `canary` or `copy`.
  var known: Int? {
    switch self {
    case .canary(let position), .copy(let position): position
    case .rule, .referenceEvidence, .column: nil
    }
  }
}

/// Information about a whole column, carried by the match of each of its samples.
package struct ColumnFacts: Hashable, Codable, Sendable {
  /// The user ids and e-mail addresses in the column's records, if it is unclear whose data those hold.
  /// ``Judge`` compares them with the user's own.
  let owners: [Bytes]
  /// The hashes of all the column's values. Empty unless a logout is being checked.
  let hashes: [Int]
  /// The number of distinct values in the column besides the samples. Set only on the last sample.
  package var otherValues: Int = 0
  /// More of the column's values, which must be masked in paths and keys. Set only on the last sample.
  package var otherNames: [Bytes] = []
}
