/// A picture of a screen, and what it appears to show.
package struct Screen {
  package enum Kind: String {
    case content, blank, blurred, splash
  }

  /// Above any device's screen. A larger picture is scaled down to it, which bounds time and memory.
  private static let mostPixels: Double = 8_000_000

  let original: Bitmap
  let grey: Bitmap
  let ink: Ink
  /// Pages that bring out text which ``ink`` may lose: large letters, and those that differ only in hue.
  let otherPages: [Bitmap]

  package init(_ bitmap: Bitmap) {
    original = bitmap
    let colour = bitmap.scaled(by: min((Self.mostPixels / Double(bitmap.area)).squareRoot(), 1))
    var grey = colour.grey()
    var ink = Ink(of: grey)
    var otherPages: [Bitmap] = []
    if let channel = colour.channelWithEdges(missingFrom: grey) {
      let hueInk = Ink(of: channel)
      if ink.marks.isEmpty { (grey, ink) = (channel, hueInk) } else { otherPages.append(hueInk.page) }
    }
    if ink.mayHaveLargeLetters {
      let large = Ink(of: grey.scaled(by: min(400 / Double(grey.shortSide), 1)), sparingLetters: true)
      if large.marks.count >= 3 { otherPages.append(large.page) }
    }
    self.grey = grey
    self.ink = ink
    self.otherPages = otherPages
  }

  /// Whether anything on it might be text. A cover can carry some too.
  package var hasMarks: Bool { !ink.marks.isEmpty || !otherPages.isEmpty }

  /// Whether a reading left a short word's worth of marks unexplained. `words` are in `original`'s pixels.
  func hasMarks(outside words: [Frame]) -> Bool {
    let unread = ink.marks.lazy.filter { mark in
      let x = (mark.frame.left + mark.frame.right) * original.width / grey.width / 2
      let y = (mark.frame.top + mark.frame.bottom) * original.height / grey.height / 2
      return !words.contains { $0.left <= x && x <= $0.right && $0.top <= y && y <= $0.bottom }
    }
    return words.isEmpty || !photographs.isEmpty || unread.prefix(3).count == 3
  }

  /// Black-on-white pages for OCR. A photograph is too busy to have a backdrop, but text laid over one is
  /// nearly always its lightest or darkest part, so each of those gets a page.
  var pages: [Bitmap] {
    if photographs.isEmpty { return [ink.page] }
    return [ink.page] + [0, 255].map { grey.isolating(shade: $0, within: photographs) }
  }

  private var photographs: [Frame] {
    ink.marks.filter { $0.isSharp && $0.area * 50 > grey.area }.map(\.frame)
  }

  /// Judges by the layout, and then by `text` if it was read.
  package func kind(given text: ScreenText) -> Kind {
    // The status bar and home indicator show over a cover as well.
    let margin = max(grey.width, grey.height) / 22
    let marks = ink.marks.filter {
      $0.isSharp && $0.frame.bottom > margin && $0.frame.top < grey.height - margin / 2
    }
    if marks.isEmpty {
      return text.isLegible(below: margin * original.height / grey.height) || text.holdsData
        ? .content : grey.isFlat ? .blank : .blurred
    }
    return isCover(marks) && !text.holdsData ? .splash : .content
  }

  /// A splash screen or privacy cover has a logo and a few words, all centred.
  private func isCover(_ marks: [Ink.Mark]) -> Bool {
    guard marks.count <= 80, marks.reduce(0, { $0 + $1.area }) * 6 < grey.area else { return false }
    let side = grey.shortSide
    let groups = Self.groups(of: marks, gap: side / 12).filter { $0.count > 2 || $0.frame.height > side / 8 }
    return groups.count <= 4
      && groups.allSatisfy { abs($0.frame.left + $0.frame.right - grey.width) < side / 10 }
  }

  /// Joins marks that stand side by side.
  private static func groups(of marks: [Ink.Mark], gap: Int) -> [(frame: Frame, count: Int)] {
    marks.map(\.frame).sorted { $0.left < $1.left }.reduce(into: []) { groups, frame in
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
  /// The red or blue channel, if it has a word's worth of edges where the brightness has next to none.
  fileprivate func channelWithEdges(missingFrom grey: Bitmap) -> Bitmap? {
    var (red, blue) = (0, 0)
    read { colours in
      grey.read { shades in
        func step(_ samples: UnsafePointer<UInt8>, _ one: Int, _ other: Int) -> Int {
          abs(Int(samples[one]) - Int(samples[other]))
        }
        repeating(area - 2) { index in
          let (least, pixel) = (max(step(shades + index, 0, 2) &* 6, 24), colours + index &* 3)
          red &+= step(pixel, 0, 6) > least ? 1 : 0
          blue &+= step(pixel, 2, 8) > least ? 1 : 0
        }
      }
    }
    guard max(red, blue) > shortSide / 4 else { return nil }
    return self.grey(red: red >= blue ? 256 : 0, green: 0, blue: red >= blue ? 0 : 256)
  }

  fileprivate func isolating(shade: Int, within frames: [Frame]) -> Bitmap {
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

  /// Whether a few shades cover nearly all of a grey picture, as plain panels do and a blur does not.
  fileprivate var isFlat: Bool {
    var counts = [Int](repeating: 0, count: 256)
    read { shades in repeating(area) { counts[Int(shades[$0])] += 1 } }
    return counts.sorted().suffix(4).reduce(0, +) * 100 >= area * 98
  }
}
