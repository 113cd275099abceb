import ResidueModel

extension BuiltInCarvers {
  static let snapshots: [any Carver] = [SnapshotCarver()]
}
