import Foundation
import ResidueFormats
import ResidueImaging
import ResidueKit
import Testing

@Suite(
  .enabled(
    if: ["tesseract", "pdftotext", "ZXingReader", "qrencode", "cwebp"].allSatisfy(CommandRunner.isInstalled)))
struct PictureAndDocumentTests {
  private static let name = "Marlow Quinby"
  private static let statement = pdf(showing: "Paid to \(name)")

  private func render(as format: String) throws -> Bytes {
    try python(["piped('pdftoppm -r 100 \(format) -', v)"], onBytes: Self.statement)[0]
  }

  private func code(_ text: String) throws -> Bytes { try python(["piped('qrencode -o -', v)"], on: text)[0] }

  private func find(in files: [String: Bytes], _ adjust: (inout Scan) -> Void = { _ in }) throws -> Report {
    try scan(files) {
      $0.canaries = [try Canary(label: "name", value: Self.name)]
      adjust(&$0)
    }
  }

  private func trails(_ report: Report) -> [[String]] { report.findings.map(\.occurrences[0].trail) }

  @Test func aPDFIsReadThroughItsFonts() throws {
    let report = try find(in: ["tmp/a.pdf": Self.statement])
    #expect(trails(report) == [["pdf"]])
    #expect(report.findings[0].occurrences[0].location.hasPrefix("page 1"))
    let wrapped = Bytes(utf8: #"{"body": "\#(Data(Self.statement).base64EncodedString())"}"#)
    #expect(try trails(find(in: ["tmp/a.json": wrapped])) == [["json", "base64", "document", "pdf"]])
    #expect(try find(in: ["tmp/a.pdf": Self.statement.slice(upTo: 400)]).verdict.exitCode == 3)
    try expectSurvivesDamage("outlines", sample: Self.statement)
  }

  @Test func aScannedPageIsAPicture() throws {
    let entries =
      "/Subtype/Image/Width 417/Height 278/BitsPerComponent 8/ColorSpace/DeviceRGB/Filter/DCTDecode"
    let scanned = pdf(
      drawing: "300 0 0 200 0 0 cm /I Do", using: "/XObject<</I 5 0 R>>",
      resources: [pdfStream(try render(as: "-jpeg"), entries: entries)])
    #expect(try trails(find(in: ["tmp/a.pdf": scanned])) == [["pdf", "ocr"]])
    #expect(
      try find(in: ["tmp/a.pdf": scanned]) { $0.options.pictures = .none }.coverage.notRead?.map(\.kind) == [
        "picture"
      ])
  }

  @Test func aPageOfTextThatCannotBeRenderedForItsCodesIsAGap() throws {
    let font: Bytes = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    let bars = String(repeating: "9 9 1 9 re f\n", count: 20)
    let wide = pdf(
      drawing: bars + "BT /F 16 Tf 9 9 Td (Ticket) Tj ET", using: "/Font<</F 5 0 R>>", resources: [font],
      width: 6000)
    #expect(try find(in: ["tmp/a.pdf": wide]).coverage.gaps.map(\.path) == ["tmp/a.pdf"])
  }

  @Test func aPageThatCannotBeRenderedIsAGap() throws {
    let report = try find(in: [
      "tmp/banner.pdf": pdf(drawing: "0 0 9 9 re f", using: "", resources: [], width: 3000),
      "tmp/card.pdf": pdf(drawing: "0 0 9 9 re f", using: "", resources: []),
    ])
    #expect(report.coverage.gaps.map(\.path) == ["tmp/banner.pdf"])
    #expect(report.verdict.exitCode == 3)
  }

