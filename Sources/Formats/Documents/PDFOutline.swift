import ResidueModel

/// What can be told of a PDF without laying it out.
/// Format: ISO 32000
package struct PDFOutline {
  /// With any of these, the strings that a page draws are not its text, or lie in streams that stay closed.
  private static let obstacles: [Bytes] = [
    "/Encrypt", "/Type0", "/Type3", "/ToUnicode", "/Differences", "/FontFile2", "/LZWDecode",
    "/RunLengthDecode",
    "/ASCIIHexDecode",
  ]

  private static let fewestBars: Int = 20
  /// A picture that is painted as a pattern or a mask belongs to no page's list of images.
  private static let indirectPaints: [Bytes] = ["/PatternType", "/Luminosity"]

  package private(set) var damage: FormatError?
  /// Whether it has text that ``PDFText`` cannot read.
  package private(set) var hidesText: Bool
  package let hasImages: Bool
  /// Whether a stream draws as many shapes as a barcode has or a picture that no page lists, or could not be seen into.
  package private(set) var mayDrawCode: Bool = false
  /// What its streams draw that are not compressed.
  package private(set) var plainText: [Bytes] = []

  package init(_ pdf: Bytes) {
    hidesText = Self.obstacles.contains { pdf.find($0) != nil }
    hasImages = pdf.find("/Image") != nil
    mayDrawCode = hasImages && Self.indirectPaints.contains { pdf.find($0) != nil }
    let isEncrypted = pdf.find("/Encrypt") != nil
    let end = pdf.lastIndex { $0 != 0 } ?? 0
    if pdf.slice(from: end - 1024).find("%%EOF") == nil { damage = .truncated("PDF", offset: pdf.count) }
    var (next, allowance) = (0, Limits.expandedBytes)
    while let keyword = pdf.find("stream", from: next), let end = pdf.find("endstream", from: keyword + 6) {
      let start = keyword + 6 + (pdf.has("\r\n", at: keyword + 6) ? 2 : 1)
      let dictionary = pdf.slice(max(next, keyword - 1024)..<keyword)
      let stream = pdf.slice(min(start, end)..<end)
      next = end + 9
      if dictionary.find("/Filter") == nil {
        PDFText.of(contentStream: stream).map { plainText.append($0) }
        mayDrawCode = mayDrawCode || Self.drawsManyShapes(stream)
      } else if !isEncrypted, allowance > 0, Self.isOnlyDeflated(dictionary), stream.count > 8 {
        let expansion = Inflater.expand(stream, .zlib, limit: allowance)
        allowance -= expansion.bytes.count
        // Some writers leave the checksum out.
        let lacksOnlyChecksum = { Inflater.expand(stream.slice(from: 2), .raw).consumed > stream.count - 6 }
        if expansion.ending == .damaged, !lacksOnlyChecksum() {
          damage = damage ?? .invalid("PDF stream", offset: start)
        }
        let holdsObjects = dictionary.find("/ObjStm") != nil
        hidesText = hidesText || holdsObjects && Self.obstacles.contains { expansion.bytes.find($0) != nil }
        mayDrawCode = mayDrawCode || Self.drawsManyShapes(expansion.bytes)
      } else if !Self.isPicture(dictionary), stream.count > 8 {
        mayDrawCode = true
      }
    }
  }

  /// Counts the operators for rectangles, lines, curves and placed objects. One inline picture is enough.
  private static func drawsManyShapes(_ stream: Bytes) -> Bool {
    var (shapes, start) = (0, 0)
    // A name ends an operator as a space does, as in `BI/W 164`.
    for end in 0...stream.count
    where end == stream.count || stream[end].isSpace || stream[end].is("/") {
      defer { start = end + 1 }
      guard end - start <= 2, case let word = stream.slice(start..<end) else { continue }
      if word == "re" || word == "l" || word == "c" || word == "Do" { shapes += 1 }
      if shapes == fewestBars || word == "BI" { return true }
    }
    return false
  }

  /// `lead` is the bytes before a stream. They may start in earlier objects, such as a page that lists `/ImageB`.
  private static func isPicture(_ lead: Bytes) -> Bool {
    var own = lead
    while let end = own.find("endobj") { own = own.slice(from: end + 6) }
    return own.find("/Subtype/Image") != nil || own.find("/Subtype /Image") != nil
  }

  private static func isOnlyDeflated(_ dictionary: Bytes) -> Bool {
    dictionary.find("/FlateDecode") != nil && dictionary.find("/ASCII") == nil
      && dictionary.find("/Crypt") == nil
  }
}
