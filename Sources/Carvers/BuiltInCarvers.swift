import ResidueModel

package enum BuiltInCarvers {
  /// A file goes to the first that claims it, so the general ones come last.
  package static let all: [any Carver] = snapshots + databases + thirdParty + system + [PropertyListCarver()]
}
