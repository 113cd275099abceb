import ResidueModel

/// A quick inspection of a PDF's bytes, without rendering: whether it is damaged, has images, or may have a
/// barcode.
/// Format: ISO 32000
package struct PDFInspection {
  /// Features that defeat ``PDFText``: fonts whose strings are glyph numbers, and stream encodings that
  /// residue does not decode.
  private static let unreadableFeatures: [Bytes] = [
    "/Encrypt", "/Type0", "/Type3", "/ToUnicode", "/Differences", "/FontFile2", "/LZWDecode",
    "/RunLengthDecode",
    "/ASCIIHexDecode",
  ]

  private static let minBarcodeShapes: Int = 20
  /// Dictionary keys that show an image being painted as a pattern or a mask. Such an image is missing from
  /// its page's list of images.
  private static let indirectPaints: [Bytes] = ["/PatternType", "/Luminosity"]

  package private(set) var damage: FormatError?
  /// Whether the PDF uses a font or an encoding whose text ``PDFText`` cannot extract.
  package private(set) var hasUnreadableText: Bool
  package let hasImages: Bool
  /// Whether the PDF may show a barcode that extracting its images would miss. True if a stream draws many
  /// shapes or cannot be decoded, or if an image is inline, a pattern or a mask.
  package private(set) var mayDrawBarcode: Bool = false
  /// The text of the uncompressed content streams.
  package private(set) var plainText: [Bytes] = []

  package init(_ pdf: Bytes) {
    hasUnreadableText = Self.unreadableFeatures.contains { pdf.find($0) != nil }
    hasImages = pdf.find("/Image") != nil
    mayDrawBarcode = hasImages && Self.indirectPaints.contains { pdf.find($0) != nil }
    let isEncrypted = pdf.find("/Encrypt") != nil
    let end = pdf.lastIndex { $0 != 0 } ?? 0
    if pdf.slice(from: end - 1024).find("%%EOF") == nil { damage = .truncated("PDF", offset: pdf.count) }
    var next = 0
    var allowance = Limits.expandedBytes
    while let keyword = pdf.find("stream", from: next), let end = pdf.find("endstream", from: keyword + 6) {
      let start = keyword + 6 + (pdf.has("\r\n", at: keyword + 6) ? 2 : 1)
      let dictionary = pdf.slice(max(next, keyword - 1024)..<keyword)
      let stream = pdf.slice(min(start, end)..<end)
      next = end + 9
      if dictionary.find("/Filter") == nil {
        PDFText.of(contentStream: stream).map { plainText.append($0) }
        mayDrawBarcode = mayDrawBarcode || Self.drawsManyShapes(stream)
      } else if !isEncrypted, allowance > 0, Self.isOnlyDeflated(dictionary), stream.count > 8 {
        let expansion = Inflater.expand(stream, .zlib, limit: allowance)
        allowance -= expansion.bytes.count
        // Some writers omit the zlib checksum, which does not count as damage.
        let lacksOnlyChecksum = { Inflater.expand(stream.slice(from: 2), .raw).consumed > stream.count - 6 }
        if expansion.ending == .damaged, !lacksOnlyChecksum() {
          damage = damage ?? .invalid("PDF stream", offset: start)
        }
        let holdsObjects = dictionary.find("/ObjStm") != nil
        hasUnreadableText =
          hasUnreadableText
          || holdsObjects && Self.unreadableFeatures.contains { expansion.bytes.find($0) != nil }
        mayDrawBarcode = mayDrawBarcode || Self.drawsManyShapes(expansion.bytes)
      } else if !Self.isPicture(dictionary), stream.count > 8 {
        mayDrawBarcode = true
      }
    }
  }

  /// Returns whether a stream has an inline image, or enough rectangles, lines, curves and placed objects to
  /// form a barcode.
  private static func drawsManyShapes(_ stream: Bytes) -> Bool {
    var shapes = 0
    var start = 0
    // A `/` ends an operator just as a space does, as in `BI/W 164`.
    for end in 0...stream.count
    where end == stream.count || stream[end].isSpace || stream[end].is("/") {
      defer { start = end + 1 }
      guard end - start <= 2, case let word = stream.slice(start..<end) else { continue }
      if word == "re" || word == "l" || word == "c" || word == "Do" { shapes += 1 }
      if shapes == minBarcodeShapes || word == "BI" { return true }
    }
    return false
  }

  /// Returns whether a stream is an image, given `lead`, the bytes before it. Only the bytes after the last
  /// `endobj` count, since the rest describe other objects.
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
