import ResidueModel

extension BuiltInCarvers {
  static let system: [any Carver] = []
}
