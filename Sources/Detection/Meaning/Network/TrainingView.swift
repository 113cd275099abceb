import ResidueModel

/// One table as the network sees it. Training takes its features from here, so that they are computed in one place.
package struct TrainingView {
  package struct Column {
    /// The keys that lead to the column from its store, and last its own.
    package let path: [String]
    package let form: ValueForm
    package let features: [Feature]
    /// What the present weights make of it, so that training can check its own arithmetic.
    package let sensitiveScore: Int
  }

  package let features: [Feature]
  package let columns: [Column]

  /// The tables in the records of one file.
  package static func tables(in records: [Record], at path: String, by walker: Walker) -> [TrainingView] {
    walker.begin(size: 1 << 20, path: path)
    for record in records { _ = walker.matches(in: record) }
    defer { _ = walker.takeJudgement() }
    return walker.profiler.tables.map { table in
      let (features, keys) = (table.features, table.address.keys.reversed().map(\.name.string))
      return TrainingView(
        features: features,
        columns: table.profiles.map {
          Column(
            path: keys + [$0.name.name.string], form: $0.form, features: $0.features,
            sensitiveScore: $0.scores(in: table.sums).sensitive)
        })
    }
  }
}
