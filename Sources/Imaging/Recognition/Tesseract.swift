import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Reads the text of a screen or a picture. Pixels never leave the process.
///
/// Each method adds words to a ``ScreenText``, which keeps those that were read before a failure.
package struct Tesseract {
  private static let lock: Lock = .init()
  /// The words of the first thousand pages that this process has read, by a hash of the page and its settings.
  nonisolated(unsafe) private static var readings: [Bytes: [ScreenText.Word]] = [:]

  /// Tesseract's codes, joined by `+`.
  private let language: String

  package init(language: String) { self.language = language }

  package func read(_ screen: Screen, into text: inout ScreenText) throws(FormatError) {
    let rows = try words(on: screen.ink.page, as: .rows, of: screen.original)
    text.add(rows)
    if screen.hasMarks(outside: rows.filter { $0.confidence >= 50 }.map(\.frame)) {
      for page in screen.pages { text.add(try words(on: page, as: .scattered, of: screen.original)) }
    }
    for page in screen.otherPages { text.add(try words(on: page, as: .rows, of: screen.original)) }
  }

  /// Reads each line that was found on a picture once, from `grey`, which may have more pixels than were judged.
  package func read(_ lettering: Lettering, on grey: Bitmap, into text: inout ScreenText) throws(FormatError)
  {
    guard lettering.isSideways else { return try read(linesOf: lettering, on: grey, into: &text) }
    for turn in [6, 8] {
      let turned = grey.upright(from: turn)
      try read(linesOf: Lettering(of: turned.halved(toAtMost: Lettering.pixels)), on: turned, into: &text)
    }
  }

  /// For a picture on which no line was found, and that is to be read all the same.
  package func read(scatteredOn grey: Bitmap, into text: inout ScreenText) throws(FormatError) {
    text.add(try words(on: grey.halved(toAtMost: Lettering.pixels), as: .scattered, of: grey))
  }

  /// Frames lie on the levelled picture, so that a label stays beside its value.
  private func read(linesOf lettering: Lettering, on grey: Bitmap, into text: inout ScreenText)
    throws(FormatError)
  {
    var words: [ScreenText.Word] = []
    defer { text.add(words) }
    try TesseractEngine.with(language: language) { engine throws(FormatError) in
      for line in lettering.lines {
        let strip = line.strip(from: grey, zoom: Double(grey.width) / Double(lettering.width))
        words += try engine.words(on: strip, as: .line).map {
          ScreenText.Word(
            text: $0.text, frame: line.frame(of: $0.frame, in: strip, levelledBy: lettering.slope),
            confidence: $0.confidence)
        }
      }
    }
  }

  /// Frames are in the pixels of `original`.
  private func words(on page: Bitmap, as layout: TesseractEngine.Layout, of original: Bitmap)
    throws(FormatError) -> [ScreenText.Word]
  {
    let digest = Digest(.sha256)
    digest.update(Bytes(utf8: "\(language) \(layout) \(original.width) \(original.height)\n"))
    digest.update(page.samples)
    let key = digest.finish()
    if let known = Self.lock.withLock({ Self.readings[key] }) { return known }
    // Below a 2x screen's size, letters have too few pixels for tesseract.
    let page = page.shortSide < 640 && page.area < 1_000_000 ? page.scaled(by: 2) : page
    let words = try TesseractEngine.with(language: language) { engine throws(FormatError) in
      try engine.words(on: page, as: layout)
    }.map {
      ScreenText.Word(
        text: $0.text, frame: $0.frame.scaled(by: Double(original.width) / Double(page.width)),
        confidence: $0.confidence)
    }
    Self.lock.withLock { if Self.readings.count < 1000 { Self.readings[key] = words } }
    return words
  }
}
