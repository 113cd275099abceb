/// The text and icons of a screen, separated from the background and redrawn in black on white for OCR.
///
/// Tesseract separates text from background at a single brightness, which loses grey captions and white text
/// on a coloured card. Here each letter is measured against its own background, so light, dark and mixed
/// screens all give the same result.
struct ScreenForeground {
  /// One connected part of the foreground: a letter, an icon or a photograph.
  struct Element {
    let frame: PixelRect
    let area: Int
    /// Whether the element has a crisp edge, which a blur would have removed.
    let isSharp: Bool
  }

  /// The lowest contrast that counts as foreground. Anything fainter is noise.
  private static let faintest: UInt8 = 12
  /// An element with at least this contrast is drawn fully black. Fainter elements stay grey, so that specks
  /// of noise do not look like text.
  private static let fullStrength: Int = 40

  /// The foreground in black on white, at the size of the screen.
  let page: Bitmap
  let elements: [Element]

  /// Whether the screen may have large letters. These need a second pass at a smaller size, because they can
  /// be mistaken for background here, or for pictures by Tesseract.
  let mayHaveLargeLetters: Bool

  init(of grey: Bitmap, sparingLetters: Bool = false) {
    let background = ScreenBackground(of: grey, sparingLetters: sparingLetters)
    let contrast = background.contrast()
    var found: [Element] = []
    page = Bitmap(width: grey.width, height: grey.height) { output in
      output.update(repeating: 255, count: grey.area)
      contrast.withSamples { strength in
        Region.forEach(in: Self.maskWithoutHorizontalLines(contrast)) { region in
          if Self.isSideOfBox(region, in: contrast) || Self.isBox(region, in: contrast) { return }
          var peak = 0
          region.forEachPixel { peak = max(peak, Int(strength[$0])) }
          let full = max(peak, Self.fullStrength)
          region.forEachPixel { output[$0] = UInt8(255 - Int(strength[$0]) * 255 / full) }
          guard peak * 2 >= Self.fullStrength, region.frame.height > 2, region.area > 5 else { return }
          let isSharp = Self.steepestStep(in: region, of: grey) * 3 > peak
          found.append(Element(frame: region.frame, area: region.area, isSharp: isSharp))
        }
      }
    }
    elements = found
    mayHaveLargeLetters =
      background.hasLetterShapedSurfaces
      || found.contains { $0.isSharp && $0.frame.height > grey.shortSide / 14 }
  }

  /// Returns a mask of the foreground pixels without separators and underlines, which would join the letters
  /// that they touch into one region.
  private static func maskWithoutHorizontalLines(_ contrast: Bitmap) -> Bitmap {
    let width = contrast.width
    let side = contrast.shortSide
    let gap = (side / 150 + 2) * width
    return Bitmap(width: width, height: contrast.height) { output in
      contrast.withSamples { strength in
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

  /// Returns whether `region` is a border, such as the box around one digit of a one-time code. Unlike a
  /// large `0`, a border has almost all its pixels at the edges of its frame.
  private static func isBox(_ region: Region, in contrast: Bitmap) -> Bool {
    let frame = region.frame
    let width = contrast.width
    guard min(frame.width, frame.height) > contrast.shortSide / 16 else { return false }
    let margin = min(frame.width, frame.height) / 16
    var inside = 0
    region.forEachPixel { index in
      let x = index % width
      let y = index / width
      if min(x - frame.left, frame.right - 1 - x, y - frame.top, frame.bottom - 1 - y) > margin {
        inside += 1
      }
    }
    return inside * 10 < region.area
  }

  /// Returns whether `region` is a tall, narrow arc. Such an arc is the rounded end of a text field's border,
  /// which OCR would read as a bracket.
  private static func isSideOfBox(_ region: Region, in contrast: Bitmap) -> Bool {
    let frame = region.frame
    let width = contrast.width
    guard frame.height * 2 > frame.width * 5, frame.height > contrast.shortSide / 14 else { return false }
    func column(at row: Int) -> Int {
      region.runs.first { $0.lowerBound / width == row }.map { $0.lowerBound % width + $0.count / 2 } ?? 0
    }
    let middle = column(at: frame.top + frame.height / 2)
    let bends = [frame.top, frame.bottom - 1].map { (column(at: $0) - middle) * 3 }
    return bends.allSatisfy { $0 > frame.width } || bends.allSatisfy { $0 < -frame.width }
  }

  /// Returns the largest difference in brightness between a pixel of `region` and its left or upper
  /// neighbour.
  private static func steepestStep(in region: Region, of grey: Bitmap) -> Int {
    grey.withSamples { shades in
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
