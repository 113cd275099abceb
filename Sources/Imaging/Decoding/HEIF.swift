internal import CImageCodecs
import ResidueModel
import ResiduePlatform

/// Decodes HEIC and AVIF with libheif, which also turns them upright.
enum HEIF {
  private typealias Handle = OpaquePointer?

  /// libheif's `heif_colorspace_RGB`, `heif_chroma_interleaved_RGB` and `heif_channel_interleaved`.
  private static let (rgb, interleaved): (Int32, Int32) = (1, 10)
  private static let unsupportedCodec: Int32 = 3000

  static func bitmap(of file: Bytes, pixelLimit: Int) throws(FormatError) -> Bitmap {
    guard let library = OptionalLibrary.heif else {
      throw .missingProgram("it was not read: install libheif (libheif1)")
    }
    let make: @convention(c) () -> Handle = try library.required("heif_context_alloc")
    let load: @convention(c) (Handle, UnsafeRawPointer?, Int, UnsafeRawPointer?) -> residue_heif_error =
      try library.required("heif_context_read_from_memory")
    let primary: @convention(c) (Handle, UnsafeMutablePointer<Handle>) -> residue_heif_error =
      try library.required("heif_context_get_primary_image_handle")
    let decode:
      @convention(c) (Handle, UnsafeMutablePointer<Handle>, Int32, Int32, UnsafeRawPointer?) ->
        residue_heif_error = try library.required("heif_decode_image")
    let plane: @convention(c) (Handle, Int32, UnsafeMutablePointer<Int32>) -> UnsafePointer<UInt8>? =
      try library.required("heif_image_get_plane_readonly")
    func size(by prefix: String, of item: Handle) throws(FormatError) -> PixelSize {
      let width: @convention(c) (Handle, Int32) -> Int32 = try library.required(prefix + "width")
      let height: @convention(c) (Handle, Int32) -> Int32 = try library.required(prefix + "height")
      return try PixelSize(
        UInt32(clamping: width(item, interleaved)), UInt32(clamping: height(item, interleaved)),
        limit: pixelLimit)
    }
    let context = make()
    var (handle, image): (Handle, Handle) = (nil, nil)
    defer {
      for (item, name) in [
        (image, "heif_image_release"), (handle, "heif_image_handle_release"), (context, "heif_context_free"),
      ] where item != nil {
        (library.function(name) as (@convention(c) (Handle) -> Void)?)?(item)
      }
    }
    guard file.withBuffer({ load(context, $0.baseAddress, $0.count, nil) }).code == 0,
      primary(context, &handle).code == 0
    else { throw .because("invalid picture header") }
    _ = try size(by: "heif_image_handle_get_", of: handle)
    let result = decode(handle, &image, rgb, interleaved, nil)
    guard result.subcode != unsupportedCodec, result.code != 11 else {
      throw .missingProgram("it was not read: install libheif's decoders for HEVC and AV1")
    }
    var stride: Int32 = 0
    guard result.code == 0, let pixels = plane(image, interleaved, &stride),
      case let size = try size(by: "heif_image_get_", of: image), stride >= size.width * 3
    else { throw .because("the picture is cut off or damaged") }
    return Bitmap(width: size.width, height: size.height, channels: 3) { output in
      repeating(size.height) {
        (output + $0 * size.width * 3).update(from: pixels + $0 * Int(stride), count: size.width * 3)
      }
    }
  }
}
