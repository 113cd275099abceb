import ResidueModel

/// The marked values that share one rule and one key path in a file. All the values are counted, and the
/// first few are kept as samples with their locations.
final class MarkedColumn {
  /// The length of the longest value that is remembered, so that it can be masked in the report's paths and
  /// keys. An app is unlikely to use a longer value in a file name or key.
  private static let longestName: Int = 256

  /// The marks that have added values to this column. They all have the column's rule.
  var marks: [MarkedLocation] = []
  private let rule: Int
  private var live: ColumnProfile.Rows = .init()
  private var deleted: ColumnProfile.Rows = .init()
  private var liveValues: HashSet = .init()
  private var deletedValues: HashSet = .init()
  private var names: Set<Bytes> = []

  init(rule: Int) { self.rule = rule }

  /// Counts a value. `sample` is called only for the first few distinct values. With `listsHash`, the value's
  /// hash is kept, so that the check of a logout can look for the value in the signed-out copy.
  func add(_ value: Bytes, isRemnant: Bool, listsHash: Bool, sample: () -> LocatedValue) {
    let hash = value.quickHash()
    // A deleted copy of a live value is not a second leak.
    guard !isRemnant || !liveValues.contains(hash) else { return }
    let isNew = isRemnant ? deletedValues.insert(hash) : liveValues.insert(hash)
    func count(in rows: inout ColumnProfile.Rows) {
      rows.count += 1
      guard isNew else { return }
      rows.distinct += 1
      if listsHash { rows.hashes.append(value.valueHash) }
      if rows.samples.count < ColumnProfile.mostSamples { rows.samples.append(sample()) }
    }
    if isRemnant { count(in: &deleted) } else { count(in: &live) }
    if isNew { mask(value) }
  }

  /// Records `value` so that it is masked in the report's paths and keys. Skips a value longer than
  /// ``longestName``, and stops once ``Limits/findings`` values are recorded.
  func mask(_ value: Bytes) {
    if value.count <= Self.longestName, names.count < Limits.findings { names.insert(value.detached) }
  }

  /// Returns a match for each sample. `others` are the values of the matches that the mark replaces, which
  /// must still be masked.
  func matches(masking others: [Bytes]) -> [Match] {
    var parts = [live, deleted].filter { !$0.samples.isEmpty }
    guard !parts.isEmpty else { return [] }
    parts[0].names = Array(names) + others
    let assessment = Assessment(rule: rule, detail: MarkedLocation.detail)
    return parts.flatMap {
      ReportableColumn(assessment: assessment, rows: $0, owners: [], isRepresented: false).matches
    }
  }
}

extension Match {
  var isMarked: Bool { assessment.detail == MarkedLocation.detail }
}
