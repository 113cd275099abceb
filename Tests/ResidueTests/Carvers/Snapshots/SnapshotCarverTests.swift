import ParserHarness
import ResidueFormats
import ResidueImaging
import ResidueModel
import ResiduePlatform
import Testing

@Suite struct SnapshotCarverTests {
  private static let folder = "Library/SplashBoard/Snapshots/sceneID:com.example.bank-default/"

  /// A line of text on a band of its own shade, centred unless `left` is given.
  private struct Line {
    var picture = PictureSamples.holder
    var top = 80
    var left: Int?
    var ink = 0
    var paper = 255
  }

  private func screen(_ lines: Line..., paper: UInt8 = 255) throws -> Bitmap {
    let width = 360
    let height = 400
    let texts = try lines.map { try DecodedPicture($0.picture).bitmap }
    return Bitmap(width: width, height: height, channels: 3) { pixels in
      pixels.update(repeating: paper, count: width * height * 3)
      for (line, text) in zip(lines, texts) {
        (pixels + (line.top - 15) * width * 3).update(repeating: UInt8(line.paper), count: 60 * width * 3)
        let corner = line.top * width + (line.left ?? (width - text.width) / 2)
        for index in 0..<text.width * text.height {
          let shade = line.paper + (line.ink - line.paper) * Int(text.samples[index * 3]) / 255
          let place = corner + index / text.width * width + index % text.width
          (pixels + place * 3).update(repeating: UInt8(shade), count: 3)
        }
      }
    }
  }

  private func carve(
    _ bitmap: Bitmap, as name: String = "a.png", beside other: Bitmap? = nil,
    configure: (inout CarvingOptions) -> Void = { _ in }
  ) -> Carving {
    var options = CarvingOptions()
    configure(&options)
    var files = [Self.folder + name: bitmap.png()]
    files[Self.folder + "other.png"] = other?.png()
    return Carving(Self.folder + name, among: files, options: options)
  }

  private func text(of carving: Carving) -> String? { carving.records.first?.fields.first?.value.string }

  /// In one of the two forms that a card rule knows.
  private func showsCard(_ carving: Carving) -> Bool {
    (text(of: carving) ?? "").split(separator: "\n")
      .contains { $0 == "4111 1111 1111 1111" || $0 == "4111111111111111" }
  }

  @Test func readsFaintTextAndLightTextOnOneScreen() throws {
    let carving = carve(
      try screen(Line(left: 10, ink: 195), Line(picture: PictureSamples.card, top: 200, ink: 255, paper: 60)))
    #expect(text(of: carving)?.hasPrefix("Holder: Fake Person\n") == true)
    #expect(showsCard(carving))
    #expect(carving.sink.facts == [Fact("snapshot.unobscured")])
    #expect(carving.sink.damage.isEmpty)
    #expect(carving.records.first?.encodings == ["png", "ocr"])
    guard case .screenText(let words) = carving.records.first?.fields.first?.role else {
      throw FormatError.because("no words")
    }
    #expect(words[1].range == 8..<12)
    #expect((90...110).contains(words[1].box.x))
    #expect((80...92).contains(words[1].box.y))
  }

  @Test func aLoneCardNumberIsContentThoughItIsCentred() throws {
    let carving = carve(
      try screen(Line(picture: PictureSamples.card, top: 190, ink: 255, paper: 0), paper: 0))
    #expect(showsCard(carving))
    #expect(carving.sink.picture?.shows == "content")
  }

  @Test(arguments: [6, 8]) func aScreenInLandscapeIsTurnedUpright(turn: Int) throws {
    let upright = try screen(Line(left: 10), Line(picture: PictureSamples.card, top: 200))
    let carving = carve(upright.upright(from: turn))
    #expect(text(of: carving)?.hasPrefix("Holder: Fake Person") == true)
    #expect(showsCard(carving))
    #expect(carving.sink.picture?.width == upright.width)
  }

  @Test func coversAreNotFindings() throws {
    let blurred = try screen(Line(left: 10)).scaled(by: 0.05).scaled(by: 20)
    let splash = try screen(Line(picture: PictureSamples.brand, top: 190))
    for (bitmap, shows) in [(try screen(), "blank"), (blurred, "blurred"), (splash, "splash")] {
      let sink = carve(bitmap).sink
      #expect(sink.picture?.shows == shows)
      #expect(sink.facts.isEmpty)
      #expect(sink.damage.isEmpty)
    }
  }

