/// A connected patch of pixels that stands out from its background, and may be a letter.
struct Glyph {
  var frame: PixelRect
  let area: Int
  /// Whether many pixel rows cross the glyph twice, as they cross `o` or `n`. This tells letters from solid
  /// blobs such as pebbles.
  let isForked: Bool
  /// The brightness of the glyph's highest-contrast pixel.
  let shade: Int
  /// Whether the glyph is bright with a dark outline, like a letter of a caption.
  let isOutlined: Bool
}
