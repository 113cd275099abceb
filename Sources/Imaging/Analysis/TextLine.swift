/// One line of text on a picture, which may be slanted. It can be cut out as a straight strip for OCR.
struct TextLine {
  /// The height in pixels to which capital letters are scaled for OCR.
  private static let capitalHeight: Double = 26
  /// The margin around a line's strip, as a multiple of the line's height.
  private static let margin: Double = 0.55
  /// The widest gap within a line, as a multiple of the line's height. A wider gap ends the line.
  private static let widestGap: Double = 1.6

  /// An outlined caption of at least this height, in pixels, has the photo behind it erased. Smaller letters
  /// have no pure white pixels by which to tell them from the photo.
  private static let smallestCaption: Double = 20

  let contrast: PictureAnalysis.TextContrast
  private(set) var slope: Double = 0
  /// The position of the line's left end, measured along its slope from the picture's top left corner.
  private var start: Double = 0
  /// The position of the line's right end, measured like `start`.
  private var end: Double = 0
  /// The distance of the baseline from the picture's top left corner, at right angles to the line.
  private var baseline: Double = 0
  /// The height of the line's capital letters, in pixels.
  private var height: Double = 0
  /// The median brightness of the line's letters.
  private var shade: Int = 0

  /// Fits a line to `row`, and extends it over the other glyphs in its path: further words, punctuation and
  /// broken letters.
  init(_ row: [Glyph], among glyphs: [Glyph], contrast style: PictureAnalysis.TextContrast) {
    contrast = style
    var members = row
    for _ in 0..<2 {
      fit(members)
      let level = glyphs.filter { glyph in
        abs(centre(of: glyph).across - (baseline - height / 2)) < height * 0.75
          && Double(glyph.frame.height) < height * 2 + abs(slope) * Double(glyph.frame.width)
      }.map { (glyph: $0, span: span(of: $0)) }.sorted { $0.span.lowerBound < $1.span.lowerBound }
      let gap = height * Self.widestGap
      for (_, span) in level where span.lowerBound < end + gap { end = max(end, span.upperBound) }
      for (_, span) in level.reversed() where span.upperBound > start - gap {
        start = min(start, span.lowerBound)
      }
      let letters = level.filter {
        $0.span.overlaps(start...end) && Double($0.glyph.frame.height) > height * 0.55
      }
      if letters.count > members.count { members = letters.map(\.glyph) } else { break }
    }
  }

  /// Estimates the line's slope, baseline, height, ends and brightness from its glyphs.
  private mutating func fit(_ glyphs: [Glyph]) {
    func quantile(_ share: Double, of values: [Double]) -> Double {
      values.sorted()[Int(Double(values.count - 1) * share + 0.5)]
    }
    // Most letters sit on the baseline, so the median slope between pairs of them is the slope of the line.
    let few = stride(from: 0, to: glyphs.count, by: glyphs.count / 40 + 1).map { glyphs[$0].frame }
    let slopes = few.indices.flatMap { index in
      few[(index + 1)...].map {
        Double($0.bottom - few[index].bottom) / Double(max($0.middle.x - few[index].middle.x, 1))
      }
    }
    slope = slopes.isEmpty ? 0 : max(min(quantile(0.5, of: slopes), 1), -1)
    let heights = glyphs.map { max(Double($0.frame.height) - abs(slope) * Double($0.frame.width) * 0.5, 4) }
    baseline = quantile(0.5, of: zip(glyphs, heights).map { centre(of: $0).across + $1 / 2 })
    height = max(
      quantile(0.85, of: zip(glyphs, heights).map { baseline - centre(of: $0).across + $1 / 2 }), 4)
    let spans = glyphs.map(span)
    start = spans.map(\.lowerBound).min() ?? 0
    end = spans.map(\.upperBound).max() ?? 0
    shade = Int(quantile(0.5, of: glyphs.map { Double($0.shade) }))
  }

  private var cosine: Double { 1 / (1 + slope * slope).squareRoot() }

  /// Returns the glyph's centre in the line's coordinates: along the line, and at right angles to it.
  private func centre(of glyph: Glyph) -> (along: Double, across: Double) {
    let x = Double(glyph.frame.left + glyph.frame.right) / 2
    let y = Double(glyph.frame.top + glyph.frame.bottom) / 2
    return ((x + y * slope) * cosine, (y - x * slope) * cosine)
  }

  private func span(of glyph: Glyph) -> ClosedRange<Double> {
    let middle = centre(of: glyph).along
    let half = Double(glyph.frame.width) / 2
    return middle - half...middle + half
  }

  func covers(_ glyph: Glyph) -> Bool {
    let (along, across) = centre(of: glyph)
    return (start...end).contains(along)
      && (baseline - height * 1.1...baseline + height * 0.2).contains(across)
  }

