import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let images: [ParserTarget] = [
    ParserTarget("lzfse") { _ = LZFSE.expand($0, limit: 4 << 20) }
  ]
}
