import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let databases: [ParserTarget] = []
}
