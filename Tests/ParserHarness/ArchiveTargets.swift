import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let archives: [ParserTarget] = []
}
