import ResidueModel

/// A column that was classified as personal data, with its table and scores.
struct PersonalColumn {
  /// Groups columns into findings. The profiler makes a separate table for each type of row, so one stored
  /// column can appear several times. Those with the same rule and certainty form one finding.
  struct FindingKey: Hashable {
    let location: Int
    let name: Int
    let rule: RuleID
    let certainty: Classification.Certainty
  }

  let answer: Classification
  let table: TableProfile
  let column: ColumnProfile
  let scores: Scores

  var kind: PersonalKind { answer.kind }

  var findingKey: FindingKey {
    FindingKey(
      location: table.locationHash, name: column.name.templateHash, rule: kind.rule,
      certainty: answer.certainty)
  }

  /// Returns whether this column's finding also covers `other`, which then needs no finding of its own. For
  /// example, a mail's body represents its subject, and a first name represents the last name.
  func represents(_ other: PersonalColumn) -> Bool {
    guard column !== other.column, answer.certainty >= other.answer.certainty else { return false }
    // A column with only deleted rows cannot represent live rows, and one with only rows from a fresh install
    // cannot represent any.
    guard
      !column.live.samples.isEmpty || other.column.live.samples.isEmpty && !column.deleted.samples.isEmpty
    else { return false }
    let isProse = kind.isProse && other.kind.isProse
    let isSameKind = kind == other.kind && formGroup == other.formGroup
    guard isSameKind || isProse && kind.isSensitive && other.answer.certainty < .sure,
      table === other.table || isProse && table.encloses(other.table)
    else { return false }
    // At equal certainty, a column must have at least half as many values as the column that it represents.
    return answer.certainty > other.answer.certainty
      || rank < other.rank && column.distinct * 2 >= other.column.distinct
  }

  private var formGroup: Int? { kind.forms.firstIndex { $0.contains(column.form) } }

  /// The column's priority as a representative, where the lowest wins. Scores are not used, so that different
  /// values in the same columns give the same fingerprint.
  private var rank: (Int, Int, Int, Int, String) {
    let senses = column.name.meaning.tags
    return (
      senses.has(.body) ? 0 : senses.has(anyOf: .personalData) ? 1 : 2,
      kind.forms.joined().prefix { $0 != column.form }.count, table.depth, column.hasSentences ? 0 : 1,
      column.name.name.string
    )
  }
}
