import ResidueFormats
import ResidueImaging
import ResidueModel

extension ParserTarget {
  static let images: [ParserTarget] = [
    ParserTarget("lzfse") { try LZFSE.expand($0, limit: 4 << 20).requireComplete() },
    ParserTarget("snappy") { _ = try Snappy.expand($0, limit: 4 << 20) },
    // The first byte chooses the size of the blocks.
    ParserTarget("astc") { input in
      let size = ASTCDecoder.BlockSize.all[Int(input.first ?? 0) % ASTCDecoder.BlockSize.all.count]
      let width = size.width * 2 - 1
      let height = size.height * (input.count / 32) + 1
      var pixels = [UInt8](repeating: 0, count: width * height * 4)
      _ = ASTCDecoder.decode(input.slice(from: 1), of: size, width: width, height: height, into: &pixels)
    },
    // Not the carver, which would start tesseract for each input.
    ParserTarget("picture") {
      let bitmap = try DecodedPicture($0, pixelLimit: 1 << 15).bitmap
      _ = (Screen(bitmap).kind(given: ScreenText()), PictureAnalysis(of: bitmap.grey()))
      _ = try? DecodedPicture.reducedGrey(ofJPEG: $0, pixels: 1 << 12)
    },
    ParserTarget("movie") { input in try requireAny({ try MovieMetadata.position(in: MemorySource(input)) })
    },
  ]
}
