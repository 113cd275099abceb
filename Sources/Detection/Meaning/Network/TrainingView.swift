import ResidueModel

/// The features of one table, exported for training. Training reads its features from here, so that they are
/// computed by the same code as in a scan.
package struct TrainingView {
  package struct Column {
    /// The key path from the store to the column, ending with the column's own name.
    package let path: [String]
    package let form: ValueForm
    package let features: [Feature]
    /// The column's score under the current weights, which training compares with its own arithmetic.
    package let sensitiveScore: Int
  }

  package let features: [Feature]
  package let columns: [Column]

  /// Walks the records of one file and returns the tables that they contain.
  package static func tables(in records: [Record], at path: String, by walker: Walker) -> [TrainingView] {
    walker.begin(size: 1 << 20, path: path)
    for record in records { _ = walker.searchFields(of: record) }
    defer { _ = walker.takeColumns() }
    return walker.profiler.tables.map { table in
      let features = table.features
      let keys = table.address.keys.reversed().map(\.name.string)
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
