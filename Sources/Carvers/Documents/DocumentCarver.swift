import ResidueFormats
import ResidueImaging
import ResidueModel

/// Reads the pages of PDFs, and lists Office files, whose text the scan finds as in any zip.
struct DocumentCarver: Carver {
  private static let officeEndings: [String] = ["docx", "xlsx", "pptx", "odt", "ods", "odp"]
  /// An identity card covers seven, and a letterhead's logo one or two.
  private static let smallestScan: Double = 3
  /// Fewer hold no word.
  private static let fewestPixels: Int = 2000
  /// How the characters from U+2580 to U+25BF start in UTF-8.
  private static let blockCharacters: Bytes = .init([0xE2, 0x96])

  let descriptor: CarverDescriptor = .init(
    kind: .document, summary: "PDFs, with scanned pages read by OCR, and Office files",
    claims: [.content { head, _ in isPDF(head) }]
      + officeEndings.map { Claim.magic("PK\u{3}\u{4}").at("*." + $0) }
  ).setting(\.readsAppearance)

  /// Readers allow a little junk before the header.
  private static func isPDF(_ head: Bytes) -> Bool {
    guard let start = head.slice(upTo: 16).find("%PDF-") else { return false }
    return head.slice(upTo: start).allSatisfy { $0.isSpace || $0 >= 0x80 }
  }

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    guard Self.isPDF(try file.source.read(at: 0, upTo: 16)) else { return }
    guard !file.ledger.isInBundle else {
      return file.ledger.leave(ReadingLedger.Item(file.source), as: .picture)
    }
    let pdf = try file.bytes()
    let outline = PDFOutline(pdf)
    let poppler = Poppler(pdf, looksIntact: outline.damage == nil)
    if let damage = outline.damage { sink.record(damage: damage) }
    switch poppler.text(keepingLayout: true) {
    case .needsPassword: sink.markEncrypted()
    case .notInstalled: try readWithoutPoppler(file, outline, into: sink)
    case .pages(let pages, let failure):
      if let failure { sink.record(damage: failure) }
      guard !pages.isEmpty else { return }
      try sink.recordingDamage { try poppler.checkPageCount(pages.count) }
      try emit(pages, flowingIn: poppler, into: sink)
      try readPictures(of: file, pages: pages, poppler, outline, into: sink)
    }
  }

  /// A value that a line break or a wide space cuts in two is whole again in the order of reading.
  private func emit(_ pages: [Bytes], flowingIn poppler: Poppler, into sink: RecordSink) throws {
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
      let field = Field("", .text(text), role: role, trail: ["pdf"])
      try sink.emit(Record(place: [.part("page \(index + 1)")], fields: [field], trail: []))
    }
  }

  /// A page is a picture if it is a scan, or if its text is drawn in a way that does not say which letters it has.
  private func readPictures(
    of file: Artifact, pages: [Bytes], _ poppler: Poppler, _ outline: PDFOutline, into sink: RecordSink
  ) throws {
    var images: [Int: [Poppler.Image]] = [:]
    var fonts: [Poppler.Font] = []
    try sink.recordingDamage {
      if outline.hasImages { images = Dictionary(grouping: try poppler.images(), by: \.page) }
    }
    try sink.recordingDamage { fonts = try poppler.fonts() }
    let isUnmapped = fonts.contains(where: \.isUnmapped)
    let mayDrawCode = outline.mayDrawCode || fonts.contains(where: \.mayDrawBars)
    for (page, text) in zip(1..., pages) {
      let item = ReadingLedger.Item(file.source, page: page, of: pages.count)
      let reader = PictureReader(
        file: file, item: item, sink: sink, trail: ["pdf"], place: [.part("page \(page)")])
      let covered = images[page, default: []].reduce(0) { $0 + $1.squareInches }
      let hasSmallPicture = images[page, default: []].contains { $0.pixels >= Self.fewestPixels }
      let isPicture = isUnmapped || text.trimmed.isEmpty || covered >= Self.smallestScan
      guard isPicture || (hasSmallPicture && file.options.pictureReading == .all) else {
        if hasSmallPicture { reader.leave() }
        // A ticket draws its code beside its text: as a picture, as shapes, or in block characters such as `█`.
        if images[page] != nil || mayDrawCode || text.find(Self.blockCharacters) != nil, reader.readsPictures,
          file.ledger.admits(picture: item)
        {
          try sink.recordingDamage { try reader.readCodes(poppler.render(page: page, dotsPerInch: 150)) }
        }
        continue
      }
      guard reader.isWanted(), file.ledger.admits(picture: item) else { continue }
      try sink.recordingDamage {
        let grey = try poppler.render(page: page, dotsPerInch: 300)
        try reader.read(grey.halved(toAtMost: Lettering.pixels)) { grey }
      }
    }
  }

  /// The raw pass reads the compressed streams.
  private func readWithoutPoppler(_ file: Artifact, _ outline: PDFOutline, into sink: RecordSink) throws {
    for text in outline.plainText { try sink.emit(uncounted: Field("", .text(text), trail: ["pdf"])) }
    let reader = PictureReader(file: file, item: ReadingLedger.Item(file.source), sink: sink)
    if outline.hasImages && reader.isWanted() || outline.hidesText {
      throw FormatError.missingProgram("the PDF's pages were not read: install poppler (poppler-utils)")
    }
  }
}
