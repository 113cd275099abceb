import ResidueFormats
import ResidueModel

/// A picture, PDF or database that starts in the middle of other data, such as after a header. A file at the
/// very start of a value reaches its carver without this wrapping.
struct EmbeddedFile: Wrapping {
  let recognitions: [Recognition] = [.signature(FileExtent.signatures, reach: .onlyInsideData)]

  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    guard let length = FileExtent.length(ofFileAtStartOf: input.bytes) else { return nil }
    guard length <= input.bytes.count else { return Opened(consumed: input.bytes.count, isIntact: false) }
    visit(Layer(nil, .store(input.bytes.slice(upTo: length))))
    return Opened(consumed: length, isIntact: true)
  }
}

/// A DER private key inside other data, such as an executable's constants. The key is found by the version
/// field that follows its outer length.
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
