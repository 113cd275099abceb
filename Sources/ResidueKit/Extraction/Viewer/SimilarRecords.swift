import ResidueDetection
import ResidueModel

/// Collects records whose keys or file names differ only by an id, such as `person:1` and `person:2`, into
/// one extra table.
struct SimilarRecords {
  private static let mostTables: Int = 64

  /// The first record seen for each pattern. A table starts only when a second record has most of the same
  /// keys.
  private var first: [String: ViewerRow] = [:]
  private var tables: [String: ViewerTable] = [:]

  /// Adds a record. `name` is the pattern that its key or file shares with the others, such as `person:*`,
  /// and `isNamed` makes that the table's name.
  mutating func add(_ row: ViewerRow, to name: String, isNamed: Bool, in store: ViewerStore)
    throws(UsageError)
  {
    guard let known = first[name] else {
      if first.count < Self.mostTables { first[name] = row }
      return
    }
    let keys = [known, row].map { Set($0.cells.map(\.path.first)) }
    guard SimilarNames.shareMostKeys(keys[0], keys[1]) else { return }
    if tables[name] == nil {
      tables[name] = ViewerTable(.like, at: isNamed ? [LocationStep(.row, name)] : [])
      try tables[name]?.add(known, to: store)
    }
    try tables[name]?.add(row, to: store)
  }

  /// Writes the last rows, and returns each table's JSON entry for the app's catalogue. See ``Viewer``.
  func finish(in store: ViewerStore) throws(UsageError) -> [Value] {
    var entries: [Value] = []
    for (_, table) in tables.sorted(by: { $0.key < $1.key }) { entries.append(try table.finish(in: store)) }
    return entries
  }
}
