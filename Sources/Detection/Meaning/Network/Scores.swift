/// What the network makes of one column. Each score is the logarithm of the odds, in 128ths: 0 is an even chance, 128
/// is 73% and -384 is 5%.
struct Scores {
  private let outputs: [Int16]

  /// There is one output for each of ``PersonalKind/learned``, and then the two below.
  init(_ outputs: [Int16]) { self.outputs = outputs }

  /// That the column is private data of any kind that fails a scan.
  var sensitive: Int { Int(outputs[PersonalKind.learned.count]) }
  /// That anyone may see the column's records.
  var published: Int { Int(outputs[PersonalKind.learned.count + 1]) }

  /// That the column is of this kind, and the user's.
  subscript(kind: PersonalKind) -> Int { kind.output.map { Int(outputs[$0]) } ?? 0 }

  /// The kind with the highest score. Of two with the same score, it is the first.
  func best(of kinds: [PersonalKind]) -> PersonalKind? { kinds.max { self[$0] < self[$1] } }
}
