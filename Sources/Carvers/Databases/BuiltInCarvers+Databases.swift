import ResidueModel

extension BuiltInCarvers {
  static let databases: [any Carver] = [URLCacheCarver(), WebStorageCarver(), SQLiteCarver()]
}
