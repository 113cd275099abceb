import ResidueModel
import ResiduePlatform

/// Decodes TIFF, GIF and BMP with Leptonica, which comes with tesseract and calls libtiff and giflib.
enum Leptonica {
  private typealias Handle = OpaquePointer?
  private typealias Number = UnsafeMutablePointer<Int32>?

  static func format(of head: Bytes) -> String? {
    head.hasPrefix("II*\0") || head.hasPrefix("MM\0*")
      ? "tiff" : head.hasPrefix("GIF8") ? "gif" : head.hasPrefix("BM") ? "bmp" : nil
  }

  /// In grey. `page` counts a TIFF's from 0; an animation gives its first frame.
  static func bitmap(of file: Bytes, page: Int = 0, pixelLimit: Int) throws(FormatError) -> Bitmap {
    guard let library = OptionalLibrary.tesseract else {
      throw .missingProgram("it was not read: install tesseract (tesseract-ocr)")
    }
    let read: @convention(c) (UnsafeRawPointer?, Int, Int32) -> Handle = try library.required(
      format(of: file) == "tiff" ? "pixReadMemTiff" : "pixReadMem")
    let toGrey: @convention(c) (Handle, Int32) -> Handle = try library.required("pixConvertTo8")
    let measure: @convention(c) (Handle, Number, Number, Number) -> Int32 = try library.required(
      "pixGetDimensions")
    let data: @convention(c) (Handle) -> UnsafePointer<UInt32>? = try library.required("pixGetData")
    let destroy: @convention(c) (UnsafeMutablePointer<Handle>) -> Void = try library.required("pixDestroy")
    try checkClaimedSize(of: file, page: page, limit: pixelLimit, in: library)
    var decoded = file.withBuffer { read($0.baseAddress, $0.count, Int32(page)) }
    var grey = toGrey(decoded, 0)
    defer {
      destroy(&decoded)
      destroy(&grey)
    }
    var (width, height): (Int32, Int32) = (0, 0)
    guard measure(grey, &width, &height, nil) == 0, let words = data(grey) else {
      throw .because("the picture is cut off or damaged")
    }
    let size = try PixelSize(UInt32(clamping: width), UInt32(clamping: height), limit: pixelLimit)
    // Four pixels fill a word from its high end, and each row starts with a new word.
    return Bitmap(width: size.width, height: size.height) { output in
      repeating(size.height) { y in
        let row = words + y * ((size.width + 3) / 4)
        repeating(size.width) {
          output[y * size.width + $0] = UInt8(truncatingIfNeeded: row[$0 / 4] >> (24 - $0 % 4 * 8))
        }
      }
    }
  }

  private static func checkClaimedSize(of file: Bytes, page: Int, limit: Int, in library: DynamicLibrary)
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
      let header:
        @convention(c) (UnsafeRawPointer?, Int, Int32, Number, Number, Number, Number, Number, Number, Number)
          -> Int32 = try library.required("readHeaderMemTiff")
      var (bits, samples): (Int32, Int32) = (0, 0)
      guard
        file.withBuffer({
          header($0.baseAddress, $0.count, Int32(page), &width, &height, &bits, &samples, nil, nil, nil)
        }) == 0
      else { throw .because("invalid picture header") }
    }
    _ = try PixelSize(width.magnitude, height.magnitude, limit: limit)
  }
}
