import ResidueFormats
import ResidueImaging
import ResidueModel

/// Reads the text and barcodes in photos, cached images and widget textures, and the GPS position in the
/// metadata of photos and videos.
struct PictureCarver: Carver {
  /// The most pixels that OCR is given, about the size of a phone camera's photo. Larger pictures are scaled
  /// down.
  private static let maxOCRPixels: Int = 13_000_000
  /// The start of a GIF's graphic control extension, which comes before each frame of an animation.
  private static let gifFrameMarker: Bytes = .init([0x21, 0xF9, 0x04])

  let descriptor: CarverDescriptor = .init(
    kind: .picture,
    summary: "Text and barcodes in pictures, and the GPS position of photos and videos",
    claims: [
      .content { head, _ in FileType.isPicture(head) || head.has("ftyp", at: 4) && FileType.isRecording(head)
      }
    ]
  ).setting(\.readsAppearance)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let head = try file.source.read(at: 0, upTo: 1024)
    guard FileType.isPicture(head) else {
      file.ledger.recordUnread(
        UnreadContentLedger.Item(size: file.source.size, sample: head.slice(upTo: 512)), as: .media)
      return try emit(try MovieMetadata.position(in: file.source), as: "QuickTime", of: file, into: sink)
    }
    let exif = file.ledger.isInBundle ? nil : EXIF(in: try file.source.read(at: 0, upTo: 4 << 20))
    try emit(exif?.position, as: "EXIF", of: file, into: sink)
    let reader = PictureReader(file: file, item: UnreadContentLedger.Item(file.source), sink: sink)
    guard reader.shouldReadOrCountAsNotRead() else { return }
    let bytes = try file.bytes()
    // libheif already returns HEIC and AVIF pictures upright, so their EXIF orientation is ignored.
    let orientation = head.has("ftyp", at: 4) ? 1 : exif?.orientation ?? 1
    // An intact JPEG is first decoded at a reduced size, which is enough to tell whether it needs OCR.
    func decodeJPEG(pixels: Int) -> Bitmap? {
      try? DecodedPicture.reducedGrey(ofJPEG: bytes, pixels: pixels).upright(from: orientation)
    }
    if let preview = decodeJPEG(pixels: PictureAnalysis.maxPixels) {
      return try reader.withEncodings(["jpeg"]).read(preview) {
        decodeJPEG(pixels: Self.maxOCRPixels) ?? preview
      }
    }
    // A TIFF, which starts with "II" or "MM", can have several pages.
    let pages =
      head.hasPrefix("II") || head.hasPrefix("MM")
      ? EXIF(in: bytes)?.pageCount(upTo: Limits.pictures + 1) ?? 1 : 1
    if pages > Limits.pictures { sink.record(damage: .limit("pages of a picture")) }
    // Only the first frame of an animated GIF is decoded, so the file is counted as not read.
    if head.hasPrefix("GIF8"), let first = bytes.find(Self.gifFrameMarker),
      bytes.find(Self.gifFrameMarker, from: first + 1) != nil
    {
      reader.countAsNotRead()
    }
    for page in 0..<min(pages, Limits.pictures) {
      let location: [LocationStep] = pages > 1 ? [.part("page \(page + 1)")] : []
      try read(
        bytes, page: page, orientation: orientation,
        with: PictureReader(
          file: file, item: UnreadContentLedger.Item(file.source, page: page, of: pages), sink: sink,
          location: location))
    }
  }

  /// Decodes and reads one page of a picture. A damaged picture is counted as not read, but whatever could be
  /// decoded is still searched.
  private func read(_ bytes: Bytes, page: Int, orientation: Int, with reader: PictureReader) throws {
    let picture: DecodedPicture
    do { picture = try DecodedPicture(bytes, page: page) } catch {
      if error.isLimit { reader.sink.record(damage: error) }
      return reader.countAsNotRead()
    }
    if picture.damage != nil { reader.countAsNotRead() }
    let grey = picture.bitmap.grey().halved(toAtMost: Self.maxOCRPixels).upright(from: orientation)
    try reader.withEncodings(picture.encodings).read(grey.halved(toAtMost: PictureAnalysis.maxPixels)) {
      grey
    }
  }

  private func emit(
    _ position: (latitude: Double, longitude: Double)?, as format: String, of file: Artifact,
    into sink: RecordSink
  ) throws {
    guard let position, !file.ledger.isInBundle else { return }
    let tags = [
      Value.Member("GPSLatitude", .real(position.latitude)),
      Value.Member("GPSLongitude", .real(position.longitude)),
    ]
    try sink.emit(uncounted: Field(format, .map(tags), role: .part, encodings: [format.lowercased()]))
  }
}
