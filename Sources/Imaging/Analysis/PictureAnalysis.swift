/// The lines of text and the possible barcodes on a picture, found without OCR.
///
/// The analysis takes milliseconds where OCR takes seconds, so it decides which pictures are read. Text is a
/// row of glyphs of similar height on a plain background. A photo of a receipt gives one ``TextLine`` for
/// each printed line. A photo of gravel gives none, because its rows have no plain background.
package struct PictureAnalysis {
  /// The most pixels that a picture should have when it is analysed. At this size, the small print of a
  /// photographed page is still 5 pixels high.
  package static let maxPixels: Int = 3_200_000
  /// The most lines that are collected. A picture with more shows a pattern, or print too fine to read.
  package static let maxLines: Int = 1500

  /// One way in which text can stand out from its background. Each is searched for in a separate pass.
  struct TextContrast {
    /// True for dark text on a light background, and false for light text on a dark one.
    let isDark: Bool
    /// A pixel counts as text if it differs from the background's brightness by more than this. The special
    /// value 0 means that the pass looks for outlined text instead.
    let floor: Int
    /// Whether this pass looks for captions: white letters with a dark outline, on any background.
    var isOutlined: Bool { floor == 0 }
  }

  /// The passes, in order. High-contrast text is searched for first, because at a low threshold it merges
  /// with any pattern behind it.
  private static let passes: [TextContrast] = [
    TextContrast(isDark: false, floor: 0), TextContrast(isDark: true, floor: 50),
    TextContrast(isDark: true, floor: 18),
    TextContrast(isDark: false, floor: 18),
  ]

  /// The width of the analysed picture, for scaling positions to a larger copy of it.
  package let width: Int
  private(set) var lines: [TextLine] = []
  /// Whether most of the picture's text runs vertically.
  package private(set) var isSideways: Bool = false
  /// The areas that may hold a barcode.
  private(set) var barcodeAreas: [PixelRect] = []

  package var hasText: Bool { !lines.isEmpty || isSideways }
  package var mayHaveBarcode: Bool { !barcodeAreas.isEmpty }
  package var hasTooManyLines: Bool { lines.count >= Self.maxLines }
  /// The median slope of the lines, or 0 if there are none.
  var slope: Double { lines.isEmpty ? 0 : lines.map(\.slope).sorted()[lines.count / 2] }

  package init(of grey: Bitmap) {
    width = grey.width
    guard grey.shortSide >= 10, max(grey.width, grey.height) >= 24 else { return }
    let brightness = LocalBrightness(of: grey)
    var rows: [(row: [Glyph], pass: Int)] = []
    var doubtful: [(row: [Glyph], pass: Int)] = []
    var glyphsByPass: [[Glyph]] = []
    var horizontalGlyphs = 0
    var verticalGlyphs = 0
    var hasBarcodePattern = false
    for (pass, style) in Self.passes.enumerated() {
      // For white captions, the contrast is how far a pixel's brightness is above light grey (170).
      let contrast =
        style.isOutlined
        ? grey.mapped { max($0, 170) &- 170 } : brightness.contrast(ofDark: style.isDark, floor: style.floor)
      let glyphs = Self.glyphs(in: contrast, of: grey)
      let horizontal = GlyphRows(of: glyphs, on: grey, isSideways: false)
      let vertical = GlyphRows(of: glyphs, on: grey, isSideways: true)
      glyphsByPass.append(glyphs)
      rows += horizontal.lines.map { ($0, pass) }
      doubtful += horizontal.doubtfulLines.map { ($0, pass) }
      horizontalGlyphs += horizontal.lines.joined().count
      verticalGlyphs += vertical.lines.joined().count
      hasBarcodePattern =
        hasBarcodePattern || horizontal.hasBars || vertical.hasBars || Self.hasFinderPatterns(glyphs)
    }
    isSideways = verticalGlyphs > horizontalGlyphs
    barcodeAreas = BarcodeAreas.frames(in: grey) + (hasBarcodePattern ? [grey.bounds] : [])

    // Several passes can find the same line, so the longest rows go first, and a row that an earlier line
    // covers is skipped. An outlined caption (pass 0) is ranked as if it were twice as long. Doubtful rows
    // are used only if the passes found at least two likely ones.
    var candidates = rows.sorted {
      $0.row.count * ($0.pass == 0 ? 2 : 1) > $1.row.count * ($1.pass == 0 ? 2 : 1)
    }
    if rows.count >= 2 { candidates += doubtful.sorted { $0.row.count > $1.row.count } }
    for (row, pass) in candidates where !hasTooManyLines {
      let probes = [row[0], row[row.count / 2], row[row.count - 1]]
      guard probes.count(where: { glyph in lines.contains { $0.covers(glyph) } }) < 2 else { continue }
      lines.append(TextLine(row, among: glyphsByPass[pass], contrast: Self.passes[pass]))
    }
  }

  /// Returns the connected regions of `contrast` that are large enough, and stand out enough, to be letters.
  private static func glyphs(in contrast: Bitmap, of grey: Bitmap) -> [Glyph] {
    var glyphs: [Glyph] = []
    contrast.withSamples { strength in
      Region.forEach(in: contrast, joiningCorners: true) { region in
        let frame = region.frame
        guard region.area >= 6, max(frame.width, frame.height) >= 3 else { return }
        var peak = region.runs[0].lowerBound
        region.forEachPixel { if strength[$0] > strength[peak] { peak = $0 } }
        guard strength[peak] >= 9 else { return }
        glyphs.append(
          Glyph(
            frame: frame, area: region.area,
            isForked: region.runs.count * 4 >= frame.height * 5, shade: Int(grey.samples[peak]),
            isOutlined: region.hasDarkEdge(in: grey, below: 70)))
      }
    }
    return glyphs
  }

  /// Returns whether at least two of a QR code's three finder patterns are among the glyphs. Each is a solid
  /// square 3 modules wide, centred in a ring 7 modules wide.
  private static func hasFinderPatterns(_ glyphs: [Glyph]) -> Bool {
    let squares = glyphs.filter { abs($0.frame.width - $0.frame.height) * 3 <= $0.frame.width }
    let rings = squares.filter { $0.isForked && $0.frame.width >= 7 }
    let byCentre = Dictionary(grouping: squares) { [$0.frame.middle.x / 8, $0.frame.middle.y / 8] }
    return rings.count { ring in
      let (x, y) = ring.frame.middle
      let width = ring.frame.width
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
  /// Returns whether most rows of the region are bright and have a pixel darker than `limit` just outside
  /// both ends, as an outlined white letter does.
  func hasDarkEdge(in grey: Bitmap, below limit: UInt8) -> Bool {
    grey.withSamples { shades in
      let dark = runs.count { run in
        run.lowerBound >= 2 && run.upperBound + 1 < grey.area && shades[run.lowerBound] > 130
          && min(shades[run.lowerBound - 1], shades[run.lowerBound - 2]) < limit
          && min(shades[run.upperBound], shades[run.upperBound + 1]) < limit
      }
      return dark * 3 > runs.count * 2
    }
  }
}
