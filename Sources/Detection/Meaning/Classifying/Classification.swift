import ResidueModel

/// The kind of personal data that a column holds, and how certain that is. A harmless column has no
/// classification.
///
/// For example, the column `text` in `{"sender": "a", "text": "See you at nine"}` is classified as a message.
struct Classification {
  enum Certainty: Comparable, Hashable {
    /// Coordinates of something public, such as a shop or a bus. The finding is lowered to `info`.
    case probablyPublic
    /// The finding is a guess, and asks for a review.
    case unsure
    case sure
  }

  // The thresholds use the scale of ``Scores``. They were tuned on real stores, which are not in the training
  // data.
  private static let sureFrom: Int = 0
  private static let unsureFrom: Int = -256
  private static let publicFrom: Int = 0
  /// Below this score, a column is not even a guess. Further rows are unlikely to change that, so no example
  /// values are kept for it.
  private static let possibleFrom: Int = -640

  let kind: PersonalKind
  let certainty: Certainty

  static func isPublic(_ scores: Scores) -> Bool { scores.published >= publicFrom }

  /// Returns whether the column could still turn out to be personal data once more rows have been read.
  static func isPossible(for column: ColumnProfile, _ scores: Scores) -> Bool {
    column.isNamedPoint || PersonalKind.stored(as: column.form).contains { scores[$0] >= possibleFrom }
  }

  /// Classifies a column from its scores. Returns nil if the column is harmless.
  init?(for column: ColumnProfile, _ scores: Scores) {
    let kinds = PersonalKind.stored(as: column.form).filter { column.distinct >= $0.fewestValues }
    guard let best = scores.best(of: kinds) else { return nil }
    if best.output == nil {
      guard best.rule == .deviceID || !Self.isPublic(scores) else { return nil }
      kind = best
      certainty = .sure
    } else if scores[best] >= Self.sureFrom {
      let isGuess = best.rule == .freeText || column.form == .point && !column.isNamedPoint
      kind = best
      certainty = isGuess ? .unsure : .sure
    } else if scores.sensitive >= Self.unsureFrom, let nearest = scores.best(of: kinds.filter(\.isSensitive)),
      scores[nearest] >= Self.possibleFrom
    {
      kind = nearest
      certainty = .unsure
    } else if column.isNamedPoint {
      kind = best
      certainty = Self.isPublic(scores) ? .probablyPublic : .unsure
    } else {
      return nil
    }
  }
}
