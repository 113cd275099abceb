internal import COptional
import ResidueModel

/// Decodes HEIC and AVIF pictures with libheif, which also applies their rotation.
enum HEIF {
  static func bitmap(of file: Bytes, pixelLimit: Int) throws(FormatError) -> Bitmap {
    guard let heif = OptionalLibrary.heif else {
      throw .missingProgram("the picture was not read: install libheif (libheif1)")
    }
    let context = heif.heif_context_alloc()
    var handle: OpaquePointer?
    var image: OpaquePointer?
    defer {
      if let image { heif.heif_image_release(image) }
      if let handle { heif.heif_image_handle_release(handle) }
      heif.heif_context_free(context)
    }
    let header = file.withBuffer {
      heif.heif_context_read_from_memory(context, $0.baseAddress, $0.count, nil)
    }
    guard header.code == 0, heif.heif_context_get_primary_image_handle(context, &handle).code == 0 else {
      throw .because("invalid picture header")
    }
    // The size in the header is checked against the limit before libheif allocates the pixels.
    _ = try PixelSize(
      heif.heif_image_handle_get_width(handle), heif.heif_image_handle_get_height(handle), limit: pixelLimit)
    let result = heif.heif_decode_image(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGB, nil)
    if result.subcode == heif_suberror_Unsupported_codec || result.code == heif_error_Plugin_loading_error {
      throw .missingProgram("the picture was not read: install libheif's decoders for HEVC and AV1")
    }
    let channel = heif_channel_interleaved
    var stride: Int32 = 0
    guard result.code == 0, let pixels = heif.heif_image_get_plane_readonly(image, channel, &stride),
      case let size = try PixelSize(
        heif.heif_image_get_width(image, channel), heif.heif_image_get_height(image, channel),
        limit: pixelLimit),
      stride >= size.width * 3
    else { throw .because("the picture is cut off or damaged") }
    return Bitmap(width: size.width, height: size.height, channels: 3) { output in
      repeating(size.height) {
        (output + $0 * size.width * 3).update(from: pixels + $0 * Int(stride), count: size.width * 3)
      }
    }
  }
}
