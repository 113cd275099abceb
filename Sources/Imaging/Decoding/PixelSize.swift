import ResidueModel

/// A picture's width and height from its header, checked against the limits before any pixels are allocated.
struct PixelSize {
  let width: Int
  let height: Int

  init<Side: BinaryInteger>(_ width: Side, _ height: Side, limit: Int) throws(FormatError) {
    guard width > 0, height > 0 else { throw .because("the picture has no pixels") }
    guard width <= UInt16.max, height <= UInt16.max, Int(width) * Int(height) <= limit else {
      throw .limit("pixels")
    }
    self.width = Int(width)
    self.height = Int(height)
  }
}
