import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let documents: [ParserTarget] = [
    ParserTarget("plist") { _ = KeyedArchive.resolve(PropertyList.salvage($0).value) }
  ]
}
