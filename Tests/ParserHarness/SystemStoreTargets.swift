import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let systemStores: [ParserTarget] = []
}
