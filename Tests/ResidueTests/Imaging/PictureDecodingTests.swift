import ResidueFormats
import ResidueImaging
import ResidueModel
import Testing

@Suite struct PictureDecodingTests {
  private static let texture = TextureWriter(width: 150, height: 133)

  private func pixel(_ picture: DecodedPicture, x: Int, y: Int) -> [UInt8] {
    Array(picture.bitmap.samples.slice(from: (y * picture.bitmap.width + x) * 3).prefix(3))
  }

  @Test(arguments: 0..<4)
  func everyBlockLandsInItsPlace(layout: Int) throws {
    let writer = Self.texture
    let blocks = Self.texture.rowMajorBlocks
    let files = [
      writer.ktx(blocks, compressed: false), writer.ktx(blocks, compressed: true), writer.aapl(blocks),
      writer.aapl(writer.tiledBlocks, tiled: true),
    ]
    let picture = try DecodedPicture(files[layout])
    let expected = (0..<133).flatMap { y in (0..<150).flatMap { TextureWriter.colour(x: $0 / 4, y: y / 4) } }
    let isRight = picture.bitmap.samples == Bytes(expected)
    #expect(isRight)
    #expect(picture.damage == nil)
  }

  @Test func aTextureThatFitsNoLayoutIsRefused() {
    let writer = Self.texture
    for file in [
      writer.aapl(writer.rowMajorBlocks.dropLast(16)), writer.aapl(writer.tiledBlocks),
      writer.aapl(writer.tiledBlocks.dropLast(32), tiled: true),
      TextureWriter(width: 60_000, height: 60_000).aapl([]),
    ] {
      #expect(throws: FormatError.self) { try DecodedPicture(file) }
    }
  }

  @Test func invalidBlocksAreDamage() throws {
    let zeroes = Self.texture.rowMajorBlocks.map { _ in UInt8(0) }
    #expect(try DecodedPicture(Self.texture.aapl(zeroes)).damage != nil)
  }

  @Test func aCutOffTextureKeepsItsTop() throws {
    let picture = try DecodedPicture(Self.texture.aapl(Self.texture.rowMajorBlocks).slice(upTo: 9000))
    #expect(picture.damage != nil)
    #expect(pixel(picture, x: 40, y: 20) == TextureWriter.colour(x: 10, y: 5))
  }

  @Test func readsJPEGAndNoticesACut() throws {
    let picture = try DecodedPicture(PictureSamples.jpeg)
    let colours = pixel(picture, x: 4, y: 4) + pixel(picture, x: 28, y: 4)
    #expect(zip(colours, [200, 30, 30, 30, 30, 200]).allSatisfy { abs(Int($0) - $1) < 4 })
    #expect(picture.damage == nil)
    #expect(try DecodedPicture(Bytes(PictureSamples.jpeg.dropLast(8))).damage != nil)
  }

  private var cgbi: Bytes {
    func chunk(_ tag: String, _ body: [UInt8]) -> [UInt8] {
      [0, 0, 0, UInt8(body.count)] + Array(tag.utf8) + body + [0, 0, 0, 0]
    }
    let storedRow: [UInt8] = [1, 9, 0, 0xF6, 0xFF, 0, 10, 20, 30, 255, 0, 0, 100, 127]
    return Bytes(
      [
        Array(PictureSamples.card.prefix(8)), chunk("CgBI", [0x50, 0, 0x20, 6]),
        chunk("IHDR", [0, 0, 0, 2, 0, 0, 0, 1, 8, 6, 0, 0, 0]), chunk("IDAT", Array(storedRow[..<7])),
        chunk("IDAT", Array(storedRow[7...])), chunk("IEND", []),
      ].joined())
  }

  @Test func anExtractedCopyOfCgBIDoesNotPassForAPNG() throws {
    let residue = try CommandRunner()
    let tail = Array(" Fake-Horse-7 ".utf8)
    try residue.scratch.write("app/tmp/apple.png", Bytes(Array(cgbi) + tail))
    try residue.scratch.write("app/tmp/plain.png", Bytes(Array(PictureSamples.card) + tail))
    _ = try residue("extract", "app", "--out", "out", "--no-ocr", "--canary", "password=Fake-Horse-7")
    let app = try residue.extractedApp(in: "out")
    #expect(try residue.names(in: "out/\(app)/files/tmp") == ["apple.png.cgbi", "plain.png"])
  }

  @Test func cgbiIsPremultipliedAndBlueFirst() throws {
    let picture = try DecodedPicture(cgbi)
    #expect(Array(picture.bitmap.samples) == [30, 20, 10, 164, 64, 64])
    #expect(picture.damage == nil)
  }

  @Test func survivesDamage() throws {
    let small = TextureWriter(width: 10, height: 7)
    for sample in [
      cgbi, PictureSamples.jpeg, PictureSamples.brand, small.aapl(small.rowMajorBlocks),
      small.ktx(small.rowMajorBlocks, compressed: true),
    ] {
      try expectSurvivesDamage("picture", sample: sample, rounds: 40)
    }
  }
}
