import ResidueEssentials
import ResidueImaging
import ResidueModel

/// Reads the pictures that iOS takes of an app as it leaves the screen.
struct SnapshotCarver: Carver {
  private static let folders: [String] = ["SplashBoard/Snapshots/**/", "Caches/Snapshots/**/"]
  private static let previewSide: Double = 480

  let descriptor: CarverDescriptor = .init(
    kind: .snapshot, summary: "App switcher snapshots, with their text read by OCR",
    claims: folders.flatMap { folder in
      // By name as well, so that a picture with a damaged signature is a gap.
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

  /// Turns `bitmap` upright if the app was in landscape, so that the boxes of its words fit the preview.
  private func read(
    _ bitmap: inout Bitmap, from picture: DecodedPicture, of file: Artifact, into sink: RecordSink
  )
    throws -> Screen.Kind
  {
    var (screen, text) = (Screen(bitmap), ScreenText())
    if let language = file.options.ocrLanguage, !file.options.isExtracting {
      let grey = bitmap.grey()
      let lettering = Lettering(of: grey.halved(toAtMost: Lettering.pixels))
      try PictureReader(file: file, item: ReadingLedger.Item(file.source), sink: sink, trail: picture.trail)
        .readCodes(lettering, on: grey)
      try sink.recordingDamage {
        guard screen.hasMarks else { return }
        try Tesseract(language: language).read(screen, into: &text)
        for turned in lettering.isSideways ? [6, 8].map(bitmap.upright) : [] {
          let other = Screen(turned)
          var reading = ScreenText()
          try Tesseract(language: language).read(other, into: &reading)
          if reading.clearLetters > text.clearLetters {
            (bitmap, screen, text) = (turned, other, reading)
          }
        }
      }
    } else if screen.hasMarks, !file.options.isExtracting {
      sink.record(
        damage: .because("the screen was not read: scan without --no-ocr, or look at it with extract"))
    }
    let kind = screen.kind(given: text)
    if kind == .content { sink.note(Fact(.unobscuredSnapshot)) }
    if case (let text, let words) = text.joined, !words.isEmpty {
      let field = Field("screen text", .string(text), role: .screenText(words))
      try sink.emit(Record(fields: [field], trail: picture.trail + ["ocr"]))
    }
    return kind
  }

  /// A name proves nothing either way, so twins are matched by their pixels.
  private func hasFullSizeTwin(_ bitmap: Bitmap, above file: Artifact) -> Bool {
    let others = file.neighbours.list("..").filter { $0 != file.name }
    return ([file.name] + others.prefix(16)).contains { name in
      guard let bytes = try? file.neighbour("../" + name), let other = try? DecodedPicture(bytes) else {
        return false
      }
      return other.damage == nil && bitmap.isScaledCopy(of: other.bitmap)
    }
  }

  private func png(of bitmap: Bitmap, as request: CarvingOptions.PictureRequest) -> String? {
    guard request != .none else { return nil }
    let previewScale = min(Self.previewSide / Double(min(bitmap.width, bitmap.height)), 1)
    return Data(bitmap.scaled(by: request == .preview ? previewScale : 1).png()).base64EncodedString()
  }
}
