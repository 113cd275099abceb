/// The classifier's output for one column. Each score is the log-odds times 128, so 0 means 50%, 128 means
/// 73% and -384 means 5%.
struct Scores {
  private let outputs: [Int16]

  /// `outputs` has one score for each of ``PersonalKind/learned``, followed by ``sensitive`` and
  /// ``published``.
  init(_ outputs: [Int16]) { self.outputs = outputs }

  /// The score for the column being personal data of any kind that is severe enough to fail a scan by
  /// default.
  var sensitive: Int { Int(outputs[PersonalKind.learned.count]) }
  /// The score for the column's records being public, as a list of shops is.
  var published: Int { Int(outputs[PersonalKind.learned.count + 1]) }

  /// The score for the column being the user's data of the given kind. It is 0 for a kind that the classifier
  /// does not score.
  subscript(kind: PersonalKind) -> Int { kind.output.map { Int(outputs[$0]) } ?? 0 }

  /// Returns the kind with the highest score, or the first of them if there is a tie.
  func best(of kinds: [PersonalKind]) -> PersonalKind? { kinds.max { self[$0] < self[$1] } }
}