  @Test func withoutTheProgramsNothingPassesAsRead() throws {
    let plain = pdf(
      drawing: "BT /F 16 Tf [(Marlow Qu) 9 (inby)] TJ ET", using: "/Font<</F 5 0 R>>",
      resources: ["<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"])
    let container = try Scratch(container: [
      "tmp/font.pdf": Self.statement, "tmp/plain.pdf": plain, "tmp/a.png": render(as: "-png"),
      "tmp/b.png": code("a"),
    ])
    let command = [
      CommandRunner.executable, "scan", container.path, "--canary", "a=\(Self.name)", "--json", "-",
    ]
    let report = try withExtendedLifetime(container) {
      try CommandRunner().run(["/usr/bin/env", "PATH=/none"] + command).report()
    }
    #expect(report.findings.map(\.occurrences[0].path) == ["tmp/a.png", "tmp/plain.pdf"])
    #expect(
      report.coverage.gaps.filter { $0.reason.contains("install") }.map(\.path) == [
        "tmp/b.png", "tmp/font.pdf",
      ])
    let mistyped = try find(in: ["tmp/a.png": render(as: "-png")]) { $0.options.ocrLanguage = "en" }
    #expect(mistyped.coverage.gaps.first?.reason.contains("--ocr-language") == true)
  }

  @Test func wordsAreJoinedAcrossRuns() throws {
    let runs = ["Dear Mar", "low ", "Quinby"].map { "<w:r><w:t>\($0)</w:t></w:r>" }.joined()
    let xml = #"<w:document xmlns:w="http://schemas.openxmlformats.org/w"><w:p>\#(runs)</w:p></w:document>"#
    let report = try find(in: ["tmp/a.docx": python(["zipped('word/document.xml', v)"], on: xml)[0]])
    #expect(trails(report) == [["zip", "xml", "joined runs"]])
    #expect(report.findings[0].carver == "document")
  }

  @Test func picturesAreReadInEachFormat() throws {
    let png = try render(as: "-png")
    let sideways = try DecodedPicture(png).bitmap.upright(from: 8).png()
    let webP = try python(["piped('cwebp -quiet -o - -- -', v)"], onBytes: png)[0]
    let files = [
      "tmp/a": try render(as: "-jpeg"), "tmp/b": sideways, "tmp/c": webP, "tmp/d": try code(Self.name),
    ]
    let report = try find(in: files)
    #expect(trails(report) == [["jpeg", "ocr"], ["png", "ocr"], ["webp", "ocr"], ["png", "barcode"]])
    #expect(report.coverage.notRead == [])
    let unread = try find(in: files) { $0.options.pictures = .none }
    #expect(unread.compared(with: report).changes.allSatisfy { $0.status == "unverified" })
    #expect(try report.compared(with: find(in: [:])).text(as: .text).contains("new picture"))
    try expectSurvivesDamage(
      "picture", sample: python(["piped('qrencode -o - | cwebp -quiet -o - -- -', v)"], on: "a")[0],
      rounds: 20)
  }

  @Test func readsTIFFAndOtherCodes() throws {
    let tiff = try python(
      [
        "(lambda d: (piped(f'pdftoppm -r 100 -tiff -singlefile - {d}/a', v), open(f'{d}/a.tif', 'rb').read())[1])(__import__('tempfile').mkdtemp())"
      ], onBytes: Self.statement)[0]
    #expect(try trails(find(in: ["tmp/a": tiff])) == [["tiff", "ocr"]])
    for format in ["Aztec", "PDF417", "DataMatrix"] {
      let residue = try CommandRunner()
      // zxing-cpp 3 has -scale in place of -size, and takes a negative scale for a size in pixels.
      let hasSize = try residue.run(["ZXingWriter"]).output.contains("[-size ")
      let size = hasSize ? ["-size", "400x400"] : ["-scale", "-400"]
      try #require(residue.run(["ZXingWriter"] + size + [format, Self.name, "a.png"]).status == 0)
      #expect(
        try trails(find(in: ["tmp/a.png": residue.scratch.read("a.png")])) == [["png", "barcode"]],
        "\(format)")
    }
  }

  @Test func aCodeThatALatePageDrawsIsRead() throws {
    let squares = try python(["piped('qrencode -t ASCII -o -', v)"], on: Self.name)[0].parts(
      separatedBy: "\n"
    )
    .enumerated().flatMap { y, row in
      row.indices.filter { $0.isMultiple(of: 2) && row[$0].is("#") }.map {
        "\(40 + $0 * 2) \(150 - y * 4) 4 4 re"
      }
    }
    let font = "/Font<</F 5 0 R>>"
    let title = "BT /F 12 Tf 20 180 Td (Your tickets) Tj ET"
    let plain = Bytes(
      utf8: "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 6 0 R/Resources<<\(font)>>>>")
    let tickets = pdf(
      drawing: "\(title)\n\(squares.joined(separator: "\n")) f", using: font,
      resources: ["<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", pdfStream(Bytes(utf8: title))]
        + Array(repeating: plain, count: 11), after: Array(7..<18))
    let places = try find(in: ["tmp/a.pdf": tickets]).findings.map(\.occurrences[0].location)
    #expect(places == ["page 12 › barcode"])
  }

  @Test(arguments: [1, 2]) func anAnimationsLaterFramesAreCountedAsNotRead(frames: Int) throws {
    let head = "47494638396101000100800000000000ffffff"
    let frame = "21f90400000000002c0000000001000100000202440100"
    let gif = try #require(Hex.decode(Bytes(utf8: head + String(repeating: frame, count: frames) + "3b")))
    #expect(try find(in: ["tmp/a.gif": gif]).coverage.notRead?.count == frames - 1)
  }

  @Test func aTIFFWithTooManyPagesIsAGap() throws {
    // Tables with no entries, each of which leads to the next.
    let tables = (1...Limits.pictures + 1).map {
      Bytes(joining: ["\0\0", Bytes(littleEndian: UInt32(8 + $0 * 6))])
    }
    let tiff = Bytes(joining: ["II*\0\u{8}\0\0\0"] + tables)
    #expect(try find(in: ["tmp/a.tif": tiff]).coverage.gaps.first?.reason.contains("pages") == true)
  }

  @Test(arguments: [false, true]) func findsWhereAVideoWasTaken(isIn3GPPsBox: Bool) throws {
    func box(_ type: Bytes, _ content: Bytes) -> Bytes {
      Bytes(joining: [Bytes([0, 0, 0, UInt8(content.count + 8)]), type, content])
    }
    let degrees = Bytes([0, 2, 0x4B, 0x5E, 0, 48, 0xDB, 0xBA, 0, 0, 0, 0])
    let loci = box("loci", Bytes(joining: ["\0\0\0\0\u{15}\u{7}Home\0\0", degrees, "earth\0\0"]))
    let place = isIn3GPPsBox ? loci : box(Bytes([0xA9, 0x78, 0x79, 0x7A]), "\0\u{12}\0\0+48.8583+002.2944/")
    let movie = Bytes(joining: [
      box("ftyp", "qt  \0\0\0\0qt  "), box("mdat", "not a picture"), box("moov", box("udta", place)),
    ])
    let report = try find(in: ["tmp/a.mov": movie])
    #expect(report.findings(atLeast: .medium).map(\.rule) == ["personal.location"])
    #expect(report.coverage.notRead?.map(\.kind) == ["media"])
    try expectSurvivesDamage("movie", sample: movie)
  }

  @Test func aCodeOnASnapshotIsRead() throws {
    let report = try find(in: ["Library/SplashBoard/Snapshots/a/b.png": code(Self.name)])
    #expect(report.findings.contains { $0.canary != nil && $0.carver == "snapshot" })
  }

  @Test func theCamerasOrientationIsUndone() throws {
    let exif: Bytes = "Exif\0\0MM\0*\0\0\0\u{8}\0\u{1}\u{1}\u{12}\0\u{3}\0\0\0\u{1}\0\u{3}\0\0"
    let turned = try DecodedPicture(render(as: "-png")).bitmap.upright(from: 3).png()
    #expect(try find(in: ["tmp/a.png": Bytes(joining: [turned, exif])]).findings.count == 1)
    try expectSurvivesDamage("outlines", sample: exif)
  }

  @Test func noiseAndShapesAreNoText() {
    var random = SeededRandom(8)
    let noise = Bitmap(width: 200, height: 150) {
      for index in 0..<30000 { $0[index] = UInt8(random.int(0..<256)) }
    }
    let tiles = Bitmap(width: 200, height: 150) {
      for index in 0..<30000 { $0[index] = index % 20 < 12 && index / 200 % 30 < 14 ? 0 : 255 }
    }
    #expect(!PictureAnalysis(of: noise).hasText)
    #expect(!PictureAnalysis(of: noise).mayHaveBarcode)
    #expect(!PictureAnalysis(of: tiles).hasText)
  }

  @Test func pastTheLimitPicturesAreAGap() throws {
    let container = try Scratch(container: [:])
    let picture = try code("nothing")
    let list = (0...Limits.pictures).map {
      Data(Bytes(joining: [picture, Bytes(repeatElement(0, count: $0))]))
    }
    try container.write("tmp/a.plist", binaryPlist(list))
    // Without the reader, each picture costs next to nothing.
    let report = try CommandRunner().run([
      "/usr/bin/env", "PATH=/none", CommandRunner.executable, "scan", container.path, "--json", "-",
    ]).report()
    #expect(
      withExtendedLifetime(container) { report.coverage.gaps.first?.reason.contains("--pictures all") }
        == true)
  }
}
