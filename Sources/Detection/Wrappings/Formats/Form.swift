import ResidueFormats
import ResidueModel

/// A form body, or a URL with a query.
struct Form: Wrapping {
  private static let format: Format = .init("form")
  /// These start other documents, which are running text if they do not parse.
  private static let otherStarts: Bytes = #"{["<-"#

  let recognitions: [Recognition] = [.document(holding: .equals)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    let text = input.bytes
    // A password with `=` in it is a password, not a form.
    guard !input.isNamed, text.count <= Limits.parsedBytes, !Self.otherStarts.contains(text[0]),
      let (base, pairs) = FormData.parse(text)
    else { return nil }
    var query = Layer(Self.format, .document(.map(pairs)), .nameless, cost: text.count)
    query.url = base.isEmpty ? nil : text
    visit(query)
    let again: Layer.Traits = [.nameless, .rereading]
    if !base.isEmpty { visit(Layer(nil, .text(base), again.union(.counted))) }
    // A key such as `AccountKey=…` spans a pair.
    visit(Layer(nil, .unnamed(text), again))
    // A writer that forgot to escape leaves `&` and `+` in a value.
    if text.find("%") != nil {
      visit(Layer(nil, .doubtful(Escapes.percentDecoded(text, plusIsSpace: false)), again))
    }
    return .whole
  }
}
