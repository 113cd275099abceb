import Foundation
import ResidueKit
import Testing

/// Pictures that need a library which is loaded at run time, with that library and without it.
@Suite(.enabled(if: ["tesseract", "pdftoppm", "heif-enc"].allSatisfy(CommandRunner.isInstalled)))
struct OptionalLibraryTests {
  private static let name = "Marlow Quinby"
  private var residue: CommandRunner

  /// Writes one page of text as a PNG, and as the HEIC that libheif's own encoder makes of that.
  init() throws {
    residue = try CommandRunner()
    let png = try python(
      ["piped('pdftoppm -r 100 -png -', v)"], onBytes: pdf(showing: "Paid to \(Self.name)"))[0]
    try residue.scratch.write("app/Documents/a.png", png)
    try #require(
      residue.run(["heif-enc", "-q", "90", "-o", "app/Documents/b.heic", "app/Documents/a.png"]).status == 0)
  }

  private func scan() throws -> Report {
    try residue("scan", "app", "--canary", "name=\(Self.name)", "--json", "-").report()
  }

  @Test func aHEICIsRead() throws {
    let report = try scan()
    #expect(report.findings.map(\.occurrences[0].trail) == [["png", "ocr"], ["heif", "ocr"]])
    #expect(report.coverage.gaps.isEmpty)
  }

  @Test func aHEICThatIsCutOffIsCountedAsNotRead() throws {
    let whole = try residue.scratch.read("app/Documents/b.heic")
    try residue.scratch.write("app/Documents/b.heic", whole.slice(upTo: whole.count / 2))
    #expect(try scan().coverage.notRead?.map(\.kind) == ["picture"])
  }

  #if os(Linux)
    @Test(.enabled(if: CommandRunner.isInstalled("strace")))
    func tesseractStartsNoThreads() throws {
      let traced = [
        "strace", "-f", "-qq", "-o", "calls", "-e", "trace=clone,clone3", CommandRunner.executable,
      ]
      // The HEIC is left out, since its decoder has threads of its own.
      #expect(
        try residue.run(traced + ["scan", "app/Documents/a.png", "--canary", "name=\(Self.name)"]).status == 1
      )
      let calls = try residue.scratch.read("calls").string
      #expect(calls.contains("clone"))
      #expect(!calls.contains("CLONE_THREAD"))
    }

    /// The loader gives up at the first file of the right name, so an empty one hides the installed library.
    private mutating func hide(_ libraries: String...) throws {
      for library in libraries { try residue.scratch.write("lib/\(library)", "") }
      residue.environment["LD_LIBRARY_PATH"] = residue.scratch["lib"]
    }

    @Test mutating func withoutTesseractAPictureOfTextIsAGap() throws {
      try hide("libtesseract.so.5", "libtesseract.so.4")
      let report = try scan()
      #expect(report.findings.isEmpty)
      #expect(report.verdict.exitCode == 3)
      #expect(report.coverage.gaps.map { $0.reason.contains("install tesseract") } == [true, true])
    }

    @Test mutating func withoutLibheifOnlyTheHEICIsAGap() throws {
      try hide("libheif.so.1")
      let report = try scan()
      #expect(report.findings.map(\.occurrences[0].path) == ["Documents/a.png"])
      #expect(report.coverage.gaps.map { $0.reason.contains("install libheif") } == [true])
    }

    @Test(.enabled(if: CommandRunner.isInstalled("cc")))
    mutating func aTesseractThatReturnsNoPageLeavesAGap() throws {
      let idle = """
        TessBaseAPICreate TessBaseAPIInit4 TessBaseAPISetVariable TessDeleteTextArray TessBaseAPISetPageSegMode \
        TessBaseAPISetImage TessBaseAPISetSourceResolution TessMonitorCreate TessMonitorSetDeadlineMSecs \
        TessMonitorDelete TessBaseAPIRecognize TessDeleteText
        """.split(separator: " ").map { "long \($0)(void) { return 0; }\n" }
      let answers = """
        const char **TessBaseAPIGetLoadedLanguagesAsVector(void) { static const char *all[] = {"eng", 0}; return all; }
        const char *TessBaseAPIGetTsvText(void) { return ""; }
        """
      try residue.scratch.write("stub.c", text: idle.joined() + answers)
      try hide("libtesseract.so.5")
      try #require(
        residue.run(["cc", "-shared", "-fPIC", "-o", "lib/libtesseract.so.5", "stub.c"]).status == 0)
      #expect(try scan().coverage.gaps.map { $0.reason.contains("tesseract failed") } == [true, true])
    }
  #endif
}
