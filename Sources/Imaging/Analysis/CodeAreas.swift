/// Finds where a barcode of any kind may lie: an area that is black and white in like parts all over, as text is not.
enum CodeAreas {
  private static let cell: Int = 16
  private static let mostAreas: Int = 12

  /// Each with a quiet zone around it. A code with large modules shows once the picture has been halved.
  static func frames(in grey: Bitmap) -> [Frame] {
    var (frames, smaller, zoom): ([Frame], Bitmap, Int) = ([], grey, 1)
    while smaller.shortSide >= cell * 3 {
      let cells = chequeredCells(of: smaller)
      Region.forEach(in: cells) { region in
        guard hasSolidCore(region, in: cells) else { return }
        let (area, room) = (region.frame.scaled(by: Double(cell * zoom)), cell * zoom * 3 / 2)
        guard
          !frames.contains(where: {
            $0.left <= area.left && $0.top <= area.top && $0.right >= area.right && $0.bottom >= area.bottom
          })
        else { return }
        frames.append(
          Frame(
            left: max(area.left - room, 0), top: max(area.top - room, 0),
            right: min(area.right + room, grey.width), bottom: min(area.bottom + room, grey.height)))
      }
      (smaller, zoom) = (smaller.halved(toAtMost: smaller.area - 1), zoom * 2)
    }
    return Array(frames.sorted { $0.width * $0.height > $1.width * $1.height }.prefix(mostAreas))
  }

  private static func chequeredCells(of grey: Bitmap) -> Bitmap {
    let (columns, rows) = (grey.width / cell, grey.height / cell)
    return Bitmap(width: columns, height: rows) { output in
      grey.read { shades in
        repeating(columns * rows) { index in
          let corner = shades + index / columns * cell * grey.width + index % columns * cell
          var (least, most, dark, light): (UInt8, UInt8, Int, Int) = (255, 0, 0, 0)
          repeating(cell) { y in
            repeating(cell) {
              (least, most) = (
                min(least, corner[y &* grey.width &+ $0]), max(most, corner[y &* grey.width &+ $0])
              )
            }
          }
          guard most - least >= 110 else { return }
          let third = (most - least) / 3
          repeating(cell * cell) {
            let shade = corner[$0 / cell &* grey.width &+ $0 % cell]
            (dark, light) = (
              dark &+ (shade < least &+ third ? 1 : 0), light &+ (shade > most &- third ? 1 : 0)
            )
          }
          output[index] =
            min(dark, light) * 9 >= cell * cell * 2 && (dark + light) * 10 >= cell * cell * 7 ? 1 : 0
        }
      }
    }
  }

  /// Three cells by three, which no line of text has between its neighbours.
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
