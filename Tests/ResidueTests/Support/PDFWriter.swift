import Foundation
import ResidueModel

/// A PDF whose last page has the drawing. `resources` are objects 5 and up, and `earlier` those of the pages before it.
func pdf(
  drawing content: String, using dictionary: String, resources: [Bytes], width: Int = 300,
  after earlier: [Int] = []
) -> Bytes {
  let kids = (earlier + [3]).map { "\($0) 0 R" }
  let page =
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 \(width) 200]/Contents 4 0 R/Resources<<\(dictionary)>>>>"
  let objects: [Bytes] =
    [
      "<</Type/Catalog/Pages 2 0 R>>",
      Bytes(utf8: "<</Type/Pages/Kids[\(kids.joined(separator: " "))]/Count \(kids.count)>>"),
      Bytes(utf8: page),
      pdfStream(Bytes(utf8: content)),
    ] + resources
  var file: [UInt8] = Array("%PDF-1.4\n".utf8)
  var table: String = ""
  for (number, object) in zip(1..., objects) {
    table += String(format: "%010d 00000 n \n", file.count)
    file += Bytes(joining: [Bytes(utf8: "\(number) 0 obj\n"), object, "\nendobj\n"])
  }
  let size = objects.count + 1
  let end =
    "xref\n0 \(size)\n0000000000 65535 f \n\(table)trailer<</Size \(size)/Root 1 0 R>>\nstartxref\n\(file.count)\n%%EOF\n"
  return Bytes(file + end.utf8)
}

func pdfStream(_ content: Bytes, entries: String = "") -> Bytes {
  Bytes(joining: [Bytes(utf8: "<<\(entries)/Length \(content.count)>>\nstream\n"), content, "\nendstream"])
}

/// A page whose strings are `text` moved one letter on, with a font that moves them back.
func pdf(showing text: String) -> Bytes {
  let names = (0..<26).map { "/\(Unicode.Scalar(UInt8(97 + $0)))" }.joined()
  let shifted = Bytes(text.utf8.map { $0.isLower ? $0 + 1 : $0 })
  return pdf(
    drawing: "BT /F 16 Tf 20 150 Td (Subufnfou) Tj 0 -40 Td <\(shifted.hex)> Tj ET",
    using: "/Font<</F 5 0 R>>",
    resources: [
      Bytes(utf8: "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[98\(names)]>>>>")
    ])
}
