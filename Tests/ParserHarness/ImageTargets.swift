import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let images: [ParserTarget] = []
}
