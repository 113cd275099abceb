import ResidueImaging
import ResidueModel

/// Emits the text and the codes that a picture shows. What it cannot read is counted, and is no gap.
struct PictureReader {
  private static let missingOCR: String =
    "Pictures with text were not read: install tesseract, with its data for each --ocr-language."

  let file: Artifact
  let item: ReadingLedger.Item
  let sink: RecordSink
  /// The formats that lead to the pixels, and where in the file they lie.
  var trail: [String] = []
  var place: [Step] = []

  /// Whether the scan reads pictures where this one lies. If not, it is counted.
  func isWanted() -> Bool {
    let options = file.options
    guard options.pictureReading == .none || options.ocrLanguage == nil || file.ledger.isInBundle else {
      return true
    }
    leave()
    return false
  }

  func leave(note: String? = nil) { file.ledger.leave(item, as: .picture, note: note) }

  func read(_ grey: Bitmap) throws {
    let lettering = Lettering(of: grey.halved(toAtMost: Lettering.pixels))
    let isForced = file.options.pictureReading == .all
    if lettering.hasCode || isForced { try readCodes(grey) }
    guard lettering.hasText || isForced, let language = file.options.ocrLanguage else { return }
    guard let tesseract = try? Tesseract(language: language) else { return leave(note: Self.missingOCR) }
    guard let read = try? tesseract.read(picture: grey, with: lettering) else { return leave() }
    // Handwriting, another script or a page upside down.
    if lettering.hasText, !lettering.hasCode, !read.hasClearWord { leave() }
    let (text, words) = read.joined
    if !words.isEmpty {
      try emit(Field("text", .string(text), role: .screenText(words), trail: trail + ["ocr"]))
    }
  }

  func readCodes(_ grey: Bitmap) throws {
    let codes: Bytes?
    do { codes = try Barcodes.read(grey) } catch { return leave() }
    guard let codes else { return leave(note: Barcodes.missing) }
    if !codes.isEmpty {
      try emit(Field("barcode", .data(codes.trimmed), role: .part, trail: trail + ["barcode"]))
    }
  }

  private func emit(_ field: Field) throws {
    let place = place
    var record = Record(place: place, fields: [field], trail: [], isCounted: false)
    record.isReadFromPixels = true
    try sink.emit(record)
  }
}
