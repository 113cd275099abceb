/// What is drawn on a screen's surfaces, redrawn black on white.
///
/// Tesseract splits a page at one brightness, which loses grey captions and white text on a coloured
/// card. Here each letter is measured against what lies behind it, so light, dark and mixed screens
/// all come out alike.
struct Ink {
  /// A letter, an icon or a photograph.
  struct Mark {
    let frame: Frame
    let area: Int
    let isSharp: Bool
  }

  /// Contrast below this is noise.
  private static let faintest: UInt8 = 12
  /// Marks with less contrast than this are not darkened all the way, so specks stay light.
  private static let fullStrength: Int = 40

  let page: Bitmap
  let marks: [Mark]

  /// Whether there may be large letters, which the page lacks or tesseract takes for pictures.
  let mayHaveLargeLetters: Bool

  init(of grey: Bitmap, sparingLetters: Bool = false) {
    let backdrop = Backdrop(of: grey, sparingLetters: sparingLetters)
    let contrast = backdrop.contrast()
    var marks: [Mark] = []
    page = Bitmap(width: grey.width, height: grey.height) { output in
      output.update(repeating: 255, count: grey.area)
      contrast.read { strength in
        Region.forEach(in: Self.withoutRules(contrast)) { region in
          if Self.isSideOfBox(region, in: contrast) || Self.isBox(region, in: contrast) { return }
          var peak = 0
          region.forEachPixel { peak = max(peak, Int(strength[$0])) }
          let full = max(peak, Self.fullStrength)
          region.forEachPixel { output[$0] = UInt8(255 - Int(strength[$0]) * 255 / full) }
          guard peak * 2 >= Self.fullStrength, region.frame.height > 2, region.area > 5 else { return }
          let isSharp = Self.steepestStep(in: region, of: grey) * 3 > peak
          marks.append(Mark(frame: region.frame, area: region.area, isSharp: isSharp))
        }
      }
    }
    self.marks = marks
    mayHaveLargeLetters =
      backdrop.hasDoubtfulSurfaces || marks.contains { $0.isSharp && $0.frame.height > grey.shortSide / 14 }
  }

  /// The pixels that stand out, less separators and underlines, which would join the letters they touch.
  private static func withoutRules(_ contrast: Bitmap) -> Bitmap {
    let (width, side) = (contrast.width, contrast.shortSide)
    let gap = (side / 150 + 2) * width
    return Bitmap(width: width, height: contrast.height) { output in
      contrast.read { strength in
        func isClear(_ index: Int) -> Bool {
          index < 0 || index >= contrast.area || strength[index] < faintest
        }
        for row in stride(from: 0, to: contrast.area, by: width) {
          var start = row
          repeating(width + 1) { x in
            let end = row + x
            if x < width, strength[end] >= faintest { return }
            let isLong = end - start > side / 6
            repeating(end - start) {
              let index = start + $0
              if !(isLong && isClear(index + gap)) { output[index] = 1 }
            }
            start = end + 1
          }
        }
      }
    }
  }

  /// The border around one digit of a code. Unlike a large `0`, it keeps to the edges of its frame.
  private static func isBox(_ region: Region, in contrast: Bitmap) -> Bool {
    let (frame, width) = (region.frame, contrast.width)
    guard min(frame.width, frame.height) > contrast.shortSide / 16 else { return false }
    let margin = min(frame.width, frame.height) / 16
    var inside = 0
    region.forEachPixel { index in
      let (x, y) = (index % width, index / width)
      if min(x - frame.left, frame.right - 1 - x, y - frame.top, frame.bottom - 1 - y) > margin {
        inside += 1
      }
    }
    return inside * 10 < region.area
  }

  /// A tall, narrow arc is what remains of a text field's border. It would be read as a bracket.
  private static func isSideOfBox(_ region: Region, in contrast: Bitmap) -> Bool {
    let (frame, width) = (region.frame, contrast.width)
    guard frame.height * 2 > frame.width * 5, frame.height > contrast.shortSide / 14 else { return false }
    func column(at row: Int) -> Int {
      region.runs.first { $0.lowerBound / width == row }.map { $0.lowerBound % width + $0.count / 2 } ?? 0
    }
    let middle = column(at: frame.top + frame.height / 2)
    let bends = [frame.top, frame.bottom - 1].map { (column(at: $0) - middle) * 3 }
    return bends.allSatisfy { $0 > frame.width } || bends.allSatisfy { $0 < -frame.width }
  }

  private static func steepestStep(in region: Region, of grey: Bitmap) -> Int {
    grey.read { shades in
      var steepest = 0
      region.forEachPixel { index in
        guard index % grey.width > 0, index >= grey.width else { return }
        let shade = Int(shades[index])
        steepest = max(
          steepest, abs(shade - Int(shades[index - 1])), abs(shade - Int(shades[index - grey.width])))
      }
      return steepest
    }
  }
}
