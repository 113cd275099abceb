import ResidueImaging
import ResidueModel

/// Emits the text and the codes that a picture shows. What the user can mend is a gap, and the rest is counted.
struct PictureReader {
  let file: Artifact
  let item: ReadingLedger.Item
  let sink: RecordSink
  /// The formats that lead to the pixels, and where in the file they lie.
  var trail: [String] = []
  var place: [Step] = []

  /// Whether the scan reads pictures where this one lies. If not, it is counted.
  func isWanted() -> Bool {
    if !readsPictures { leave() }
    return readsPictures
  }

  var readsPictures: Bool {
    file.options.pictureReading != .none && file.options.ocrLanguage != nil && !file.ledger.isInBundle
  }
  private var isForced: Bool { file.options.pictureReading == .all }

  func leave() { file.ledger.leave(item, as: .picture) }

  func through(_ trail: [String]) -> PictureReader {
    PictureReader(file: file, item: item, sink: sink, trail: trail, place: place)
  }

  /// Judges `glance`, and reads from `whole` if there is anything to read and it is this picture's turn.
  func read(_ glance: Bitmap, whole: () -> Bitmap) throws {
    let lettering = Lettering(of: glance)
    guard lettering.hasText || lettering.hasCode || isForced, let language = file.options.ocrLanguage,
      file.ledger.admits(picture: item)
    else { return }
    let (grey, tesseract) = (whole(), Tesseract(language: language))
    try readCodes(lettering, on: grey)
    guard lettering.hasText || isForced else { return }
    if lettering.hasTooManyLines { sink.record(damage: .limit("lines on a picture")) }
    var read = ScreenText()
    try sink.recordingDamage {
      guard lettering.hasText else { return try tesseract.read(scatteredOn: grey, into: &read) }
      try tesseract.read(lettering, on: grey, into: &read)
      // Handwriting, another script or a page upside down.
      if !lettering.hasCode, !read.hasClearWord { leave() }
    }
    let (text, words) = read.joined
    if !words.isEmpty {
      try emit(Field("text", .string(text), role: .screenText(words), trail: trail + ["ocr"]))
    }
  }

  func readCodes(_ lettering: Lettering, on grey: Bitmap) throws {
    var codes: [Bytes] = []
    try sink.recordingDamage { try Barcodes.read(lettering, on: grey, orAnywhere: isForced, into: &codes) }
    for code in codes {
      try emit(Field("barcode", .data(code.trimmed), role: .part, trail: trail + ["barcode"]))
    }
  }

  func readCodes(_ grey: Bitmap) throws {
    try readCodes(Lettering(of: grey.halved(toAtMost: Lettering.pixels)), on: grey)
  }

  private func emit(_ field: Field) throws {
    let place = place
    var record = Record(place: place, fields: [field], trail: [], isCounted: false)
    record.isReadFromPixels = true
    try sink.emit(record)
  }
}
