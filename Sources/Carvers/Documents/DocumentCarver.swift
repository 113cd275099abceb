import ResidueFormats
import ResidueImaging
import ResidueModel

/// Reads the text, scanned pages and barcodes of PDFs.
///
/// Office files are claimed only so that the report lists them as documents. The scan finds their text by
/// opening them like any other zip archive.
struct DocumentCarver: Carver {
  private static let officeExtensions: [String] = ["docx", "xlsx", "pptx", "odt", "ods", "odp"]
  /// A page counts as a scan if its images cover at least this many square inches. An identity card covers 7,
  /// and a letterhead's logo 1 or 2.
  private static let minScanArea: Double = 3
  /// An image with fewer pixels than this is too small to show a word.
  private static let minImagePixels: Int = 2000
  /// The first two UTF-8 bytes of U+2580 to U+25BF, the block characters (such as `█`) that can draw a QR
  /// code.
  private static let blockCharacters: Bytes = .init([0xE2, 0x96])

  let descriptor: CarverDescriptor = .init(
    kind: .document, summary: "PDF and Office documents; scanned PDF pages are read by OCR",
    claims: [.content { head, _ in isPDF(head) }]
      + officeExtensions.map { Claim.magic("PK\u{3}\u{4}").at("*." + $0) }
  ).setting(\.readsAppearance)

  /// Returns whether `head` starts a PDF. Like PDF viewers, it allows a few spaces or non-ASCII bytes before
  /// the header.
  private static func isPDF(_ head: Bytes) -> Bool {
    guard let start = head.slice(upTo: 16).find("%PDF-") else { return false }
    return head.slice(upTo: start).allSatisfy { $0.isSpace || $0 >= 0x80 }
  }

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    guard Self.isPDF(try file.source.read(at: 0, upTo: 16)) else { return }
    guard !file.ledger.isInBundle else {
      return file.ledger.recordUnread(UnreadContentLedger.Item(file.source), as: .picture)
    }
    let pdf = try file.bytes()
    let outline = PDFInspection(pdf)
    let poppler = Poppler(pdf, looksIntact: outline.damage == nil)
    if let damage = outline.damage { sink.record(damage: damage) }
    switch poppler.text(keepingLayout: true) {
    case .needsPassword: sink.markEncrypted()
    case .notInstalled: try readWithoutPoppler(file, outline, into: sink)
    case .pages(let pages, let failure):
      if let failure { sink.record(damage: failure) }
      guard !pages.isEmpty else { return }
      try sink.recordingDamage { try poppler.checkPageCount(pages.count) }
      try emit(pages, using: poppler, into: sink)
      try readPictures(of: file, pages: pages, poppler, outline, into: sink)
    }
  }

  /// Emits each page's text in two versions: as laid out, and in reading order. The second rejoins a value
  /// that the layout splits, such as a card number that runs over two lines.
  private func emit(_ pages: [Bytes], using poppler: Poppler, into sink: RecordSink) throws {
    var flowing: [Bytes] = []
    if case .pages(let read, let failure) = poppler.text(keepingLayout: false) {
      flowing = read
      try sink.recordingDamage {
        if let failure { throw failure }
        if read.count < pages.count { try poppler.checkPageCount(read.count) }
      }
    }
    for (index, text) in pages.enumerated() {
      let words = flowing.dropFirst(index).first?.split(whereSeparator: \.isSpace) ?? []
      let role = Field.Role.page(flowing: Bytes(words.joined(separator: [0x20])))
      let field = Field("", .text(text), role: role, encodings: ["pdf"])
      try sink.emit(Record(location: [.part("page \(index + 1)")], fields: [field], encodings: []))
    }
  }

  /// Renders the pages that need OCR or may show a barcode, and reads them as pictures.
  ///
  /// A page needs OCR if it is a scan or has no text, or if any font of the PDF does not map its glyphs to
  /// Unicode. With `--pictures all`, so does a page with an image that is large enough to show a word.
  private func readPictures(
    of file: Artifact, pages: [Bytes], _ poppler: Poppler, _ outline: PDFInspection, into sink: RecordSink
  ) throws {
    var images: [Int: [Poppler.Image]] = [:]
    var fonts: [Poppler.Font] = []
    try sink.recordingDamage {
      if outline.hasImages { images = Dictionary(grouping: try poppler.images(), by: \.page) }
    }
    try sink.recordingDamage { fonts = try poppler.fonts() }
    let isUnmapped = fonts.contains(where: \.isUnmapped)
    let mayDrawCode = outline.mayDrawBarcode || fonts.contains(where: \.mayDrawBars)
    for (page, text) in zip(1..., pages) {
      let item = UnreadContentLedger.Item(file.source, page: page, of: pages.count)
      let reader = PictureReader(
        file: file, item: item, sink: sink, encodings: ["pdf"], location: [.part("page \(page)")])
      let covered = images[page, default: []].reduce(0) { $0 + $1.squareInches }
      let hasSmallPicture = images[page, default: []].contains { $0.pixels >= Self.minImagePixels }
      let isPicture = isUnmapped || text.trimmed.isEmpty || covered >= Self.minScanArea
      guard isPicture || (hasSmallPicture && file.options.pictureReading == .all) else {
        if hasSmallPicture { reader.countAsNotRead() }
        // A page of text may still show a barcode, as a ticket does. The barcode can be an image, vector
        // shapes, a barcode font or block characters such as `█`.
        if images[page] != nil || mayDrawCode || text.find(Self.blockCharacters) != nil, reader.readsPictures,
          file.ledger.admits(picture: item)
        {
          try sink.recordingDamage {
            try reader.findAndReadBarcodes(poppler.render(page: page, dotsPerInch: 150))
          }
        }
        continue
      }
      guard reader.shouldReadOrCountAsNotRead(), file.ledger.admits(picture: item) else { continue }
      try sink.recordingDamage {
        let grey = try poppler.render(page: page, dotsPerInch: 300)
        try reader.read(grey.halved(toAtMost: PictureAnalysis.maxPixels)) { grey }
      }
    }
  }

  /// Emits the PDF's uncompressed text when poppler is not installed, and throws if more may be hidden in
  /// images or fonts. The scan's search of the raw bytes covers the compressed streams.
  private func readWithoutPoppler(_ file: Artifact, _ outline: PDFInspection, into sink: RecordSink) throws {
    for text in outline.plainText { try sink.emit(uncounted: Field("", .text(text), encodings: ["pdf"])) }
    let reader = PictureReader(file: file, item: UnreadContentLedger.Item(file.source), sink: sink)
    if outline.hasImages && reader.shouldReadOrCountAsNotRead() || outline.hasUnreadableText {
      throw FormatError.missingProgram("the PDF's pages were not read: install poppler (poppler-utils)")
    }
  }
}
