import ResidueFormats
import ResidueModel

/// A picture, PDF or database that starts in the middle of other data, such as after a header. A file at the
/// very start of a value reaches its carver without this wrapping.
struct EmbeddedFile: Wrapping {
  let recognitions: [Recognition] = [.signature(FileExtent.signatures, reach: .onlyInsideData)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let length = FileExtent.length(ofFileAtStartOf: input.bytes) else { return nil }
    guard length <= input.bytes.count else {
      return WrappingOutcome(consumed: input.bytes.count, isIntact: false)
    }
    visit(Layer(nil, .store(input.bytes.slice(upTo: length))))
    return WrappingOutcome(consumed: length, isIntact: true)
  }
}

/// A DER private key inside other data, such as an executable's constants. The search looks for the key's
/// version field, because the bytes before it hold a length, which varies.
struct EmbeddedKey: Wrapping {
  let recognitions: [Recognition] = [.signature(PrivateKeyDER.versionPrefixes, reach: .onlyInsideData)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard let host = input.host, !PrivateKeyDER.isPrivateKey(host),
      let key = PrivateKeyDER.key(withVersionAt: host.count - input.bytes.count, in: host)
    else { return nil }
    visit(Layer(LayerFormat("der"), .value(.data(key))))
    return WrappingOutcome(consumed: key.count - 4, isIntact: true)
  }
}
