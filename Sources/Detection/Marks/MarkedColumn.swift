import ResidueModel

/// The values that marks have given one rule at one place of a file. All are counted, and the first few keep their rows.
final class MarkedColumn {
  /// A longer value is no file's or key's name, so it need not be kept for masking.
  private static let longestName: Int = 256

  /// Those that have taken its values. They all have its rule.
  var marks: [MarkedPlace] = []
  private let rule: Int
  private var live: ColumnProfile.Rows = .init()
  private var remnants: ColumnProfile.Rows = .init()
  private var liveValues: HashSet = .init()
  private var remnantValues: HashSet = .init()
  private var names: Set<Bytes> = []

  init(rule: Int) { self.rule = rule }

  /// `sample` is asked for only if the value is one of the first few. With `listsHash`, a logout can look for it.
  func add(_ value: Bytes, isRemnant: Bool, listsHash: Bool, sample: () -> Sighting) {
    let hash = value.quickHash()
    // An older copy of a row that is still there is no second leak.
    guard !isRemnant || !liveValues.contains(hash) else { return }
    let isNew = isRemnant ? remnantValues.insert(hash) : liveValues.insert(hash)
    func count(in rows: inout ColumnProfile.Rows) {
      rows.count += 1
      guard isNew else { return }
      rows.distinct += 1
      if listsHash { rows.hashes.append(value.valueHash) }
      if rows.samples.count < ColumnProfile.mostSamples { rows.samples.append(sample()) }
    }
    if isRemnant { count(in: &remnants) } else { count(in: &live) }
    if isNew { mask(value) }
  }

  /// Keeps a value out of the report's paths and keys.
  func mask(_ value: Bytes) {
    if value.count <= Self.longestName, names.count < Limits.findings { names.insert(value.detached) }
  }

  /// `others` are the values of the matches that the mark replaces, which must stay masked.
  func matches(masking others: [Bytes]) -> [Match] {
    var parts = [live, remnants].filter { !$0.samples.isEmpty }
    guard !parts.isEmpty else { return [] }
    parts[0].names = Array(names) + others
    let assessment = Assessment(rule: rule, detail: MarkedPlace.detail)
    return parts.flatMap {
      Column(assessment: assessment, rows: $0, owners: [], isRepresented: false).matches
    }
  }
}

extension Match {
  var isMarked: Bool { assessment.detail == MarkedPlace.detail }
}
