import ResidueFormats
import ResidueModel

/// Decodes a PDF's ASCII85 streams. ``Zlib`` finds the PDF's deflated streams by their signature.
struct PDF: Wrapping {
  static let signature: Bytes = "%PDF"

  let recognitions: [Recognition] = [.signature([signature]), .document(startingWith: "%")]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let pdf = input.bytes
    guard pdf.hasPrefix(Self.signature) else { return nil }
    var next = 0
    while input.wantsMore, let filter = pdf.find("/ASCII85Decode", from: next),
      let keyword = pdf.find("stream", from: filter),
      let end = pdf.find("~>", from: keyword)
    {
      next = end
      let stream = ASCII85.decode(pdf.slice(keyword + "stream".utf8.count..<end))
      guard Zlib.signatures.contains(where: stream.hasPrefix) else {
        visit(Layer(LayerFormat("ascii85"), .value(.data(stream)), [.guess, .nameless], cost: stream.count))
        continue
      }
      Self.visitInflated(
        stream: Inflater.expand(stream, .zlib, limit: input.limit), within: ["ascii85"], visit: visit)
    }
    return .inPart
  }

  /// Visits the text that an inflated PDF stream draws, if any, and then the stream's bytes. `outer` names
  /// the encodings around the stream.
  static func visitInflated(stream: Expansion, within outer: [String] = [], visit: (Layer) -> Void) {
    var traits: Layer.Traits = [.guess, .nameless]
    if let text = PDFText.of(contentStream: stream.bytes) {
      visit(
        Layer(
          LayerFormat(names: outer + ["pdf"] + Zlib.format.names), .value(.text(text)), traits,
          cost: text.count))
      traits.insert(.alternative)
    }
    visit(stream.layer(LayerFormat(names: outer + Zlib.format.names), traits))
  }
}
