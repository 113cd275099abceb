import ResidueModel

/// What the judge says of one column. A harmless column has no answer.
struct Answer {
  enum Certainty: Comparable, Hashable {
    /// The position of a shop, a bus or the like. It is only listed, at `info`.
    case probablyPublic
    /// It asks for a review.
    case unsure
    case sure
  }

  // The thresholds are on the scale of ``Scores``. They were set on real stores, which training never sees.
  private static let sureFrom: Int = 0
  private static let unsureFrom: Int = -256
  private static let publicFrom: Int = 0
  /// Below this, more rows will not change the answer, so their places are not worth keeping.
  private static let possibleFrom: Int = -640

  let kind: PersonalKind
  let certainty: Certainty

  static func isPublic(_ scores: Scores) -> Bool { scores.published >= publicFrom }

  static func isPossible(for column: ColumnProfile, _ scores: Scores) -> Bool {
    column.isNamedPoint || PersonalKind.stored(as: column.form).contains { scores[$0] >= possibleFrom }
  }

  /// Nil for a harmless column.
  init?(for column: ColumnProfile, _ scores: Scores) {
    let kinds = PersonalKind.stored(as: column.form).filter { column.distinct >= $0.fewestValues }
    guard let best = scores.best(of: kinds) else { return nil }
    if best.output == nil {
      guard best.rule == .deviceID || !Self.isPublic(scores) else { return nil }
      (kind, certainty) = (best, .sure)
    } else if scores[best] >= Self.sureFrom {
      let isGuess = best.rule == .freeText || column.form == .point && !column.isNamedPoint
      (kind, certainty) = (best, isGuess ? .unsure : .sure)
    } else if scores.sensitive >= Self.unsureFrom, let nearest = scores.best(of: kinds.filter(\.isSensitive)),
      scores[nearest] >= Self.possibleFrom
    {
      (kind, certainty) = (nearest, .unsure)
    } else if column.isNamedPoint {
      (kind, certainty) = (best, Self.isPublic(scores) ? .probablyPublic : .unsure)
    } else {
      return nil
    }
  }
}
