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
