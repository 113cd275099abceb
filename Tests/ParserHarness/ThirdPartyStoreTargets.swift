import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let thirdPartyStores: [ParserTarget] = []
}
