import ResidueModel

/// What a value is taken to be: a rule, and the words that the finding adds to that rule's title.
package struct Assessment: Hashable, Codable, Sendable {
  /// A position in the detector's rules.
  package let rule: Int
  /// Set where it is less than its rule's severity says, as a position is that may be anyone's.
  let ceiling: Severity?
  let detail: String?
  /// Whether the rule is only a guess, which a person should check. The severity is then at most `low`.
  private(set) var needsReview: Bool
  /// Set with ``needsReview``. It stays set where the judge waives the review, so that no report states the guess as a fact.
  let isGuess: Bool

  /// The same guess, with nobody asked to check it.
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

/// How a value came to be matched.
enum Basis: Hashable, Codable, Sendable {
  /// A rule took it. `exception` is the first exception whose condition holds at its place, which the judge applies.
  case rule(exception: Int? = nil)
  /// It is the canary at this position in ``Detector/known``.
  case canary(Int)
  /// It is the other known value at this position. Such a match stands beside what the rules make of the value.
  case copy(Int)
  /// It is such a copy, restated under the rule that found the value in another source.
  case otherSource
  /// It is one of the samples of a column that holds personal data.
  case column(ColumnFacts)

  /// The position of a canary or a copy.
  var known: Int? {
    switch self {
    case .canary(let position), .copy(let position): position
    case .rule, .otherSource, .column: nil
    }
  }
}

/// What a sample's match says about the rest of its column.
package struct ColumnFacts: Hashable, Codable, Sendable {
  /// The ids and addresses in records that may be anyone's, which may turn out to be the user's.
  let owners: [Bytes]
  /// The hashes of all the column's values. Only a logout's scans have them.
  let hashes: [Int]
  /// For the last sample: how many more different values the column has, and some of them, for masking.
  package var otherValues: Int = 0
  package var otherNames: [Bytes] = []
}
