import ResidueModel
import ResiduePlatform

/// Reads a PDF with poppler's command-line programs. The PDF is piped to them, so it is never written to
/// disk.
package struct Poppler {
  package enum TextResult {
    /// The text of each page. If `failure` is set, these are only the pages that were read before the
    /// failure.
    case pages([Bytes], failure: FormatError?)
    case needsPassword
    case notInstalled
  }

  /// An image that is embedded in a page.
  package struct Image {
    package let page: Int
    package let pixels: Int
    /// The area that the image covers on the page.
    package let squareInches: Double
  }

  package struct Font {
    /// Whether the font uses its own glyph numbers with no Unicode mapping, so that its text cannot be
    /// extracted.
    package let isUnmapped: Bool
    /// Whether the font is named like a barcode font, such as `LibreBarcode39` or `IDAutomationHC39M`.
    package let mayDrawBars: Bool
  }

  /// Words in the names of barcode fonts. `~` also matches inside a longer word. `pdf` is for PDF417, and
  /// `of` for "3 of 9". A false alarm only costs the time to render the pages.
  private static let barcodeFonts: Tag = """
    ~barcode ~automation ~interleaved ~datamatrix ~aztec ~codabar code bar ean upc itf qr pdf of
    """
  /// Numbers in the names of barcode fonts, from Code 39 and Code 128.
  private static let barcodeNumbers: [String] = ["39", "128"]
  private static let timeout: Duration = .seconds(60)
  /// The limit on a rendered page's width and height in pixels. An A2 sheet at 300 dpi just fits.
  private static let longestSide: Int = 7100

  private let pdf: Bytes
  /// The error to report whenever one of poppler's programs fails on this PDF.
  private let failure: FormatError

  /// Creates a reader for `pdf`. With `looksIntact`, a failure is blamed on poppler rather than on the PDF.
  /// That makes it a gap even for a PDF found inside other data, where mere damage is not reported.
  package init(_ pdf: Bytes, looksIntact: Bool) {
    self.pdf = pdf
    failure =
      looksIntact ? .missingProgram("poppler cannot read this PDF") : .because("poppler cannot read this PDF")
  }

  /// Extracts the text of each page. `keepingLayout` keeps a label on the same line as its value. Without it,
  /// the text is in reading order, one column after another.
  package func text(keepingLayout: Bool) -> TextResult {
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
    // The last "Pages:" line is the real one. The PDF's title is printed earlier, and could contain such a
    // line.
    let line = try run("pdfinfo", ["-"]).parts(separatedBy: "\n").last { $0.hasPrefix("Pages:") }
    guard let count = line.flatMap({ Int($0.slice(from: 6).trimmed.string) }), count <= read else {
      throw failure
    }
  }

  package func images() throws(FormatError) -> [Image] {
    try table(of: "pdfimages", ["-list", "-"]).compactMap { cells in
      // `pdfimages -list` prints page, num, type, width, height, …, x-ppi, y-ppi, size and ratio. An "smask"
      // is only another image's transparency.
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
      // `pdffonts` prints name, type, encoding, emb, sub, uni and a two-part object id. A type can have
      // spaces, so the columns are counted from the end.
      let kind = cells.dropLast(5)
      let isMapped = cells.dropLast(2).last == "yes"
      let hasOwnNumbers =
        kind.last?.hasPrefix("Identity") == true || kind.dropLast().suffix(2) == ["Type", "3"]
      let name = cells.first ?? ""
      return Font(
        isUnmapped: !isMapped && hasOwnNumbers,
        mayDrawBars: Lexicon.split(name).has(Self.barcodeFonts)
          || Self.barcodeNumbers.contains(where: name.contains))
    }
  }

  /// Renders one page in grey. Pages are numbered from 1.
  package func render(page: Int, dotsPerInch: Int) throws(FormatError) -> Bitmap {
    let number = String(page)
    let side = String(Self.longestSide)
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

  /// Runs a poppler program that prints a table, and returns the words of each row. Throws if the line of
  /// dashes under the headings is missing, since even an empty table has it.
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
