import ResidueModel

/// A column that was classified as personal data, with its table and scores.
struct PersonalColumn {
  /// Columns with equal keys form one finding. This is needed because the profiler splits a table's rows by
  /// ``ProfiledRow/Variant``, so one stored column can be classified several times.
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
    // Live rows can be represented only by live rows, and deleted rows by live or deleted ones. Rows that a
    // fresh install already has represent nothing.
    guard
      !column.live.samples.isEmpty || other.column.live.samples.isEmpty && !column.deleted.samples.isEmpty
    else { return false }
    let isProse = kind.isProse && other.kind.isProse
    let isSameKind = kind == other.kind && formGroup == other.formGroup
    guard isSameKind || isProse && kind.isSensitive && other.answer.certainty < .sure,
      table === other.table || isProse && table.encloses(other.table)
    else { return false }
    // At equal certainty the better rank wins, provided that the column has at least half as many distinct
    // values as `other`.
    return answer.certainty > other.answer.certainty
      || rank < other.rank && column.distinct * 2 >= other.column.distinct
  }

  private var formGroup: Int? { kind.forms.firstIndex { $0.contains(column.form) } }

  /// The column's priority as a representative, where the lowest wins: `body` beats `subject`. Scores are not
  /// used, since they vary with the values, and the finding's fingerprint would then vary too.
  private var rank: (Int, Int, Int, Int, String) {
    let tags = column.name.meaning.tags
    return (
      tags.has(.body) ? 0 : tags.has(anyOf: .personalData) ? 1 : 2,
      kind.forms.joined().prefix { $0 != column.form }.count, table.depth, column.hasSentences ? 0 : 1,
      column.name.name.string
    )
  }
}
