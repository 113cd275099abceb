import ResidueImaging
import ResidueModel

/// Finds the text and barcodes in one picture, and emits them as records.
///
/// A problem that the user can fix, such as a missing OCR library, becomes a gap. A picture that is skipped
/// or illegible is only counted as not read.
struct PictureReader {
  let file: Artifact
  /// Identifies the picture in the file's ledger of what was not read.
  let item: UnreadContentLedger.Item
  let sink: RecordSink
  /// The formats that were decoded to reach the pixels, such as `["png"]`.
  var encodings: [String] = []
  /// The picture's location within the file, such as a page of a PDF. Empty if the picture is the whole file.
  var location: [LocationStep] = []

  /// Returns whether the scan reads this picture. If it does not, also counts the picture as not read.
  func shouldReadOrCountAsNotRead() -> Bool {
    if !readsPictures { countAsNotRead() }
    return readsPictures
  }

  /// Whether the scan's options allow OCR for this file. Pictures in an app's bundle are never read.
  var readsPictures: Bool {
    file.options.pictureReading != .none && file.options.ocrLanguage != nil && !file.ledger.isInBundle
  }
  /// Whether `--pictures all` asks for OCR even where no text or barcode was detected.
  private var isForced: Bool { file.options.pictureReading == .all }

  func countAsNotRead() { file.ledger.recordUnread(item, as: .picture) }

  /// Returns a copy of this reader that reports the given encodings.
  func withEncodings(_ decoded: [String]) -> PictureReader {
    PictureReader(file: file, item: item, sink: sink, encodings: decoded, location: location)
  }

  /// Looks for text and barcodes on the small `preview`. If there are any, or with `--pictures all`, reads
  /// the picture that `makeFullSize` returns, unless the limit on pictures is reached. Both must be grey.
  func read(_ preview: Bitmap, fullSize makeFullSize: () -> Bitmap) throws {
    let analysis = PictureAnalysis(of: preview)
    guard analysis.hasText || analysis.mayHaveBarcode || isForced, let language = file.options.ocrLanguage,
      file.ledger.admits(picture: item)
    else { return }
    let grey = makeFullSize()
    let tesseract = Tesseract(language: language)
    try readBarcodes(analysis, on: grey)
    guard analysis.hasText || isForced else { return }
    if analysis.hasTooManyLines { sink.record(damage: .limit("lines on a picture")) }
    var recognised = ScreenText()
    try sink.recordingDamage {
      guard analysis.hasText else { return try tesseract.read(scatteredOn: grey, into: &recognised) }
      try tesseract.readPicture(analysis, on: grey, into: &recognised)
      // If OCR finds no clear word, the text may be handwritten, in another script or upside down. The
      // picture is then counted as not read.
      if !analysis.mayHaveBarcode, !recognised.hasClearWord { countAsNotRead() }
    }
    let (text, words) = recognised.joined
    if !words.isEmpty {
      try emit(Field("text", .string(text), role: .screenText(words), encodings: encodings + ["ocr"]))
    }
  }

  /// Emits the content of each barcode in the areas that `analysis` found.
  func readBarcodes(_ analysis: PictureAnalysis, on grey: Bitmap) throws {
    var codes: [Bytes] = []
    try sink.recordingDamage { try Barcodes.read(analysis, on: grey, orAnywhere: isForced, into: &codes) }
    for code in codes {
      try emit(Field("barcode", .data(code.trimmed), role: .part, encodings: encodings + ["barcode"]))
    }
  }

  /// Finds the barcodes on a grey picture and emits their content, without running OCR.
  func findAndReadBarcodes(_ grey: Bitmap) throws {
    try readBarcodes(PictureAnalysis(of: grey.halved(toAtMost: PictureAnalysis.maxPixels)), on: grey)
  }

  private func emit(_ field: Field) throws {
    // The record builds its location lazily. This copy keeps its closure from retaining the reader.
    let steps = location
    var record = Record(location: steps, fields: [field], encodings: [], isCounted: false)
    record.isReadFromPixels = true
    try sink.emit(record)
  }
}
