/// A connected component: a set of non-zero pixels in a mask that touch each other.
struct Region {
  /// The region's horizontal runs of pixels, as ranges of indices into the bitmap.
  private(set) var runs: [Range<Int>] = []
  private(set) var frame: PixelRect
  private(set) var area: Int = 0

  func forEachPixel(_ visit: (_ index: Int) -> Void) {
    for run in runs { repeating(run.count) { visit(run.lowerBound + $0) } }
  }

  /// Visits each region of non-zero pixels in `mask`. With `joiningCorners`, pixels that touch only
  /// diagonally are connected too.
  static func forEach(in mask: Bitmap, joiningCorners: Bool = false, _ visit: (Region) -> Void) {
    let width = mask.width
    let area = mask.area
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

  /// Collects the region around `seed` with a scanline flood fill, and zeroes its pixels so that it is not
  /// found again. `reach` is 1 to connect diagonal neighbours, and otherwise 0.
  private init(
    erasing seed: Int, in pixels: UnsafeMutablePointer<UInt8>, _ width: Int, _ total: Int, reach: Int
  ) {
    frame = PixelRect(left: seed % width, top: seed / width, right: seed % width, bottom: seed / width)
    var seeds = [seed]
    while let next = seeds.popLast() {
      guard pixels[next] != 0 else { continue }
      let y = next / width
      let row = next - next % width
      var start = next
      var end = next
      while start > row, pixels[start - 1] != 0 { start -= 1 }
      while end < row + width, pixels[end] != 0 { end += 1 }
      (pixels + start).update(repeating: 0, count: end - start)
      runs.append(start..<end)
      area += end - start
      frame.include(PixelRect(left: start - row, top: y, right: end - row, bottom: y + 1))
      start = max(start - reach, row)
      end = min(end + reach, row + width)
      for first in stride(from: start - width, through: start + width, by: width * 2)
      where first >= 0 && first < total {
        repeating(end - start) {
          if pixels[first + $0] != 0, $0 == 0 || pixels[first + $0 - 1] == 0 { seeds.append(first + $0) }
        }
      }
    }
  }
}
