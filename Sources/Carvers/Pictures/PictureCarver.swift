import ResidueFormats
import ResidueImaging
import ResidueModel

/// Reads photos, cached images and widgets' textures, and where a photo or a video was taken.
struct PictureCarver: Carver {
  /// A photo from a phone's camera.
  private static let mostPixelsRead: Int = 13_000_000
  /// The graphic control extension, which times the frame after it.
  private static let frameOfGIF: Bytes = .init([0x21, 0xF9, 0x04])

  let descriptor: CarverDescriptor = .init(
    kind: .picture,
    summary: "Pictures that look as if they hold text or a barcode, and where a photo or video was taken",
    claims: [
      .content { head, _ in FileType.isPicture(head) || head.has("ftyp", at: 4) && FileType.isRecording(head)
      }
    ]
  ).setting(\.readsAppearance)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    let head = try file.source.read(at: 0, upTo: 1024)
    guard FileType.isPicture(head) else {
      file.ledger.leave(ReadingLedger.Item(size: file.source.size, sample: head.slice(upTo: 512)), as: .media)
      return try emit(try MovieMetadata.position(in: file.source), as: "QuickTime", of: file, into: sink)
    }
    let exif = file.ledger.isInBundle ? nil : EXIF(in: try file.source.read(at: 0, upTo: 4 << 20))
    try emit(exif?.position, as: "EXIF", of: file, into: sink)
    let reader = PictureReader(file: file, item: ReadingLedger.Item(file.source), sink: sink)
    guard reader.isWanted() else { return }
    let bytes = try file.bytes()
    // libheif has turned its picture already.
    let orientation = head.has("ftyp", at: 4) ? 1 : exif?.orientation ?? 1
    if let glance = try? DecodedPicture.glance(atJPEG: bytes, pixels: Lettering.pixels).upright(
      from: orientation)
    {
      return try reader.through(["jpeg"]).read(glance) {
        (try? DecodedPicture.glance(atJPEG: bytes, pixels: Self.mostPixelsRead).upright(from: orientation))
          ?? glance
      }
    }
    let pages =
      head.hasPrefix("II") || head.hasPrefix("MM")
      ? EXIF(in: bytes)?.pageCount(upTo: Limits.pictures + 1) ?? 1 : 1
    if pages > Limits.pictures { sink.record(damage: .limit("pages of a picture")) }
    // Only an animation's first frame is decoded.
    if head.hasPrefix("GIF8"), let first = bytes.find(Self.frameOfGIF),
      bytes.find(Self.frameOfGIF, from: first + 1) != nil
    {
      reader.leave()
    }
    for page in 0..<min(pages, Limits.pictures) {
      let place: [Step] = pages > 1 ? [.part("page \(page + 1)")] : []
      try read(
        bytes, page: page, orientation: orientation,
        with: PictureReader(
          file: file, item: ReadingLedger.Item(file.source, page: page, of: pages), sink: sink, place: place))
    }
  }

  /// What is left of a damaged one may still show something.
  private func read(_ bytes: Bytes, page: Int, orientation: Int, with reader: PictureReader) throws {
    let picture: DecodedPicture
    do { picture = try DecodedPicture(bytes, page: page) } catch {
      if error.isLimit { reader.sink.record(damage: error) }
      return reader.leave()
    }
    if picture.damage != nil { reader.leave() }
    let grey = picture.bitmap.grey().halved(toAtMost: Self.mostPixelsRead).upright(from: orientation)
    try reader.through(picture.trail).read(grey.halved(toAtMost: Lettering.pixels)) { grey }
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
    try sink.emit(uncounted: Field(format, .map(tags), role: .part, trail: [format.lowercased()]))
  }
}
