import ResidueFormats
import ResidueModel

/// A URL-encoded form body such as `user=jo&pin=4821`, or a URL with a query.
struct URLEncodedForm: Wrapping {
  private static let format: LayerFormat = .init("form")
  /// The first characters of JSON, XML and multipart bodies. Text that starts with one is never treated as a
  /// form, even if it fails to parse in its own format.
  private static let otherStarts: Bytes = #"{["<-"#

  let recognitions: [Recognition] = [.document(holding: .equals)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let text = input.bytes
    // A value under a name such as `password` is the secret itself, even if it contains `=`.
    guard !input.hasSecretName, text.count <= Limits.parsedBytes, !Self.otherStarts.contains(text[0]),
      let (base, pairs) = FormData.parse(text)
    else { return nil }
    var query = Layer(Self.format, .document(.map(pairs)), .nameless, cost: text.count)
    query.url = base.isEmpty ? nil : text
    visit(query)
    let alternative: Layer.Traits = [.nameless, .alternative]
    if !base.isEmpty { visit(Layer(nil, .text(base), alternative.union(.counted))) }
    // Some patterns, such as `AccountKey=…`, match a name and its value together, so they need the whole
    // text.
    visit(Layer(nil, .unnamed(text), alternative))
    // An app that escapes incompletely can leave `&` and `+` in a value, which parsing would split or change.
    if text.find("%") != nil {
      visit(Layer(nil, .doubtful(Escapes.percentDecoded(text, plusIsSpace: false)), alternative))
    }
    return .whole
  }
}