  @Test func aScreenThatWasNotReadIsAGap() throws {
    let content = try screen(Line(left: 10))
    #expect(carve(content) { $0.ocrLanguage = nil }.sink.damage.first?.contains("--no-ocr") == true)
    #expect(
      carve(content) { $0.ocrLanguage = "eng+zzz" }.sink.damage.first?.contains("language") == true)
    #expect(carve(try screen()) { $0.ocrLanguage = nil }.sink.damage.isEmpty)

  }

  @Test func extractionGetsThePictureWithoutOCR() throws {
    let content = try screen(Line(left: 10))
    let carving = carve(content) { ($0.isExtracting, $0.pictures) = (true, .fullSize) }
    let png = Base64.decode(Bytes(utf8: try #require(carving.sink.picture?.png)))
    let isSame = try DecodedPicture(png).bitmap.samples == content.samples
    #expect(isSame)
    #expect(carving.records.isEmpty)
    #expect(carving.sink.damage.isEmpty)
    #expect(carve(try screen()).sink.picture?.png == nil)
  }

  @Test func aDownscaledPictureIsReadUnlessItHasATwin() throws {
    let content = try screen(Line(left: 10))
    let twin = carve(content.scaled(by: 0.6), as: "downscaled/b.png", beside: content)
    #expect(twin.sink.picture?.shows == "twin")
    #expect(twin.sink.facts.isEmpty)
    #expect(twin.records.isEmpty)
    let different = try screen(Line(picture: PictureSamples.card, left: 10))
    let lone = carve(content.scaled(by: 0.6), as: "downscaled/other.png", beside: different)
    #expect(text(of: lone) == "Holder: Fake Person")
    #expect(lone.sink.facts.count == 1)
  }

  @Test func launchImagesAreOnlyListed() throws {
    let carving = carve(try screen(Line(left: 10)), as: "com.example.bank - {DEFAULT GROUP}/a.png")
    #expect(carving.sink.picture?.shows == "launch image")
    #expect(carving.sink.facts.isEmpty)
  }

  @Test func claimsSnapshotsAndNoOtherPictures() {
    let writer = TextureWriter(width: 8, height: 8)
    let texture = writer.aapl(writer.rowMajorBlocks)
    #expect(Carving("copied.ktx", texture).sink.picture?.width == 8)
    #expect(Carving("Game.app/wall.ktx", texture).sink.picture == nil)
    #expect(Carving("Documents/photo.jpg", PictureSamples.jpeg).carver == "picture")
    #expect(Carving("Library/Caches/Snapshots/a/no-suffix", PictureSamples.jpeg).carver == "snapshot")
    #expect(!Carving(Self.folder + "torn.ktx", "not a texture").sink.damage.isEmpty)
  }

  @Test func aSubprocessFiltersFailsOrIsStopped() throws {
    let large = Bytes([UInt8](repeating: 65, count: 1 << 20))
    let isEchoed = try Subprocess("cat", []).run(on: large, timeout: .seconds(60)) == (0, large)
    #expect(isEchoed)
    #expect(try Subprocess("false", []).run(on: large, timeout: .seconds(60)).status == 1)
    #expect(throws: Subprocess.Failure.timedOut) {
      try Subprocess("sleep", ["600"]).run(on: large, timeout: .milliseconds(20))
    }
  }

  @Test func readsTextThatDiffersOnlyInHueBesideOtherText() throws {
    let plain = try screen(Line(left: 10), Line(picture: PictureSamples.card, top: 200))
    let coloured = Bitmap(width: plain.width, height: plain.height, channels: 3) { pixels in
      for index in 0..<plain.width * plain.height {
        let ink = 255 - Int(plain.samples[index * 3])
        let colour = index < plain.width * 150 ? [255, 255, 255] : [255, 28, 75]
        for (channel, paper) in [88, 86, 214].enumerated() {
          pixels[index * 3 + channel] = UInt8(paper + (colour[channel] - paper) * ink / 255)
        }
      }
    }
    #expect(showsCard(carve(coloured)))
  }

  @Test func readsTextThatTouchesItsUnderline() throws {
    let plain = try screen(Line(picture: PictureSamples.card))
    let baseline = try #require(plain.samples.lastIndex { $0 < 128 }) / (plain.width * 3)
    let underlined = Bitmap(width: plain.width, height: plain.height, channels: 3) { pixels in
      for (index, sample) in plain.samples.enumerated() {
        let x = index / 3 % plain.width
        let y = index / 3 / plain.width
        pixels[index] = (40..<320).contains(x) && (baseline + 1...baseline + 2).contains(y) ? 0 : sample
      }
    }
    #expect(showsCard(carve(underlined)))
  }
}
