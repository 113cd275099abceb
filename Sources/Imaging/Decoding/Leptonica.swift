internal import COptional
import ResidueModel

/// Decodes TIFF, GIF and BMP pictures with Leptonica, which is installed with Tesseract and calls libtiff and
/// giflib.
enum Leptonica {
  static func format(of head: Bytes) -> String? {
    head.hasPrefix("II*\0") || head.hasPrefix("MM\0*")
      ? "tiff" : head.hasPrefix("GIF8") ? "gif" : head.hasPrefix("BM") ? "bmp" : nil
  }

  /// Decodes a picture in grey. `page` selects a page of a TIFF, counting from 0. An animated GIF gives its
  /// first frame.
  static func bitmap(of file: Bytes, page: Int = 0, pixelLimit: Int) throws(FormatError) -> Bitmap {
    guard let library = OptionalLibrary.leptonica else {
      throw .missingProgram("the picture was not read: install tesseract (tesseract-ocr)")
    }
    try checkClaimedSize(of: file, page: page, limit: pixelLimit, in: library)
    var decoded = file.withBuffer {
      format(of: file) == "tiff"
        ? library.pixReadMemTiff($0.baseAddress, $0.count, Int32(page))
        : library.pixReadMem($0.baseAddress, $0.count)
    }
    var grey = library.pixConvertTo8(decoded, 0)
    defer {
      library.pixDestroy(&decoded)
      library.pixDestroy(&grey)
    }
    var width: Int32 = 0
    var height: Int32 = 0
    guard library.pixGetDimensions(grey, &width, &height, nil) == 0, let words = library.pixGetData(grey)
    else {
      throw .because("the picture is cut off or damaged")
    }
    let size = try PixelSize(width, height, limit: pixelLimit)
    // Leptonica packs four pixels into each 32-bit word, from the high byte down, and starts each row with a
    // new word.
    return Bitmap(width: size.width, height: size.height) { output in
      repeating(size.height) { y in
        let row = words + y * ((size.width + 3) / 4)
        repeating(size.width) {
          output[y * size.width + $0] = UInt8(truncatingIfNeeded: row[$0 / 4] >> (24 - $0 % 4 * 8))
        }
      }
    }
  }

  /// Throws if the size in the file's header is past `limit`, before Leptonica allocates the pixels.
  private static func checkClaimedSize(of file: Bytes, page: Int, limit: Int, in library: LeptonicaFunctions)
    throws(FormatError)
  {
    func number(at offset: Int, width: Int) -> Int32 {
      file.slice(from: offset).slice(upTo: width).reversed().reduce(0) { $0 << 8 | Int32($1) }
    }
    var (width, height) =
      file.hasPrefix("BM")
      ? (number(at: 18, width: 4), number(at: 22, width: 4))
      : (number(at: 6, width: 2), number(at: 8, width: 2))
    if format(of: file) == "tiff" {
      var bits: Int32 = 0
      var samples: Int32 = 0
      guard
        file.withBuffer({
          library.readHeaderMemTiff(
            $0.baseAddress, $0.count, Int32(page), &width, &height, &bits, &samples, nil, nil, nil)
        }) == 0
      else { throw .because("invalid picture header") }
    }
    _ = try PixelSize(width.magnitude, height.magnitude, limit: limit)
  }
}
