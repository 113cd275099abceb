import ResidueModel
import ResiduePlatform

/// Reads a PDF with poppler's programs. It reaches them through their standard input, never a file.
package struct Poppler {
  package enum Reading {
    case pages([Bytes])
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

  private static let timeout: Duration = .seconds(60)
  /// At 300 dpi, an A2 sheet.
  private static let longestSide: Int = 7100

  private let pdf: Bytes

  package init(_ pdf: Bytes) { self.pdf = pdf }

  /// `keepingLayout` leaves a label beside its value. Without it, a column's lines follow each other.
  package func text(keepingLayout: Bool) throws(FormatError) -> Reading {
    let program = Subprocess("pdftotext", (keepingLayout ? ["-layout"] : []) + ["-enc", "UTF-8", "-", "-"])
    do throws(Subprocess.Failure) {
      let (status, text) = try program.run(on: pdf, timeout: Self.timeout)
      if status == 0 { return .pages(Array(text.parts(separatedBy: 0x0C).dropLast())) }
      let complaint = try program.run(on: pdf, withErrorOutput: true, timeout: Self.timeout).output
      if complaint.find("Incorrect password") != nil { return .needsPassword }
    } catch {
      if error == .notStarted { return .notInstalled }
      if error == .timedOut { throw .limit("time for a PDF") }
    }
    throw .because("poppler cannot read this PDF")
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

  /// Whether a font numbers its glyphs in its own way and does not say which letters they are.
  package func hasUnmappedFont() throws(FormatError) -> Bool {
    try table(of: "pdffonts", ["-"]).contains { cells in
      let (kind, isMapped) = (cells.dropLast(5), cells.dropLast(2).last == "yes")
      return !isMapped
        && (kind.last?.hasPrefix("Identity") == true || kind.dropLast().suffix(2) == ["Type", "3"])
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
    guard let bitmap = Bitmap(portableGreyMap: output), max(bitmap.width, bitmap.height) < Self.longestSide
    else {
      throw .limit("pixels")
    }
    return bitmap
  }

  private func table(of program: String, _ arguments: [String]) throws(FormatError) -> [[String]] {
    try run(program, arguments).parts(separatedBy: "\n").dropFirst(2).map { row in
      row.split(whereSeparator: \.isSpace).map { Bytes($0).string }
    }
  }

  private func run(_ program: String, _ arguments: [String]) throws(FormatError) -> Bytes {
    do { return try Subprocess(program, arguments).output(for: pdf, timeout: Self.timeout) } catch {
      throw .because("poppler cannot read this PDF")
    }
  }
}
