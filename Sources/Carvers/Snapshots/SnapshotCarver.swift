import ResidueEssentials
import ResidueImaging
import ResidueModel

/// Reads the app switcher's snapshots, which iOS takes when an app moves to the background.
///
/// Each snapshot is classified (see `Screen.Kind`), and its text and barcodes are emitted. That is skipped
/// for a launch image, which iOS draws before the app runs, and for a "twin", a downscaled copy of another
/// snapshot.
struct SnapshotCarver: Carver {
  private static let folders: [String] = ["SplashBoard/Snapshots/**/", "Caches/Snapshots/**/"]
  /// The length in pixels of the shorter side of a report's preview image.
  private static let previewSide: Double = 480

  let descriptor: CarverDescriptor = .init(
    kind: .snapshot, summary: "App switcher snapshots, with their text read by OCR",
    claims: folders.flatMap { folder in
      // Snapshots are claimed by extension as well as by content, so that a damaged signature is reported as
      // a gap.
      ["*.ktx", "*.png", "*.jpg", "*.jpeg", "*.heic"].map { Claim.path(folder + $0) }
        + [Claim.content { head, _ in DecodedPicture.isPicture(head) }.at(folder + "*")]
    } + [Claim.content { head, _ in Texture.resemblesSnapshot(head) }.at("*.ktx").outsideBundles])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let folders = file.path.split(separator: "/").dropLast()
    let picture = try DecodedPicture(file.bytes())
    if let damage = picture.damage { sink.record(damage: damage) }
    var bitmap = picture.bitmap
    let shows: String
    if folders.contains(where: { $0.hasSuffix("{DEFAULT GROUP}") }) || file.name.hasPrefix("LaunchImage") {
      shows = "launch image"
    } else if folders.last == "downscaled", hasFullSizeTwin(bitmap, above: file) {
      shows = "twin"
    } else {
      shows = try read(&bitmap, from: picture, of: file, into: sink).rawValue
    }
    sink.picture = Picture(
      width: bitmap.width, height: bitmap.height, shows: shows,
      png: png(of: bitmap, as: file.options.pictures))
  }

  /// Emits a snapshot's text and barcodes, and returns what kind of screen it shows.
  ///
  /// If the app was in landscape, `bitmap` is turned upright so that the words' boxes line up with the
  /// preview.
  private func read(
    _ bitmap: inout Bitmap, from picture: DecodedPicture, of file: Artifact, into sink: RecordSink
  )
    throws -> Screen.Kind
  {
    var screen = Screen(bitmap)
    var text = ScreenText()
    if let language = file.options.ocrLanguage, !file.options.isExtracting {
      let grey = bitmap.grey()
      let analysis = PictureAnalysis(of: grey.halved(toAtMost: PictureAnalysis.maxPixels))
      try PictureReader(
        file: file, item: UnreadContentLedger.Item(file.source), sink: sink, encodings: picture.encodings
      )
      .readBarcodes(analysis, on: grey)
      try sink.recordingDamage {
        guard screen.mayHaveText else { return }
        try Tesseract(language: language).readScreen(screen, into: &text)
        // Sideways text is also read after a quarter turn each way (EXIF orientations 6 and 8). Of the three
        // readings, the one with the most legible text is kept.
        for turned in analysis.isSideways ? [6, 8].map(bitmap.upright) : [] {
          let turnedScreen = Screen(turned)
          var turnedText = ScreenText()
          try Tesseract(language: language).readScreen(turnedScreen, into: &turnedText)
          if turnedText.confidentCharacters > text.confidentCharacters {
            bitmap = turned
            screen = turnedScreen
            text = turnedText
          }
        }
      }
    } else if screen.mayHaveText, !file.options.isExtracting {
      sink.record(
        damage: .because(
          "the snapshot's text was not read: scan without --no-ocr, or view it with 'residue extract'"))
    }
    let kind = screen.kind(given: text)
    if kind == .content { sink.note(Fact(.unobscuredSnapshot)) }
    if case (let text, let words) = text.joined, !words.isEmpty {
      let field = Field("screen text", .string(text), role: .screenText(words))
      try sink.emit(Record(fields: [field], encodings: picture.encodings + ["ocr"]))
    }
    return kind
  }

  /// Returns whether the parent folder holds a full-size version of `bitmap`. Pixels are compared, because
  /// file names do not reliably show which pictures are the same.
  private func hasFullSizeTwin(_ bitmap: Bitmap, above file: Artifact) -> Bool {
    let others = file.neighbours.list("..").filter { $0 != file.name }
    return ([file.name] + others.prefix(16)).contains { name in
      guard let bytes = try? file.neighbour("../" + name), let other = try? DecodedPicture(bytes) else {
        return false
      }
      return other.damage == nil && bitmap.isScaledCopy(of: other.bitmap)
    }
  }

  /// Returns the picture as a base64 PNG at the requested size, or nil if no picture was requested.
  private func png(of bitmap: Bitmap, as request: CarvingOptions.PictureRequest) -> String? {
    guard request != .none else { return nil }
    let previewScale = min(Self.previewSide / Double(min(bitmap.width, bitmap.height)), 1)
    return Data(bitmap.scaled(by: request == .preview ? previewScale : 1).png()).base64EncodedString()
  }
}
