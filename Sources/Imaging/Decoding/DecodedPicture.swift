internal import CImageCodecs
internal import CWebP
import ResidueModel

/// The pixels of a picture file, as far as they could be decoded.
///
/// The formats are PNG, JPEG, WebP, HEIC, AVIF, TIFF, GIF, BMP and iOS's `.ktx` textures. For example, a
/// compressed snapshot gives an RGB bitmap and the encodings `["ktx", "lzfse", "astc"]`.
package struct DecodedPicture {
  package let bitmap: Bitmap
  /// Why some pixels are missing or wrong, or nil if the picture is intact.
  package let damage: FormatError?
  /// The formats that were decoded, outermost first.
  package let encodings: [String]

  private static let jpegMagic: Bytes = .init([0xFF, 0xD8, 0xFF])

  package static func isPicture(_ head: Bytes) -> Bool {
    [PNG.magic, jpegMagic, Texture.ktxMagic, Texture.appleMagic].contains(where: head.hasPrefix)
      || isWebP(head)
  }

  private static func isWebP(_ head: Bytes) -> Bool { head.hasPrefix("RIFF") && head.has("WEBP", at: 8) }

  /// Decodes a JPEG in grey, halving its size until at most `pixels` pixels are left. This is much faster
  /// than a full decode. Throws if the file is not an intact JPEG.
  package static func reducedGrey(ofJPEG file: Bytes, pixels: Int) throws(FormatError) -> Bitmap {
    guard file.hasPrefix(jpegMagic) else { throw .because("invalid picture header") }
    var size = residue_image_size()
    func decode(into output: UnsafeMutablePointer<UInt8>?) -> Bool {
      file.withBuffer { residue_jpeg_decode($0.baseAddress, $0.count, pixels, &size, output) }
    }
    guard decode(into: nil) else { throw .because("invalid picture header") }
    let checked = try PixelSize(size.width, size.height, limit: pixels)
    var isWhole = false
    let grey = Bitmap(width: checked.width, height: checked.height) { isWhole = decode(into: $0) }
    guard isWhole else { throw .because("the picture is cut off or damaged") }
    return grey
  }

  private init(_ bitmap: Bitmap, format: String) {
    self.bitmap = bitmap
    damage = nil
    encodings = [format]
  }

  /// Decodes `file` in the format that its signature shows. `page` selects a page of a TIFF, counting from 0.
  package init(_ file: Bytes, page: Int = 0, pixelLimit: Int = Limits.pixels) throws(FormatError) {
    if file.has("ftyp", at: 4) {
      self.init(try HEIF.bitmap(of: file, pixelLimit: pixelLimit), format: "heif")
    } else if let format = Leptonica.format(of: file) {
      self.init(try Leptonica.bitmap(of: file, page: page, pixelLimit: pixelLimit), format: format)
    } else if file.hasPrefix(PNG.magic) {
      let standard = try PNG.standardized(file, pixelLimit: pixelLimit)
      try self.init(
        standard ?? file, codec: residue_png_decode, layout: standard == nil ? .rgba : .premultipliedBGRA,
        formats: ["png"], pixelLimit: pixelLimit)
    } else if file.hasPrefix(Self.jpegMagic) {
      try self.init(
        file, codec: { residue_jpeg_decode($0, $1, 0, $2, $3) }, layout: .rgba, formats: ["jpeg"],
        pixelLimit: pixelLimit)
    } else if Self.isWebP(file) {
      try self.init(file, codec: Self.decodeWebP, layout: .rgba, formats: ["webp"], pixelLimit: pixelLimit)
    } else {
      try self.init(Texture(file), pixelLimit: pixelLimit)
    }
  }

  /// A C-style decoder, which takes a file, its length, a size to fill in and an RGBA buffer, and returns
  /// whether it succeeded. With a nil buffer, it reads only the size.
  private typealias Codec = (
    UnsafePointer<UInt8>?, Int, UnsafeMutablePointer<residue_image_size>?, UnsafeMutablePointer<UInt8>?
  ) -> Bool

  private static func decodeWebP(
    _ file: UnsafePointer<UInt8>?, count: Int, size: UnsafeMutablePointer<residue_image_size>?,
    rgba: UnsafeMutablePointer<UInt8>?
  ) -> Bool {
    var width: Int32 = 0
    var height: Int32 = 0
    guard WebPGetInfo(file, count, &width, &height) != 0 else { return false }
    size?.pointee = residue_image_size(width: UInt32(clamping: width), height: UInt32(clamping: height))
    return rgba == nil
      || WebPDecodeRGBAInto(file, count, rgba, Int(width) * Int(height) * 4, width * 4) != nil
  }

  private init(_ file: Bytes, codec: Codec, layout: PixelLayout, formats: [String], pixelLimit: Int)
    throws(FormatError)
  {
    var size = residue_image_size()
    guard file.withBuffer({ codec($0.baseAddress, $0.count, &size, nil) }) else {
      throw .because("invalid picture header")
    }
    var isWhole = false
    bitmap = try layout.flatten(PixelSize(size.width, size.height, limit: pixelLimit)) { pixels in
      isWhole = file.withBuffer { codec($0.baseAddress, $0.count, &size, pixels) }
    }
    damage = isWhole ? nil : .because("the picture is cut off or damaged")
    encodings = formats
  }

  private init(_ texture: Texture, pixelLimit: Int) throws(FormatError) {
    let size = try PixelSize(texture.width, texture.height, limit: pixelLimit)
    let grid = try BlockGrid(format: texture.format, size: size)
    let (blocks, isWhole) = try grid.rowMajorBlocks(of: texture)
    var invalid = 0
    bitmap = PixelLayout.premultipliedRGBA.flatten(size) { pixels in
      invalid = ASTCDecoder.decode(
        blocks, of: grid.block, width: size.width, height: size.height, into: pixels)
    }
    damage =
      !isWhole
      ? .because("the texture is cut off or damaged")
      : invalid > 0 ? .because("invalid ASTC blocks:", invalid) : nil
    encodings = texture.isCompressed ? ["ktx", "lzfse", "astc"] : ["ktx", "astc"]
  }
}
