import ResidueModel

/// Either the live or the deleted rows of a column or list, with the rule that they would be reported under.
struct ReportableColumn {
  let assessment: Assessment
  let rows: ColumnProfile.Rows
  /// The user ids and e-mail addresses in the same records. See ``ColumnFacts/owners``.
  let owners: [Bytes]
  /// Whether another column of the same records is reported instead of this one.
  let isRepresented: Bool
  /// For a column that spans several similar files, the index of the one file whose sample values are
  /// reported. Nil means those of every file.
  private(set) var file: Int?

  func part(inFile number: Int) -> ReportableColumn {
    var part = self
    part.file = number
    return part
  }

  /// A match for each of the column's sample values. With three samples of 100 rows, the counts are 1, 1 and
  /// 98.
  var matches: [Match] {
    rows.samples.enumerated().filter { file == nil || rows.files[$0.offset] == file }.map { index, sample in
      var facts = ColumnFacts(owners: owners, hashes: rows.hashes)
      let isLast = index == rows.samples.count - 1
      if isLast {
        facts.otherValues = rows.distinct - rows.samples.count
        facts.otherNames = rows.names
      }
      var match = Match(sample, as: assessment, origin: .column(facts))
      if isLast { match.count = rows.count - index }
      return match
    }
  }
}
