import ResidueModel
import ResiduePlatform

/// Reads a PDF with poppler's programs. It reaches them through their standard input, never a file.
package struct Poppler {
  package enum Reading {
    /// If `failure` is set, these are only the pages that were read before it.
    case pages([Bytes], failure: FormatError?)
    case needsPassword
    case notInstalled
  }

  /// A picture on a page.
  package struct Image {
    package let page: Int
    package let pixels: Int
    /// How much of the page it covers.
    package let squareInches: Double
  }

  package struct Font {
    /// Whether it numbers its glyphs in its own way, and does not say which letters they are.
    package let isUnmapped: Bool
    /// Whether its name is that of a barcode font, such as `LibreBarcode39` or `IDAutomationHC39M`.
    package let mayDrawBars: Bool
  }

  /// Words in the names of barcode fonts. `pdf` is for PDF417, and `of` for "3 of 9". A wrong guess only costs time.
  private static let barcodeFonts: Tag = """
    ~barcode ~automation ~interleaved ~datamatrix ~aztec ~codabar code bar ean upc itf qr pdf of
    """
  /// As in Code 39 and Code 128.
  private static let barcodeNumbers: [String] = ["39", "128"]
  private static let timeout: Duration = .seconds(60)
  /// At 300 dpi, an A2 sheet.
  private static let longestSide: Int = 7100

  private let pdf: Bytes
  private let failure: FormatError

  /// A failure on a PDF that looks intact is blamed on poppler. That makes it a gap even where the PDF was only
  /// guessed at, as in the middle of other data.
  package init(_ pdf: Bytes, looksIntact: Bool) {
    self.pdf = pdf
    failure =
      looksIntact ? .missingProgram("poppler cannot read this PDF") : .because("poppler cannot read this PDF")
  }

  /// `keepingLayout` leaves a label beside its value. Without it, a column's lines follow each other.
  package func text(keepingLayout: Bool) -> Reading {
    let program = Subprocess("pdftotext", (keepingLayout ? ["-layout"] : []) + ["-enc", "UTF-8", "-", "-"])
    do throws(Subprocess.Failure) {
      let (status, text) = try program.run(on: pdf, timeout: Self.timeout)
      // A form feed ends each page, so anything after the last one is a page that was cut off.
      let parts = text.parts(separatedBy: 0x0C)
      if status == 0, text.last == 0x0C { return .pages(Array(parts.dropLast()), failure: nil) }
      if text.isEmpty, pdf.find("/Encrypt") != nil,
        try program.run(on: pdf, withErrorOutput: true, timeout: Self.timeout).output.find(
          "Incorrect password") != nil
      {
        return .needsPassword
      }
      return .pages(parts.last?.isEmpty == true ? Array(parts.dropLast()) : parts, failure: failure)
    } catch {
      if error == .notStarted { return .notInstalled }
      return .pages([], failure: error == .timedOut ? .limit("time for a PDF") : failure)
    }
  }

  /// Throws if the PDF has more pages than were read.
  package func checkPageCount(_ read: Int) throws(FormatError) {
    // The title comes first, and may hold such a line too.
    let line = try run("pdfinfo", ["-"]).parts(separatedBy: "\n").last { $0.hasPrefix("Pages:") }
    guard let count = line.flatMap({ Int($0.slice(from: 6).trimmed.string) }), count <= read else {
      throw failure
    }
  }

  package func images() throws(FormatError) -> [Image] {
    try table(of: "pdfimages", ["-list", "-"]).compactMap { cells in
      guard cells.count >= 15, cells[2] != "smask", let page = Int(cells[0]), let width = Int32(cells[3]),
        let height = Int32(cells[4])
      else { return nil }
      let density = cells.dropLast(2).suffix(2).reduce(1) { $0 * max(Double($1) ?? 1, 1) }
      let pixels = Int(width) * Int(height)
      return Image(page: page, pixels: pixels, squareInches: Double(pixels) / density)
    }
  }

  package func fonts() throws(FormatError) -> [Font] {
    try table(of: "pdffonts", ["-"]).map { cells in
      let (kind, isMapped) = (cells.dropLast(5), cells.dropLast(2).last == "yes")
      let hasOwnNumbers =
        kind.last?.hasPrefix("Identity") == true || kind.dropLast().suffix(2) == ["Type", "3"]
      let name = cells.first ?? ""
      return Font(
        isUnmapped: !isMapped && hasOwnNumbers,
        mayDrawBars: Lexicon.split(name).has(Self.barcodeFonts)
          || Self.barcodeNumbers.contains(where: name.contains))
    }
  }

  /// Pages count from 1.
  package func render(page: Int, dotsPerInch: Int) throws(FormatError) -> Bitmap {
    let (number, side) = (String(page), String(Self.longestSide))
    let output = try run(
      "pdftoppm",
      [
        "-gray", "-r", String(dotsPerInch), "-f", number, "-l", number, "-x", "0", "-y", "0", "-W", side,
        "-H", side, "-",
      ])
    guard let bitmap = Bitmap(portableGreyMap: output) else { throw failure }
    guard max(bitmap.width, bitmap.height) < Self.longestSide else { throw .limit("pixels") }
    return bitmap
  }

  /// Even a table with no rows has a line of headings and a line of dashes.
  private func table(of program: String, _ arguments: [String]) throws(FormatError) -> [[String]] {
    let lines = try run(program, arguments).parts(separatedBy: "\n")
    guard lines.dropFirst().first?.hasPrefix("---") == true else { throw failure }
    return lines.dropFirst(2).map { row in row.split(whereSeparator: \.isSpace).map { Bytes($0).string } }
  }

  private func run(_ program: String, _ arguments: [String]) throws(FormatError) -> Bytes {
    let result = try? Subprocess(program, arguments).run(on: pdf, timeout: Self.timeout)
    guard let result, result.status == 0 else { throw failure }
    return result.output
  }
}
