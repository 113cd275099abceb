import ResidueModel

/// A column that is not harmless, with its answer and the table that it is in.
struct JudgedColumn {
  /// Equal for the parts of one column whose rows were judged apart, and came out the same.
  struct FindingKey: Hashable {
    let place: Int
    let name: Int
    let rule: RuleID
    let certainty: Answer.Certainty
  }

  let answer: Answer
  let table: TableProfile
  let column: ColumnProfile
  let scores: Scores

  var kind: PersonalKind { answer.kind }

  var findingKey: FindingKey {
    FindingKey(
      place: table.place, name: column.name.templateHash, rule: kind.rule, certainty: answer.certainty)
  }

  /// Whether one finding on this column does for `other` too. A mail's body represents its subject and the title of a
  /// link in it, and a first name represents the last name.
  func represents(_ other: JudgedColumn) -> Bool {
    guard column !== other.column, answer.certainty >= other.answer.certainty else { return false }
    // Deleted rows, and those that came with the app, cannot represent what is on disk now.
    guard
      !column.live.samples.isEmpty || other.column.live.samples.isEmpty && !column.remnants.samples.isEmpty
    else { return false }
    let isProse = kind.isProse && other.kind.isProse
    let isSameKind = kind == other.kind && group == other.group
    guard isSameKind || isProse && kind.isSensitive && other.answer.certainty < .sure,
      table === other.table || isProse && table.holds(other.table)
    else { return false }
    // A column that is mostly empty cannot stand for a full one.
    return answer.certainty > other.answer.certainty
      || rank < other.rank && column.distinct * 2 >= other.column.distinct
  }

  private var group: Int? { kind.forms.firstIndex { $0.contains(column.form) } }

  /// The lowest leads. Scores play no part, so that other values in the same columns give the same fingerprint.
  private var rank: (Int, Int, Int, Int, String) {
    let senses = column.name.meaning.senses
    return (
      senses.has(.body) ? 0 : senses.has(anyOf: .subjects) ? 1 : 2,
      kind.forms.joined().prefix { $0 != column.form }.count, table.depth, column.hasSentences ? 0 : 1,
      column.name.name.string
    )
  }
}