  /// Converts a word's frame in `strip` to its frame on the picture, as if the picture had been straightened.
  /// `common` is the slope that most of the picture's lines have.
  func frame(of word: PixelRect, in strip: Bitmap, levelledBy common: Double) -> PixelRect {
    let step = height / Self.capitalHeight
    let middle = (start + end) / 2
    let x = (middle - baseline * slope) * cosine
    let y = (baseline + middle * slope) * cosine
    let left = x + y * common - Double(strip.width) * step / 2
    let bottom = y - x * common
    return PixelRect(
      left: Int(left + Double(word.left) * step), top: Int(bottom - height),
      right: Int(left + Double(word.right) * step), bottom: Int(bottom))
  }

  /// Returns the line as an image for OCR: horizontal, black on white and scaled to `capitalHeight`. `zoom`
  /// is the size of `grey` relative to the picture on which the line was found.
  func strip(from grey: Bitmap, zoom: Double) -> Bitmap {
    let levelled = levelled(from: grey, zoom: zoom)
    let flip: UInt8 = contrast.isDark ? 0 : 255
    var counts = [Int](repeating: 0, count: 256)
    for sample in levelled.samples { counts[Int(sample ^ flip)] += 1 }
    var remaining = levelled.area / 2
    let median =
      counts.firstIndex { count in
        remaining -= count
        return remaining < 0
      } ?? 255
    let darkest = Int(UInt8(shade) ^ flip)
    // `lightest` is the shade that becomes white. It is normally close to the median, which is the
    // background. Outlined white letters can be on any background, so they get a fixed value.
    let lightest = contrast.isOutlined ? 130 : max(median - (median - darkest) / 8, darkest + 1)
    let page = levelled.mapped {
      UInt8(clamping: (Int($0 ^ flip) - darkest) * 255 / max(lightest - darkest, 1))
    }
    guard contrast.isOutlined, height * zoom >= Self.smallestCaption else {
      return page.erasingRegionsAtEdges()
    }
    // The photo behind a caption has bright parts too. Only regions that are pure white and have a dark
    // outline are kept as letters.
    let bright = page.mapped { $0 < 225 ? 1 : 0 }
    return Bitmap(width: page.width, height: page.height) { output in
      output.update(repeating: 255, count: page.area)
      Region.forEach(in: bright) { region in
        var pure = 0
        region.forEachPixel { pure += page.samples[$0] < 40 ? 1 : 0 }
        guard pure * 8 >= region.area, region.hasDarkEdge(in: levelled, below: 100), region.frame.top > 0
        else { return }
        region.forEachPixel { output[$0] = page.samples[$0] }
      }
    }
  }

  /// Cuts the line out of `grey`, rotated to horizontal and scaled, with bilinear interpolation.
  private func levelled(from grey: Bitmap, zoom: Double) -> Bitmap {
    let step = height / Self.capitalHeight
    let margin = height * Self.margin
    let width = min(Int((end - start + margin * 2) / step) + 1, 8000)
    let rows = Int((height + margin * 2) / step)
    // When the line is scaled down, several samples are averaged for each pixel to avoid aliasing.
    let samples = min(max(Int((step * zoom).rounded()), 1), 3)
    let scaledCosine = cosine * zoom
    let scaledSine = slope * cosine * zoom
    return Bitmap(width: width, height: rows) { output in
      grey.withSamples { input in
        repeating(width * rows) { index in
          var sum = 0.0
          repeating(samples * samples) { sample in
            let along =
              start - margin + (Double(index % width) + (Double(sample % samples) + 0.5) / Double(samples))
              * step
            let across =
              baseline - height - margin * 0.9
              + (Double(index / width) + (Double(sample / samples) + 0.5) / Double(samples)) * step
            let x = min(max(along * scaledCosine - across * scaledSine - 0.5, 0), Double(grey.width) - 1.001)
            let y = min(max(along * scaledSine + across * scaledCosine - 0.5, 0), Double(grey.height) - 1.001)
            let pixel = input + Int(y) * grey.width + Int(x)
            let right = x - Double(Int(x))
            let below = y - Double(Int(y))
            let upper = Double(pixel[0]) * (1 - right) + Double(pixel[1]) * right
            let lower = Double(pixel[grey.width]) * (1 - right) + Double(pixel[grey.width + 1]) * right
            sum += upper * (1 - below) + lower * below
          }
          output[index] = UInt8(sum / Double(samples * samples))
        }
      }
    }
  }
}

extension Bitmap {
  /// Erases the dark regions that reach in from the top or bottom edge of a line's strip: parts of the
  /// neighbouring lines, or of the photo around a caption.
  fileprivate func erasingRegionsAtEdges() -> Bitmap {
    let dark = mapped { $0 < 170 ? 1 : 0 }
    return Bitmap(width: width, height: height) { output in
      withSamples { output.update(from: $0, count: area) }
      Region.forEach(in: dark) { region in
        guard region.frame.top == 0 || region.frame.bottom == height else { return }
        // A region of a letter's size is kept, since it may be a letter that touches the next line.
        guard region.frame.width > height || region.frame.height < height / 2 || region.frame.height == height
        else { return }
        region.forEachPixel { output[$0] = 255 }
      }
    }
  }
}
