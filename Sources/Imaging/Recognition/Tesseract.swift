import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Reads the text of a screen or picture with the Tesseract OCR library. The pixels never leave this process.
///
/// Each method adds words to a ``ScreenText``, so the words that were read before a failure are kept.
package struct Tesseract {
  private static let lock: Lock = .init()
  /// The OCR results of the first 1,000 images that this process has read, keyed by a hash of the image and
  /// the settings. Guarded by `lock`.
  nonisolated(unsafe) private static var cache: [Bytes: [ScreenText.Word]] = [:]

  /// Tesseract's language codes joined by `+`, such as `eng+deu`.
  private let language: String

  package init(language: String) { self.language = language }

  /// Reads a snapshot as rows of text. If that leaves something unread, reads it again as scattered text.
  /// Last, reads any extra images of large or coloured letters.
  package func readScreen(_ screen: Screen, into text: inout ScreenText) throws(FormatError) {
    let rows = try words(on: screen.foreground.page, as: .rows, of: screen.original)
    text.add(rows)
    if screen.needsAnotherPass(after: rows.filter { $0.confidence >= 50 }.map(\.frame)) {
      for page in screen.pages { text.add(try words(on: page, as: .scattered, of: screen.original)) }
    }
    for page in screen.otherPages { text.add(try words(on: page, as: .rows, of: screen.original)) }
  }

  /// Reads each line that `analysis` found. `grey` may be a larger copy of the analysed picture. A sideways
  /// picture is read in both quarter turns (EXIF orientations 6 and 8).
  package func readPicture(_ analysis: PictureAnalysis, on grey: Bitmap, into text: inout ScreenText)
    throws(FormatError)
  {
    guard analysis.isSideways else { return try read(linesOf: analysis, on: grey, into: &text) }
    var hasTooManyLines = false
    for turn in [6, 8] {
      let turned = grey.upright(from: turn)
      let upright = PictureAnalysis(of: turned.halved(toAtMost: PictureAnalysis.maxPixels))
      try read(linesOf: upright, on: turned, into: &text)
      hasTooManyLines = hasTooManyLines || upright.hasTooManyLines
    }
    if hasTooManyLines { throw .limit("lines on a picture") }
  }

  /// Reads a whole picture on which no line of text was detected, as `--pictures all` requires.
  package func read(scatteredOn grey: Bitmap, into text: inout ScreenText) throws(FormatError) {
    text.add(try words(on: grey.halved(toAtMost: PictureAnalysis.maxPixels), as: .scattered, of: grey))
  }

  /// Runs OCR on one line at a time. The words' frames are corrected for the picture's slant, so that a label
  /// stays on the same line as its value.
  private func read(linesOf analysis: PictureAnalysis, on grey: Bitmap, into text: inout ScreenText)
    throws(FormatError)
  {
    var words: [ScreenText.Word] = []
    defer { text.add(words) }
    try TesseractEngine.with(language: language) { engine throws(FormatError) in
      for line in analysis.lines {
        let strip = line.strip(from: grey, zoom: Double(grey.width) / Double(analysis.width))
        words += try engine.words(on: strip, as: .line).map {
          ScreenText.Word(
            text: $0.text, frame: line.frame(of: $0.frame, in: strip, levelledBy: analysis.slope),
            confidence: $0.confidence)
        }
      }
    }
  }

  /// Runs OCR on `page`, or returns the cached result. The words' frames are scaled to the size of
  /// `original`.
  private func words(on page: Bitmap, as layout: TesseractEngine.Layout, of original: Bitmap)
    throws(FormatError) -> [ScreenText.Word]
  {
    let digest = Digest(.sha256)
    digest.update(Bytes(utf8: "\(language) \(layout) \(original.width) \(original.height)\n"))
    digest.update(page.samples)
    let key = digest.finish()
    if let known = Self.lock.withLock({ Self.cache[key] }) { return known }
    // On an image narrower than the smallest Retina iPhone's screen (640 pixels), letters have too few pixels
    // for Tesseract, so the image is doubled.
    let page = page.shortSide < 640 && page.area < 1_000_000 ? page.scaled(by: 2) : page
    let words = try TesseractEngine.with(language: language) { engine throws(FormatError) in
      try engine.words(on: page, as: layout)
    }.map {
      ScreenText.Word(
        text: $0.text, frame: $0.frame.scaled(by: Double(original.width) / Double(page.width)),
        confidence: $0.confidence)
    }
    Self.lock.withLock { if Self.cache.count < 1000 { Self.cache[key] = words } }
    return words
  }
}
