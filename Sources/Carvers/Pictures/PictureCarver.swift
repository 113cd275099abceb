import ResidueFormats
import ResidueImaging
import ResidueModel

/// Reads photos, cached images and widgets' textures.
struct PictureCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .picture, summary: "PNG, JPEG, WebP and textures that look as if they hold text or a barcode",
    claims: [.content { head, _ in FileType.isPicture(head) }]
  ).readingAppearance()

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    try emitPosition(of: file, into: sink)
    var reader = PictureReader(file: file, item: ReadingLedger.Item(file.source), sink: sink)
    guard reader.isWanted() else { return }
    guard let bytes = try? file.bytes(),
      let glance = try? DecodedPicture.glance(at: bytes, pixels: Lettering.pixels)
    else { return try readDamaged(file, with: reader) }
    let lettering = Lettering(of: glance)
    guard lettering.hasText || lettering.hasCode || file.options.pictureReading == .all,
      file.ledger.admits(picture: reader.item)
    else { return }
    guard let picture = try? DecodedPicture(bytes) else { return reader.leave() }
    reader.trail = picture.trail
    try reader.read(picture.bitmap.grey().upright(from: EXIF(in: bytes)?.orientation ?? 1))
  }

  private func emitPosition(of file: Artifact, into sink: RecordSink) throws {
    guard !file.ledger.isInBundle,
      let position = EXIF(in: try file.source.read(at: 0, upTo: 4 << 20))?.position
    else {
      return
    }
    let tags = [
      Value.Member("GPSLatitude", .real(position.latitude)),
      Value.Member("GPSLongitude", .real(position.longitude)),
    ]
    try sink.emit(uncounted: Field("EXIF", .map(tags), role: .part, trail: ["exif"]))
  }

  /// What is left of it may still show something.
  private func readDamaged(_ file: Artifact, with reader: PictureReader) throws {
    reader.leave()
    guard let grey = try? DecodedPicture(file.bytes()).bitmap.grey(),
      Lettering(of: grey.halved(toAtMost: Lettering.pixels)).hasText, file.ledger.admits(picture: reader.item)
    else { return }
    try reader.read(grey)
  }
}
