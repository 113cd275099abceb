import ResidueModel

/// The background of a screen: the large, smooth surfaces that text is drawn on, such as the page, bars,
/// cards and buttons.
struct ScreenBackground {
  /// The largest difference in brightness between neighbouring pixels of one surface. It allows for gradients
  /// and compression noise.
  private static let roughness: UInt8 = 6

  private let grey: Bitmap
  /// 1 for each pixel that belongs to a surface, and 0 for the others.
  private let mask: Bitmap

  /// Whether any surface has the size and proportions of a large bold letter, and so might be text.
  let hasLetterShapedSurfaces: Bool

  /// Finds the surfaces of a grey screen. With `sparingLetters`, a surface that might be a large letter is
  /// left in the foreground.
  init(of grey: Bitmap, sparingLetters: Bool) {
    self.grey = grey
    let side = grey.shortSide
    var foundLetterShape = false
    mask = Bitmap(width: grey.width, height: grey.height) { output in
      Region.forEach(in: Self.smoothPixels(of: grey)) { region in
        // The strokes of bold letters are smooth too, so a region counts as a surface only if it is large, or
        // is solid like a button.
        let frame = region.frame
        let narrow = min(frame.width, frame.height)
        // An underlined word forms one long, thin region, and so does a badge. Only the badge is a surface,
        // and it is told apart by its top edge, which runs along most of its width.
        let hasTop = {
          region.runs.contains {
            $0.count * 2 > frame.width && $0.lowerBound / grey.width < frame.top + narrow / 4
          }
        }
        let isLarge =
          max(frame.width, frame.height) > side / 5 && (narrow > side / 10 || narrow > side / 100 && hasTop())
        let isButton = narrow > side / 18 && region.area * 5 > frame.width * frame.height * 3
        guard isLarge || isButton else { return }
        let isLetterShaped = frame.height < side * 2 / 5 && frame.width * 4 < frame.height * 5
        foundLetterShape = foundLetterShape || isLetterShaped
        if !(isLetterShaped && sparingLetters) { region.forEachPixel { output[$0] = 1 } }
      }
    }
    hasLetterShapedSurfaces = foundLetterShape
  }

  /// Returns a mask with 1 for each pixel that differs by at most `roughness` from its four neighbours.
  private static func smoothPixels(of grey: Bitmap) -> Bitmap {
    let width = grey.width
    let height = grey.height
    return Bitmap(width: width, height: height) { output in
      output.update(repeating: 1, count: grey.area)
      grey.withSamples { input in
        /// Clears the mask for each of `count` pixels that differs too much from the pixel `distance` further
        /// on. The loop has no branches, so that the compiler can vectorise it.
        func clearEdges(_ count: Int, from start: Int, neighbourAt distance: Int) {
          let own = input + start
          let others = own + distance
          let mask = output + start
          repeating(count) {
            mask[$0] &= max(own[$0], others[$0]) &- min(own[$0], others[$0]) > roughness ? 0 : 1
          }
        }
        repeating(height) { y in
          clearEdges(width - 1, from: y * width, neighbourAt: 1)
          clearEdges(width - 1, from: y * width + 1, neighbourAt: -1)
        }
        clearEdges(grey.area - width, from: 0, neighbourAt: width)
        clearEdges(grey.area - width, from: width, neighbourAt: -width)
      }
    }
  }

  /// Returns, for each pixel, how much lighter or darker it is than all of the nearest surfaces above, below
  /// and beside it. Between surfaces of brightness 100 and 200, a pixel of 30 gives 70, and one of 150, as on
  /// the edge where they meet, gives 0. A surface's own pixels give 0.
  func contrast() -> Bitmap {
    let width = grey.width
    let height = grey.height
    var darkest = [UInt8](repeating: 255, count: grey.area)
    var lightest = [UInt8](repeating: 0, count: grey.area)
    return Bitmap(width: width, height: height) { output in
      grey.withSamples { shades in
        mask.withSamples { isSurface in
          // Most of a screen is background, so only the foreground pixels are visited: once forwards, once
          // backwards.
          let others = mask.samples.runs(of: 0)
          for isForwards in [true, false] {
            let step = isForwards ? 1 : -1
            // The index of the last surface pixel that this pass went by, in the current row and in each
            // column.
            var inRow: Int?
            var inColumn = [Int?](repeating: nil, count: width)
            for run in isForwards ? others : others.reversed() {
              repeating(run.count) { offset in
                let index = isForwards ? run.lowerBound + offset : run.upperBound - 1 - offset
                let x = index % width
                let beside = index - step
                let above = index - step * width
                if !(0..<width).contains(x - step) {
                  inRow = nil
                } else if isSurface[beside] != 0 {
                  inRow = beside
                }
                if (0..<grey.area).contains(above), isSurface[above] != 0 { inColumn[x] = above }
                func bound(by surface: Int?) {
                  guard let surface else { return }
                  darkest[index] = min(darkest[index], shades[surface])
                  lightest[index] = max(lightest[index], shades[surface])
                }
                bound(by: inRow)
                bound(by: inColumn[x])
                // If no surface was found, as in a photograph, `darkest` is still 255 and `lightest` 0, so
                // the pixel keeps a high contrast.
                let shade = Int(shades[index])
                output[index] = UInt8(max(Int(darkest[index]) - shade, shade - Int(lightest[index]), 0))
              }
            }
          }
        }
      }
    }
  }
}

extension Bytes {
  fileprivate func runs(of byte: UInt8) -> [Range<Int>] {
    var runs: [Range<Int>] = []
    while let start = find(byte: byte, from: runs.last?.upperBound ?? 0) {
      runs.append(start..<(self[start...].firstIndex { $0 != byte } ?? count))
    }
    return runs
  }
}
