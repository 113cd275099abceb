/// Whether a picture looks as if it holds text or a barcode. It takes milliseconds, where OCR takes seconds.
///
/// Text is a row of marks of like height that stand on plain ground. Grass and gravel have rows, and no such ground.
package struct Lettering {
  /// The size at which a picture is judged. The small print of a photographed page is still 5 pixels high.
  package static let pixels: Int = 3_200_000
  /// Dark and light print, and a bright caption, which at a low contrast runs into the photo behind it.
  private static let inks: [(isDark: Bool, floor: Int)] = [(true, 18), (false, 18), (false, 60)]

  /// Which kinds of print it has: true for dark on light.
  private(set) var prints: [Bool] = []
  /// Whether most of its text runs up or down.
  private(set) var isSideways: Bool = false
  /// What its level text covers, with room for words that were not made out, and how much that text descends.
  private(set) var block: (frame: Frame, slope: Double)?
  package private(set) var hasCode: Bool = false

  package var hasText: Bool { !prints.isEmpty }

  package init(of grey: Bitmap) {
    guard grey.shortSide >= 10, max(grey.width, grey.height) >= 24 else { return }
    let surround = Surround(of: grey)
    var (level, sideways): ([[Mark]], [[Mark]]) = ([], [])
    for (isDark, floor) in Self.inks where !prints.contains(isDark) {
      let marks = Self.marks(in: surround.contrast(ofDark: isDark, floor: floor), of: grey)
      let rows = [false, true].map { MarkRows(of: marks, on: grey, isSideways: $0) }
      if rows.contains(where: { !$0.lines.isEmpty }) { prints.append(isDark) }
      (level, sideways) = (level + rows[0].lines, sideways + rows[1].lines)
      hasCode = hasCode || rows.contains(where: \.hasBars) || Self.hasFinderPatterns(marks)
    }
    isSideways = sideways.joined().count > level.joined().count
    block = Self.block(of: level, in: grey)
  }

  private static func block(of lines: [[Mark]], in grey: Bitmap) -> (frame: Frame, slope: Double)? {
    guard var frame = lines.first?.first?.frame else { return nil }
    for mark in lines.joined() { frame.include(mark.frame) }
    let height = lines.joined().map(\.frame.height).sorted()[lines.joined().count / 2]
    // Most letters stand on the line, so the middle one of the slopes between them is the line's.
    let slopes = lines.flatMap { line in
      zip(line, line.dropFirst(line.count / 2)).map {
        Double($1.frame.bottom - $0.frame.bottom) / Double(max($1.frame.middle.x - $0.frame.middle.x, 1))
      }
    }.sorted()
    let roomy = Frame(
      left: max(frame.left - height * 6, 0), top: max(frame.top - height * 3, 0),
      right: min(frame.right + height * 6, grey.width), bottom: min(frame.bottom + height * 3, grey.height))
    return (roomy, slopes[slopes.count / 2])
  }

  private static func marks(in ink: Bitmap, of grey: Bitmap) -> [Mark] {
    var marks: [Mark] = []
    ink.read { strength in
      Region.forEach(in: ink, joiningCorners: true) { region in
        let frame = region.frame
        guard region.area >= 6, max(frame.width, frame.height) >= 3 else { return }
        var peak = region.runs[0].lowerBound
        region.forEachPixel { if strength[$0] > strength[peak] { peak = $0 } }
        guard strength[peak] >= 9 else { return }
        marks.append(
          Mark(
            frame: frame, area: region.area,
            isForked: region.runs.count * 4 >= frame.height * 5, shade: Int(grey.samples[peak])))
      }
    }
    return marks
  }

  /// A QR code has three corners that are each a square inside a ring, three modules wide within seven.
  private static func hasFinderPatterns(_ marks: [Mark]) -> Bool {
    let squares = marks.filter { abs($0.frame.width - $0.frame.height) * 3 <= $0.frame.width }
    let rings = squares.filter { $0.isForked && $0.frame.width >= 7 }
    let byCentre = Dictionary(grouping: squares) { [$0.frame.middle.x / 8, $0.frame.middle.y / 8] }
    return rings.count { ring in
      let (x, y, width) = (ring.frame.middle.x, ring.frame.middle.y, ring.frame.width)
      return [(-3, -3), (-3, 3), (3, -3), (3, 3)].contains { step in
        byCentre[[(x + step.0) / 8, (y + step.1) / 8], default: []].contains { core in
          let offset = abs(core.frame.middle.x - x) + abs(core.frame.middle.y - y)
          return offset * 10 <= width + 10 && (34...54).contains(core.frame.width * 100 / width)
            && core.area * 2 >= core.frame.width * core.frame.height
        }
      }
    } >= 2
  }
}
