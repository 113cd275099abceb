import ResidueImaging
import ResidueModel

/// Finds the text and barcodes in one picture, and emits them as records.
///
/// A problem that the user can fix, such as a missing OCR library, becomes a gap. A picture that is skipped
/// or illegible is only counted as not read.
struct PictureReader {
  let file: Artifact
  /// Identifies the picture in the file's ledger of what was not read.
  let item: ReadingLedger.Item
  let sink: RecordSink
  /// The formats that were decoded to reach the pixels, such as `["png"]`.
  var trail: [String] = []
  /// The picture's location within the file, such as a page of a PDF. Empty if the picture is the whole file.
  var place: [Step] = []

  /// Returns whether the scan reads this picture. If it does not, also counts the picture as not read.
  func isWanted() -> Bool {
    if !readsPictures { leave() }
    return readsPictures
  }

  /// Whether the scan's options allow OCR for this file. Pictures in an app's bundle are never read.
  var readsPictures: Bool {
    file.options.pictureReading != .none && file.options.ocrLanguage != nil && !file.ledger.isInBundle
  }
  /// Whether `--pictures all` asks for OCR even where no text or barcode was detected.
  private var isForced: Bool { file.options.pictureReading == .all }

  func leave() { file.ledger.leave(item, as: .picture) }

  /// Returns a copy of this reader that reports the given encodings.
  func through(_ decoded: [String]) -> PictureReader {
    PictureReader(file: file, item: item, sink: sink, trail: decoded, place: place)
  }

  /// Looks for text and barcodes on the small `preview`. If there are any, and the limit on pictures allows,
  /// reads them from the picture that `makeFullSize` returns. Both pictures must be grey.
  func read(_ preview: Bitmap, whole makeFullSize: () -> Bitmap) throws {
    let analysis = Lettering(of: preview)
    guard analysis.hasText || analysis.hasCode || isForced, let language = file.options.ocrLanguage,
      file.ledger.admits(picture: item)
    else { return }
    let grey = makeFullSize()
    let tesseract = Tesseract(language: language)
    try readCodes(analysis, on: grey)
    guard analysis.hasText || isForced else { return }
    if analysis.hasTooManyLines { sink.record(damage: .limit("lines on a picture")) }
    var recognised = ScreenText()
    try sink.recordingDamage {
      guard analysis.hasText else { return try tesseract.read(scatteredOn: grey, into: &recognised) }
      try tesseract.read(analysis, on: grey, into: &recognised)
      // If OCR finds no clear word, the text may be handwritten, in another script or upside down. The
      // picture is then counted as not read.
      if !analysis.hasCode, !recognised.hasClearWord { leave() }
    }
    let (text, words) = recognised.joined
    if !words.isEmpty {
      try emit(Field("text", .string(text), role: .screenText(words), trail: trail + ["ocr"]))
    }
  }

  /// Emits the content of each barcode in the areas that `analysis` found.
  func readCodes(_ analysis: Lettering, on grey: Bitmap) throws {
    var codes: [Bytes] = []
    try sink.recordingDamage { try Barcodes.read(analysis, on: grey, orAnywhere: isForced, into: &codes) }
    for code in codes {
      try emit(Field("barcode", .data(code.trimmed), role: .part, trail: trail + ["barcode"]))
    }
  }

  /// Finds the barcodes on a grey picture and emits their content, without running OCR.
  func readCodes(_ grey: Bitmap) throws {
    try readCodes(Lettering(of: grey.halved(toAtMost: Lettering.pixels)), on: grey)
  }

  private func emit(_ field: Field) throws {
    // The record builds its location lazily. This copy keeps its closure from retaining the reader.
    let steps = place
    var record = Record(place: steps, fields: [field], trail: [], isCounted: false)
    record.isReadFromPixels = true
    try sink.emit(record)
  }
}
