/// The brightness around each part of a grey picture, against which print shows in any light.
struct Surround {
  private static let blockSide: Int = 16

  private let grey: Bitmap
  private let columns: Int
  private var means: [Int]

  init(of grey: Bitmap) {
    // It averages over so many blocks on each side.
    let (side, reach) = (Self.blockSide, 2)
    let (columns, rows) = ((grey.width + side - 1) / side, (grey.height + side - 1) / side)
    (self.grey, self.columns) = (grey, columns)
    var sums = [Int](repeating: 0, count: columns * rows)
    var counts = sums
    means = sums
    grey.read { shades in
      Self.forEachStretch(of: grey, columns: columns) { block, start, count in
        var sum = 0
        repeating(count) { sum &+= Int(shades[start &+ $0]) }
        sums[block] += sum
        counts[block] += count
      }
    }
    repeating(columns * rows) { block in
      let (column, row) = (block % columns, block / columns)
      var (sum, count) = (0, 0)
      for y in max(row - reach, 0)...min(row + reach, rows - 1) {
        for x in max(column - reach, 0)...min(column + reach, columns - 1) {
          (sum, count) = (sum + sums[y * columns + x], count + counts[y * columns + x])
        }
      }
      means[block] = sum / count
    }
  }

  /// How much darker, or else lighter, each pixel is than its surround. Less than `floor` becomes zero.
  func contrast(ofDark: Bool, floor: Int) -> Bitmap {
    // Flipping every bit turns light on dark into dark on light.
    let flip: UInt8 = ofDark ? 0 : 255
    return Bitmap(width: grey.width, height: grey.height) { output in
      grey.read { shades in
        Self.forEachStretch(of: grey, columns: columns) { block, start, count in
          let bound = UInt8(clamping: Int(UInt8(means[block]) ^ flip) - floor)
          repeating(count) {
            let shade = shades[start &+ $0] ^ flip
            output[start &+ $0] = max(bound, shade) &- shade
          }
        }
      }
    }
  }

  /// Visits the pixels of one row that lie in one block.
  @inline(__always)
  private static func forEachStretch(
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
