/// The average brightness around each part of a grey picture. Comparing pixels with it finds text even in a
/// photo with uneven lighting.
struct LocalBrightness {
  private static let blockSide: Int = 16

  private let grey: Bitmap
  private let columns: Int
  /// For each block, in row order, the mean brightness of the 5 by 5 blocks around it.
  private var means: [Int]

  init(of grey: Bitmap) {
    let side = Self.blockSide
    // `reach` is how many neighbouring blocks on each side enter a block's average.
    let reach = 2
    let columns = (grey.width + side - 1) / side
    let rows = (grey.height + side - 1) / side
    self.grey = grey
    self.columns = columns
    var sums = [Int](repeating: 0, count: columns * rows)
    var counts = sums
    means = sums
    grey.withSamples { shades in
      Self.forEachRun(of: grey, columns: columns) { block, start, count in
        var sum = 0
        repeating(count) { sum &+= Int(shades[start &+ $0]) }
        sums[block] += sum
        counts[block] += count
      }
    }
    repeating(columns * rows) { block in
      let column = block % columns
      let row = block / columns
      var sum = 0
      var count = 0
      for y in max(row - reach, 0)...min(row + reach, rows - 1) {
        for x in max(column - reach, 0)...min(column + reach, columns - 1) {
          sum += sums[y * columns + x]
          count += counts[y * columns + x]
        }
      }
      means[block] = sum / count
    }
  }

  /// Returns by how much each pixel is darker (with `ofDark`) or lighter than the local average, minus
  /// `floor`. With `ofDark`, an average of 200 and a floor of 50, a pixel of 120 gives 30, and one of 160
  /// gives 0.
  func contrast(ofDark: Bool, floor: Int) -> Bitmap {
    // Inverting the brightness turns light-on-dark into dark-on-light, so one loop handles both.
    let flip: UInt8 = ofDark ? 0 : 255
    return Bitmap(width: grey.width, height: grey.height) { output in
      grey.withSamples { shades in
        Self.forEachRun(of: grey, columns: columns) { block, start, count in
          let bound = UInt8(clamping: Int(UInt8(means[block]) ^ flip) - floor)
          repeating(count) {
            let shade = shades[start &+ $0] ^ flip
            output[start &+ $0] = max(bound, shade) &- shade
          }
        }
      }
    }
  }

  /// Visits each horizontal run of pixels that is within one block, with the index of that block.
  @inline(__always)
  private static func forEachRun(
    of grey: Bitmap, columns: Int, _ visit: (_ block: Int, _ start: Int, _ count: Int) -> Void
  ) {
    repeating(grey.height) { y in
      repeating(columns) { column in
        let x = column * blockSide
        visit(y / blockSide * columns + column, y * grey.width + x, min(blockSide, grey.width - x))
      }
    }
  }
}
