/// An app switcher snapshot, prepared for OCR and for classifying what it shows.
///
/// For example, an account overview is `.content`, and a centred logo with a slogan is `.splash`.
package struct Screen {
  /// What a snapshot shows. Reports print the raw values.
  package enum Kind: String {
    /// Anything that is not one of the other kinds. Reported as `snapshot.unobscured`.
    case content
    /// Only flat colours.
    case blank
    /// No sharp edges and no legible words.
    case blurred
    /// A few centred items, such as a logo and a slogan, with no long number, amount or e-mail address.
    case splash
  }

  /// The most pixels that are analysed, which is more than any device's screen has. A larger picture is
  /// scaled down, to bound time and memory.
  private static let maxPixels: Double = 8_000_000

  let original: Bitmap
  let grey: Bitmap
  let foreground: ScreenForeground
  /// Extra black-on-white images for OCR, with the text that ``foreground`` may miss: large letters, and
  /// letters that differ from their background only in hue.
  let otherPages: [Bitmap]

  package init(_ bitmap: Bitmap) {
    original = bitmap
    let colour = bitmap.scaled(by: min((Self.maxPixels / Double(bitmap.area)).squareRoot(), 1))
    var grey = colour.grey()
    var main = ScreenForeground(of: grey)
    var otherPages: [Bitmap] = []
    if let channel = colour.channelWithEdges(missingFrom: grey) {
      let byHue = ScreenForeground(of: channel)
      if main.elements.isEmpty {
        grey = channel
        main = byHue
      } else {
        otherPages.append(byHue.page)
      }
    }
    if main.mayHaveLargeLetters {
      let large = ScreenForeground(
        of: grey.scaled(by: min(400 / Double(grey.shortSide), 1)), sparingLetters: true)
      if large.elements.count >= 3 { otherPages.append(large.page) }
    }
    self.grey = grey
    foreground = main
    self.otherPages = otherPages
  }

  /// Whether anything on the screen might be text. A splash screen or privacy cover can have text too.
  package var mayHaveText: Bool { !foreground.elements.isEmpty || !otherPages.isEmpty }

  /// Returns whether another OCR pass is worthwhile: no words were read, the screen has a photograph, or at
  /// least three letters or icons lie outside `words`. Those frames are in the pixels of `original`.
  func needsAnotherPass(after words: [PixelRect]) -> Bool {
    let unread = foreground.elements.lazy.filter { element in
      let x = (element.frame.left + element.frame.right) * original.width / grey.width / 2
      let y = (element.frame.top + element.frame.bottom) * original.height / grey.height / 2
      return !words.contains { $0.left <= x && x <= $0.right && $0.top <= y && y <= $0.bottom }
    }
    return words.isEmpty || !photographs.isEmpty || unread.prefix(3).count == 3
  }

  /// The black-on-white images for the second OCR pass: the foreground, and two more if the screen has
  /// photographs. Text over a photograph is nearly always its darkest or lightest part, so one image keeps
  /// only the darkest pixels and the other only the lightest.
  var pages: [Bitmap] {
    if photographs.isEmpty { return [foreground.page] }
    return [foreground.page] + [0, 255].map { grey.isolating(shade: $0, within: photographs) }
  }

  /// The frames of the probable photographs: sharp elements that each cover more than 2% of the screen.
  private var photographs: [PixelRect] {
    foreground.elements.filter { $0.isSharp && $0.area * 50 > grey.area }.map(\.frame)
  }

  /// Classifies the screen by its layout, and by `text`, which is empty if OCR did not run.
  package func kind(given text: ScreenText) -> Kind {
    // The top and bottom margins are ignored, since the status bar and home indicator also show on a privacy
    // cover.
    let margin = max(grey.width, grey.height) / 22
    let sharp = foreground.elements.filter {
      $0.isSharp && $0.frame.bottom > margin && $0.frame.top < grey.height - margin / 2
    }
    if sharp.isEmpty {
      return text.isLegible(below: margin * original.height / grey.height) || text.hasUserData
        ? .content : grey.isFlat ? .blank : .blurred
    }
    return isCover(sharp) && !text.hasUserData ? .splash : .content
  }

  /// Returns whether the elements look like a splash screen or privacy cover: a logo and a few words, all
  /// centred.
  private func isCover(_ elements: [ScreenForeground.Element]) -> Bool {
    guard elements.count <= 80, elements.reduce(0, { $0 + $1.area }) * 6 < grey.area else { return false }
    let side = grey.shortSide
    let groups = Self.groups(of: elements, gap: side / 12).filter {
      $0.count > 2 || $0.frame.height > side / 8
    }
    return groups.count <= 4
      && groups.allSatisfy { abs($0.frame.left + $0.frame.right - grey.width) < side / 10 }
  }

  /// Groups the elements that are on the same line and less than `gap` pixels apart.
  private static func groups(of elements: [ScreenForeground.Element], gap: Int) -> [(
    frame: PixelRect, count: Int
  )] {
    elements.map(\.frame).sorted { $0.left < $1.left }.reduce(into: []) { groups, frame in
      guard
        let near = groups.firstIndex(where: {
          $0.frame.isLevel(with: frame) && frame.left - $0.frame.right < gap
        })
      else { return groups.append((frame, 1)) }
      groups[near].frame.include(frame)
      groups[near].count += 1
    }
  }
}

extension Bitmap {
  /// Returns the red or blue channel as a grey picture, if it has many edges that `grey` lacks, or else nil.
  /// This reveals text that is as bright as its background but has another hue.
  fileprivate func channelWithEdges(missingFrom grey: Bitmap) -> Bitmap? {
    var red = 0
    var blue = 0
    withSamples { colours in
      grey.withSamples { shades in
        func step(_ samples: UnsafePointer<UInt8>, _ one: Int, _ other: Int) -> Int {
          abs(Int(samples[one]) - Int(samples[other]))
        }
        repeating(area - 2) { index in
          let least = max(step(shades + index, 0, 2) &* 6, 24)
          let pixel = colours + index &* 3
          red &+= step(pixel, 0, 6) > least ? 1 : 0
          blue &+= step(pixel, 2, 8) > least ? 1 : 0
        }
      }
    }
    guard max(red, blue) > shortSide / 4 else { return nil }
    return self.grey(red: red >= blue ? 256 : 0, green: 0, blue: red >= blue ? 0 : 256)
  }

  /// Returns a white picture on which the pixels inside `frames` that are close to `shade` are black.
  fileprivate func isolating(shade: Int, within frames: [PixelRect]) -> Bitmap {
    Bitmap(width: width, height: height) { output in
      output.update(repeating: 255, count: area)
      for frame in frames {
        repeating(frame.width * frame.height) {
          let index = (frame.top + $0 / frame.width) * width + frame.left + $0 % frame.width
          output[index] = UInt8(clamping: (abs(Int(samples[index]) - shade) - 30) * 4)
        }
      }
    }
  }

  /// Whether four shades cover 98% of this grey picture, as they do for plain panels but not for a blur.
  fileprivate var isFlat: Bool {
    var counts = [Int](repeating: 0, count: 256)
    withSamples { shades in repeating(area) { counts[Int(shades[$0])] += 1 } }
    return counts.sorted().suffix(4).reduce(0, +) * 100 >= area * 98
  }
}
