/// A connected patch of pixels that stands out from its background, and may be a letter.
struct Glyph {
  var frame: PixelRect
  let area: Int
  /// Whether the glyph has strokes side by side with a gap between them, as `o` and `n` do. This tells
  /// letters from solid blobs such as pebbles.
  let isForked: Bool
  /// The brightness of the glyph's highest-contrast pixel.
  let shade: Int
  /// Whether the glyph is bright with a dark outline, like a letter of a caption.
  let isOutlined: Bool
}
