import ResidueFormats
import ResidueModel

/// A picture, PDF or database after a header or in an envelope. At the start of a value, its carver claims it anyway.
struct EmbeddedFile: Wrapping {
  let recognitions: [Recognition] = [.signature(FileExtent.signatures, reach: .onlyInsideData)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard let length = FileExtent.length(ofFileAtStartOf: input.bytes) else { return nil }
    guard length <= input.bytes.count else { return Opened(consumed: input.bytes.count, isIntact: false) }
    visit(Layer(nil, .store(input.bytes.slice(upTo: length))))
    return Opened(consumed: length, isIntact: true)
  }
}

/// A private key in DER among other data, such as an executable's constants. It shows by the version after its length.
struct EmbeddedKey: Wrapping {
  let recognitions: [Recognition] = [.signature(PrivateKeyDER.versions, reach: .onlyInsideData)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard let host = input.host, !PrivateKeyDER.matches(host),
      let key = PrivateKeyDER.key(withVersionAt: host.count - input.bytes.count, in: host)
    else { return nil }
    visit(Layer(Format("der"), .value(.data(key))))
    return Opened(consumed: key.count - 4, isIntact: true)
  }
}
