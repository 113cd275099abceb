/// The lines of text on a picture, and whether it has a code. It takes milliseconds, where OCR takes seconds.
///
/// Text is a row of marks of like height that stand on plain ground. Grass and gravel have rows, and no such ground.
package struct Lettering {
  /// The size at which a picture is judged. The small print of a photographed page is still 5 pixels high.
  package static let pixels: Int = 3_200_000
  /// More lines are a pattern, or a page too fine to read.
  package static let mostLines: Int = 1500

  /// How print stands out from what is around it.
  struct Ink {
    let isDark: Bool
    /// The least contrast that counts.
    let floor: Int
    /// A caption is white on any photo, and set off by a dark edge.
    var isOutlined: Bool { floor == 0 }
  }

  /// Strong print comes first, since at a low contrast it runs into a pattern behind it.
  private static let inks: [Ink] = [
    Ink(isDark: false, floor: 0), Ink(isDark: true, floor: 50), Ink(isDark: true, floor: 18),
    Ink(isDark: false, floor: 18),
  ]

  /// Of the picture that was judged.
  package let width: Int
  private(set) var lines: [TextLine] = []
  /// Whether most of its text runs up or down.
  package private(set) var isSideways: Bool = false
  /// Where a barcode may lie.
  private(set) var codes: [Frame] = []

  package var hasText: Bool { !lines.isEmpty || isSideways }
  package var hasCode: Bool { !codes.isEmpty }
  package var hasTooManyLines: Bool { lines.count >= Self.mostLines }
  var slope: Double { lines.isEmpty ? 0 : lines.map(\.slope).sorted()[lines.count / 2] }

  package init(of grey: Bitmap) {
    width = grey.width
    guard grey.shortSide >= 10, max(grey.width, grey.height) >= 24 else { return }
    let surround = Surround(of: grey)
    var (rows, doubtful): ([(row: [Mark], ink: Int)], [(row: [Mark], ink: Int)]) = ([], [])
    var (all, level, sideways, hasPattern): ([[Mark]], Int, Int, Bool) = ([], 0, 0, false)
    for (index, ink) in Self.inks.enumerated() {
      // A caption's strength is how far above light grey it is.
      let marks = Self.marks(
        in: ink.isOutlined
          ? grey.mapped { max($0, 170) &- 170 } : surround.contrast(ofDark: ink.isDark, floor: ink.floor),
        of: grey)
      let found = [false, true].map { MarkRows(of: marks, on: grey, isSideways: $0) }
      all.append(marks)
      (rows, doubtful) = (
        rows + found[0].lines.map { ($0, index) }, doubtful + found[0].doubtfulLines.map { ($0, index) }
      )
      (level, sideways) = (level + found[0].lines.joined().count, sideways + found[1].lines.joined().count)
      hasPattern = hasPattern || found.contains(where: \.hasBars) || Self.hasFinderPatterns(marks)
    }
    isSideways = sideways > level
    codes =
      CodeAreas.frames(in: grey)
      + (hasPattern ? [Frame(left: 0, top: 0, right: grey.width, bottom: grey.height)] : [])
    // The longest row of a line starts it, and a caption's counts double. A doubtful row is read only where
    // there is other text.
    for (row, ink) in rows.sorted(by: {
      $0.row.count * ($0.ink == 0 ? 2 : 1) > $1.row.count * ($1.ink == 0 ? 2 : 1)
    })
      + (rows.count < 2 ? [] : doubtful.sorted { $0.row.count > $1.row.count })
    where !hasTooManyLines {
      let probes = [row[0], row[row.count / 2], row[row.count - 1]]
      guard probes.count(where: { mark in lines.contains { $0.covers(mark) } }) < 2 else { continue }
      lines.append(TextLine(row, among: all[ink], ink: Self.inks[ink]))
    }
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
            isForked: region.runs.count * 4 >= frame.height * 5, shade: Int(grey.samples[peak]),
            isOutlined: region.hasDarkEdge(in: grey, below: 70)))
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

extension Region {
  /// Whether it is bright, and nearly black lies just beside most of its rows.
  func hasDarkEdge(in grey: Bitmap, below limit: UInt8) -> Bool {
    grey.read { shades in
      let dark = runs.count { run in
        run.lowerBound >= 2 && run.upperBound + 1 < grey.area && shades[run.lowerBound] > 130
          && min(shades[run.lowerBound - 1], shades[run.lowerBound - 2]) < limit
          && min(shades[run.upperBound], shades[run.upperBound + 1]) < limit
      }
      return dark * 3 > runs.count * 2
    }
  }
}
