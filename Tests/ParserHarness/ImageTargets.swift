import ResidueFormats
import ResidueImaging
import ResidueModel

extension ParserTarget {
  static let images: [ParserTarget] = [
    ParserTarget("lzfse") { _ = LZFSE.expand($0, limit: 4 << 20) },
    // Not the carver, which would start tesseract for each input.
    ParserTarget("picture") {
      _ = Screen(try DecodedPicture($0, pixelLimit: 1 << 15).bitmap).kind(given: nil)
    },
  ]
}
