/// Finds the areas of a picture that may hold a barcode. A barcode has dark and light pixels in similar
/// amounts throughout, and text does not.
enum BarcodeAreas {
  /// The side, in pixels, of the square cells that are tested.
  private static let cell: Int = 16
  private static let maxAreas: Int = 12

  /// Returns the areas that may hold a barcode, largest first, each with a margin for the barcode's quiet
  /// zone. The search repeats on ever smaller copies of the picture, to find barcodes whose bars or squares
  /// are large.
  static func frames(in grey: Bitmap) -> [PixelRect] {
    var frames: [PixelRect] = []
    var smaller = grey
    var zoom = 1
    while smaller.shortSide >= cell * 3 {
      let cells = chequeredCells(of: smaller)
      Region.forEach(in: cells) { region in
        guard hasSolidCore(region, in: cells) else { return }
        let area = region.frame.scaled(by: Double(cell * zoom))
        let margin = cell * zoom * 3 / 2
        guard
          !frames.contains(where: {
            $0.left <= area.left && $0.top <= area.top && $0.right >= area.right && $0.bottom >= area.bottom
          })
        else { return }
        frames.append(
          PixelRect(
            left: max(area.left - margin, 0), top: max(area.top - margin, 0),
            right: min(area.right + margin, grey.width), bottom: min(area.bottom + margin, grey.height)))
      }
      smaller = smaller.halved(toAtMost: smaller.area - 1)
      zoom *= 2
    }
    return Array(frames.sorted { $0.width * $0.height > $1.width * $1.height }.prefix(maxAreas))
  }

  /// Returns a mask with one pixel for each cell. It is 1 if the cell has a high contrast, many dark and many
  /// light pixels, and few in between.
  private static func chequeredCells(of grey: Bitmap) -> Bitmap {
    let columns = grey.width / cell
    let rows = grey.height / cell
    return Bitmap(width: columns, height: rows) { output in
      grey.withSamples { shades in
        repeating(columns * rows) { index in
          let corner = shades + index / columns * cell * grey.width + index % columns * cell
          var least: UInt8 = 255
          var most: UInt8 = 0
          repeating(cell) { y in
            repeating(cell) {
              let shade = corner[y &* grey.width &+ $0]
              least = min(least, shade)
              most = max(most, shade)
            }
          }
          guard most - least >= 110 else { return }
          let third = (most - least) / 3
          var dark = 0
          var light = 0
          repeating(cell * cell) {
            let shade = corner[$0 / cell &* grey.width &+ $0 % cell]
            dark &+= shade < least &+ third ? 1 : 0
            light &+= shade > most &- third ? 1 : 0
          }
          output[index] =
            min(dark, light) * 9 >= cell * cell * 2 && (dark + light) * 10 >= cell * cell * 7 ? 1 : 0
        }
      }
    }
  }

  /// Returns whether `region` contains a full square of 3 by 3 cells. Text does not, because of the space
  /// between its lines.
  private static func hasSolidCore(_ region: Region, in cells: Bitmap) -> Bool {
    region.area >= 9
      && region.runs.contains { run in
        run.dropLast(2).contains { corner in
          corner + cells.width * 2 + 2 < cells.area
            && (3..<9).allSatisfy { cells.samples[corner + $0 / 3 * cells.width + $0 % 3] != 0 }
        }
      }
  }
}
