/// One line of text on a picture, at any slant.
struct TextLine {
  /// The height in pixels at which capitals are given to the recogniser, and the margin around them in such heights.
  private static let (capitals, margin): (Double, Double) = (26, 0.55)
  /// In heights of a capital. A wider gap ends the line.
  private static let widestGap: Double = 1.6

  /// Smaller letters have no pure pixels.
  private static let smallestCaption: Double = 20

  let ink: Lettering.Ink
  private(set) var slope: Double = 0
  /// Along the line, and across it from the picture's corner.
  private var (start, end, baseline): (Double, Double, Double) = (0, 0, 0)
  private var height: Double = 0
  private var shade: Int = 0

  /// Grows a row of like marks over the others on its way: further words, punctuation and broken letters.
  init(_ row: [Mark], among marks: [Mark], ink: Lettering.Ink) {
    self.ink = ink
    var members = row
    for _ in 0..<2 {
      fit(members)
      let level = marks.filter { mark in
        abs(place(of: mark).across - (baseline - height / 2)) < height * 0.75
          && Double(mark.frame.height) < height * 2 + abs(slope) * Double(mark.frame.width)
      }.map { (mark: $0, span: span(of: $0)) }.sorted { $0.span.lowerBound < $1.span.lowerBound }
      let gap = height * Self.widestGap
      for (_, span) in level where span.lowerBound < end + gap { end = max(end, span.upperBound) }
      for (_, span) in level.reversed() where span.upperBound > start - gap {
        start = min(start, span.lowerBound)
      }
      let letters = level.filter {
        $0.span.overlaps(start...end) && Double($0.mark.frame.height) > height * 0.55
      }
      if letters.count > members.count { members = letters.map(\.mark) } else { break }
    }
  }

  private mutating func fit(_ marks: [Mark]) {
    func quantile(_ share: Double, of values: [Double]) -> Double {
      values.sorted()[Int(Double(values.count - 1) * share + 0.5)]
    }
    // Most letters stand on the line, so the middle one of the slopes between them is the line's.
    let few = stride(from: 0, to: marks.count, by: marks.count / 40 + 1).map { marks[$0].frame }
    let slopes = few.indices.flatMap { index in
      few[(index + 1)...].map {
        Double($0.bottom - few[index].bottom) / Double(max($0.middle.x - few[index].middle.x, 1))
      }
    }
    slope = slopes.isEmpty ? 0 : max(min(quantile(0.5, of: slopes), 1), -1)
    let heights = marks.map { max(Double($0.frame.height) - abs(slope) * Double($0.frame.width) * 0.5, 4) }
    baseline = quantile(0.5, of: zip(marks, heights).map { place(of: $0).across + $1 / 2 })
    height = max(quantile(0.85, of: zip(marks, heights).map { baseline - place(of: $0).across + $1 / 2 }), 4)
    let spans = marks.map(span)
    (start, end) = (spans.map(\.lowerBound).min() ?? 0, spans.map(\.upperBound).max() ?? 0)
    shade = Int(quantile(0.5, of: marks.map { Double($0.shade) }))
  }

  private var cosine: Double { 1 / (1 + slope * slope).squareRoot() }

  private func place(of mark: Mark) -> (along: Double, across: Double) {
    let (x, y) = (
      Double(mark.frame.left + mark.frame.right) / 2, Double(mark.frame.top + mark.frame.bottom) / 2
    )
    return ((x + y * slope) * cosine, (y - x * slope) * cosine)
  }

  private func span(of mark: Mark) -> ClosedRange<Double> {
    let (middle, half) = (place(of: mark).along, Double(mark.frame.width) / 2)
    return middle - half...middle + half
  }

  func covers(_ mark: Mark) -> Bool {
    let (along, across) = place(of: mark)
    return (start...end).contains(along)
      && (baseline - height * 1.1...baseline + height * 0.2).contains(across)
  }

  /// Where a word of ``strip(from:zoom:)`` lies on a picture that is turned to make `common` level.
  func frame(of word: Frame, in strip: Bitmap, levelledBy common: Double) -> Frame {
    let (step, middle) = (height / Self.capitals, (start + end) / 2)
    let (x, y) = ((middle - baseline * slope) * cosine, (baseline + middle * slope) * cosine)
    let (left, bottom) = (x + y * common - Double(strip.width) * step / 2, y - x * common)
    return Frame(
      left: Int(left + Double(word.left) * step), top: Int(bottom - height),
      right: Int(left + Double(word.right) * step), bottom: Int(bottom))
  }

  /// The line alone: level, black on white, and at the recogniser's size. `zoom` is how much larger `grey` is.
  func strip(from grey: Bitmap, zoom: Double) -> Bitmap {
    let levelled = levelled(from: grey, zoom: zoom)
    let flip: UInt8 = ink.isDark ? 0 : 255
    var counts = [Int](repeating: 0, count: 256)
    for sample in levelled.samples { counts[Int(sample ^ flip)] += 1 }
    var left = levelled.area / 2
    let median =
      counts.firstIndex { count in
        left -= count
        return left < 0
      } ?? 255
    let darkest = Int(UInt8(shade) ^ flip)
    // White letters with an outline have no ground but that.
    let lightest = ink.isOutlined ? 130 : max(median - (median - darkest) / 8, darkest + 1)
    let page = levelled.mapped {
      UInt8(clamping: (Int($0 ^ flip) - darkest) * 255 / max(lightest - darkest, 1))
    }
    guard ink.isOutlined, height * zoom >= Self.smallestCaption else {
      return page.withoutWhatEntersFromOutside()
    }
    // Of all that is bright, only the letters are pure white and have a dark edge.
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

  private func levelled(from grey: Bitmap, zoom: Double) -> Bitmap {
    let (step, margin) = (height / Self.capitals, height * Self.margin)
    let (width, rows) = (
      min(Int((end - start + margin * 2) / step) + 1, 8000), Int((height + margin * 2) / step)
    )
    // Several samples for each pixel, where the line is shrunk.
    let samples = min(max(Int((step * zoom).rounded()), 1), 3)
    let (cosine, sine) = (cosine * zoom, slope * cosine * zoom)
    return Bitmap(width: width, height: rows) { output in
      grey.read { input in
        repeating(width * rows) { index in
          var sum = 0.0
          repeating(samples * samples) { sample in
            let along =
              start - margin + (Double(index % width) + (Double(sample % samples) + 0.5) / Double(samples))
              * step
            let across =
              baseline - height - margin * 0.9
              + (Double(index / width) + (Double(sample / samples) + 0.5) / Double(samples)) * step
            let x = min(max(along * cosine - across * sine - 0.5, 0), Double(grey.width) - 1.001)
            let y = min(max(along * sine + across * cosine - 0.5, 0), Double(grey.height) - 1.001)
            let (pixel, right, below) = (
              input + Int(y) * grey.width + Int(x), x - Double(Int(x)), y - Double(Int(y))
            )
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
  /// Erases the lines above and below, and the photo around a caption.
  fileprivate func withoutWhatEntersFromOutside() -> Bitmap {
    let ink = mapped { $0 < 170 ? 1 : 0 }
    return Bitmap(width: width, height: height) { output in
      read { output.update(from: $0, count: area) }
      Region.forEach(in: ink) { region in
        guard region.frame.top == 0 || region.frame.bottom == height else { return }
        // A letter that touches its neighbour's tail is still a letter.
        guard region.frame.width > height || region.frame.height < height / 2 || region.frame.height == height
        else { return }
        region.forEachPixel { output[$0] = 255 }
      }
    }
  }
}
