/// A rectangle of pixels. `right` and `bottom` lie just outside it.
struct Frame {
  var left: Int
  var top: Int
  var right: Int
  var bottom: Int

  var width: Int { right - left }
  var height: Int { bottom - top }

  mutating func include(_ other: Frame) {
    (left, top) = (min(left, other.left), min(top, other.top))
    (right, bottom) = (max(right, other.right), max(bottom, other.bottom))
  }

  func scaled(by factor: Double) -> Frame {
    let edges = [left, top, right, bottom].map { Int(Double($0) * factor) }
    return Frame(left: edges[0], top: edges[1], right: edges[2], bottom: edges[3])
  }

  /// Whether the two could stand on one line of text.
  func isLevel(with other: Frame) -> Bool {
    (min(bottom, other.bottom) - max(top, other.top)) * 2 > min(height, other.height)
  }
}

/// Pixels that touch.
struct Region {
  /// Stretches of one row each, as indices into the bitmap.
  private(set) var runs: [Range<Int>] = []
  private(set) var frame: Frame
  private(set) var area: Int = 0

  func forEachPixel(_ visit: (_ index: Int) -> Void) {
    for run in runs { repeating(run.count) { visit(run.lowerBound + $0) } }
  }

  /// Visits each region of pixels that are not zero in `mask`.
  static func forEach(in mask: Bitmap, joiningCorners: Bool = false, _ visit: (Region) -> Void) {
    let (width, area) = (mask.width, mask.area)
    var unvisited = Array(mask.samples)
    unvisited.withUnsafeMutableBufferPointer { buffer in
      let pixels = buffer.baseAddress!
      repeating(area) {
        if pixels[$0] != 0 {
          visit(Region(erasing: $0, in: pixels, width, area, reach: joiningCorners ? 1 : 0))
        }
      }
    }
  }

  /// A flood fill that works a run at a time.
  private init(
    erasing seed: Int, in pixels: UnsafeMutablePointer<UInt8>, _ width: Int, _ total: Int, reach: Int
  ) {
    frame = Frame(left: seed % width, top: seed / width, right: seed % width, bottom: seed / width)
    var seeds = [seed]
    while let next = seeds.popLast() {
      guard pixels[next] != 0 else { continue }
      let (y, row) = (next / width, next - next % width)
      var (start, end) = (next, next)
      while start > row, pixels[start - 1] != 0 { start -= 1 }
      while end < row + width, pixels[end] != 0 { end += 1 }
      (pixels + start).update(repeating: 0, count: end - start)
      runs.append(start..<end)
      area += end - start
      frame.include(Frame(left: start - row, top: y, right: end - row, bottom: y + 1))
      (start, end) = (max(start - reach, row), min(end + reach, row + width))
      for first in stride(from: start - width, through: start + width, by: width * 2)
      where first >= 0 && first < total {
        repeating(end - start) {
          if pixels[first + $0] != 0, $0 == 0 || pixels[first + $0 - 1] == 0 { seeds.append(first + $0) }
        }
      }
    }
  }
}
