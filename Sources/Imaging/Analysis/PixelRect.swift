/// A rectangle in pixel coordinates. `right` and `bottom` are exclusive.
struct PixelRect {
  var left: Int
  var top: Int
  var right: Int
  var bottom: Int

  var width: Int { right - left }
  var height: Int { bottom - top }
  var middle: (x: Int, y: Int) { ((left + right) / 2, (top + bottom) / 2) }

  /// Grows the rectangle until it contains `other`.
  mutating func include(_ other: PixelRect) {
    left = min(left, other.left)
    top = min(top, other.top)
    right = max(right, other.right)
    bottom = max(bottom, other.bottom)
  }

  func scaled(by factor: Double) -> PixelRect {
    let edges = [left, top, right, bottom].map { Int(Double($0) * factor) }
    return PixelRect(left: edges[0], top: edges[1], right: edges[2], bottom: edges[3])
  }

  /// Returns whether the two rectangles overlap vertically enough to be on the same line of text.
  func isLevel(with other: PixelRect) -> Bool {
    (min(bottom, other.bottom) - max(top, other.top)) * 2 > min(height, other.height)
  }
}
