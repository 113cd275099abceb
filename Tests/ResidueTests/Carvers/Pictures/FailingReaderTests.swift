import Foundation
import ResidueKit
import Testing

/// A program that fails, or says that it worked and gives no result, leaves a gap. Shell scripts stand in for them.
@Suite(.enabled(if: ["pdftotext", "ZXingReader", "qrencode"].allSatisfy(CommandRunner.isInstalled)))
struct FailingReaderTests {
  private static let name = "Marlow Quinby"

  /// In `script`, `real` runs the program that it stands in for.
  private func scan(_ file: Bytes, with program: String, as script: String) throws -> Report {
    var residue = try CommandRunner()
    let path = residue.environment["PATH"] ?? ""
    let standIn = try residue.scratch.write(
      "bin/\(program)", text: "#!/bin/sh\nreal() { PATH='\(path)' \(program) \"$@\"; }\n\(script)\n")
    try FileManager.default.setAttributes([.posixPermissions: 0o755], ofItemAtPath: standIn)
    residue.environment["PATH"] = "\(residue.scratch["bin"]):\(path)"
    try residue.scratch.write("app/Documents/a", file)
    return try residue("scan", "app", "--canary", "name=\(Self.name)", "--json", "-").report()
  }

  @Test(
    arguments: ["pdftotext", "pdfinfo", "pdffonts", "pdftoppm", "ZXingReader"],
    ["exit 0", "echo 'cannot load a library'", "echo 'Incorrect password'; exit 1"])
  func noResultIsAGap(program: String, script: String) throws {
    let file =
      program == "ZXingReader"
      ? try python(["piped('qrencode -o -', v)"], on: Self.name)[0]
      : Self.page(drawing: String(repeating: "9 9 1 9 re f\n", count: 20))
    #expect(try scan(file, with: program, as: script).coverage.gaps.map(\.path) == ["Documents/a"])
  }

  private static func page(drawing: String = "", font: String = "Helvetica") -> Bytes {
    pdf(
      drawing: "BT /F 16 Tf 20 150 Td (Your ticket) Tj ET\n" + drawing, using: "/Font<</F 5 0 R>>",
      resources: [Bytes(utf8: "<</Type/Font/Subtype/Type1/BaseFont/\(font)>>")])
  }

  /// A renderer that fails leaves a gap, which shows that it was asked.
  @Test func aPageIsRenderedOnlyIfItMayDrawACode() throws {
    func isRendered(_ page: Bytes) throws -> Bool {
      try !scan(page, with: "pdftoppm", as: "exit 1").coverage.gaps.isEmpty
    }
    #expect(try !isRendered(Self.page()))
    #expect(try !isRendered(Self.page(drawing: "20 140 200 1 re f")))
    #expect(try isRendered(Self.page(drawing: String(repeating: "9 9 m\n9. 20.\nl S\n", count: 20))))
    #expect(try isRendered(Self.page(drawing: "q BI/W 1/H 1/BPC 8/CS/G ID a EI Q")))
    #expect(try isRendered(Self.page(drawing: "% /PatternType 1 /Subtype/Image")))
    let encoded = pdf(
      drawing: "BT /F 16 Tf 20 150 Td (Your ticket) Tj ET", using: "/Font<</F 5 0 R>>",
      resources: [
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>", "[/PDF /Text /ImageB]",
        pdfStream("39 20 39 20 31 20 39 20 72 65>", entries: "/Filter/ASCIIHexDecode"),
      ])
    #expect(try isRendered(encoded))
    #expect(try isRendered(Self.page(font: "LibreBarcode39-Regular")))
  }

  @Test(arguments: ["pdftotext", "ZXingReader"], ["exit 0", "exit 1", "kill -KILL $$"])
  func whatWasReadBeforeAFailureIsKept(program: String, ending: String) throws {
    let file =
      program == "ZXingReader"
      ? try python(["piped('qrencode -o -', v)"], on: Self.name)[0] : pdf(showing: Self.name)
    let report = try scan(file, with: program, as: #"real "$@"; \#(ending)"#)
    #expect(report.findings.map(\.canary) == ["name"])
    #expect(report.coverage.gaps.isEmpty == (ending == "exit 0"))
  }

  @Test func aMissingPageIsAGap() throws {
    let blank: Bytes = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]>>"
    let twoPages = pdf(drawing: "0 0 9 9 re f", using: "", resources: [blank], after: [5])
    #expect(try scan(twoPages, with: "pdftotext", as: #"real "$@""#).coverage.gaps.isEmpty)
    #expect(try scan(twoPages, with: "pdftotext", as: #"real -l 1 "$@""#).coverage.gaps.count == 1)
  }

  @Test func aPDFInTheMiddleOfOtherDataIsAGapToo() throws {
    let file = Bytes(joining: ["\0\u{1}\u{2}HTTP/1.1 200 OK\r\n\r\n", pdf(showing: Self.name)])
    #expect(try scan(file, with: "pdftotext", as: "exit 1").coverage.gaps.count == 1)
  }
}
