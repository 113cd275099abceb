import ResidueFormats
import ResidueModel

/// A whole value that the JavaScript library lz-string has compressed into Unicode characters or bytes.
/// ``EncodedRuns`` finds the library's base64 variant.
struct LZStringText: Wrapping {
  private static let format: LayerFormat = .init("lz-string")

  /// The wrapping for values that are valid text. lz-string then packs 15 or 16 bits into each character.
  static let inText: LZStringText = .init(
    recognitions: [.document(holding: .nonASCII)], packings: [.utf8(bits: 15), .utf8(bits: 16)])
  static let inData: LZStringText = .init(recognitions: [.guess], packings: LZString.Packing.unicode)

  let recognitions: [Recognition]
  let packings: [LZString.Packing]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    for packing in packings {
      guard let stream = LZString(input.bytes, packing) else { continue }
      let expansion = Self.expand(stream, in: input)
      // Padding and a space may follow the last code.
      let fillsInput = expansion.consumed + 4 >= input.bytes.count
      guard stream.isCertain || fillsInput else { continue }
      // lz-string's `compress` writes lone surrogates, which become U+FFFD in UTF-8. The rest of the stream
      // is then unreadable, but is not reported as damage.
      let isLossy = expansion.ending == .damaged && input.bytes.has("\u{FFFD}", at: expansion.consumed - 3)
      visit(Self.layer(of: expansion, stream.isCertain && !isLossy ? [] : .guess))
      guard stream.isCertain, !isLossy else { return nil }
      return WrappingOutcome(
        consumed: fillsInput ? .max : expansion.consumed, isIntact: expansion.ending == .complete)
    }
    return nil
  }

  /// Visits the base64 lz-string stream that starts at `run`, if there is one. Returns the offset of the
  /// stream's end, or nil unless the text is certainly lz-string.
  static func visitBase64(at run: Range<Int>, in input: WrappingInput, visit: (Layer) -> Void) -> Int? {
    guard let stream = LZString(input.bytes.slice(from: run.lowerBound), .base64), input.wantsMore else {
      return nil
    }
    let expansion = expand(stream, in: input)
    let end = run.lowerBound + expansion.consumed
    guard stream.isCertain || end + 1 >= run.upperBound else { return nil }
    // A log may truncate what it prints, so damage is reported only if the stream is the whole value.
    let isSure = stream.isCertain && run.count + 3 >= input.bytes.count
    var layer = layer(of: expansion, isSure ? .nameless : [.guess, .nameless])
    layer.range = run.lowerBound..<max(end, run.upperBound)
    visit(layer)
    return stream.isCertain ? end : nil
  }

  private static func expand(_ stream: LZString, in input: WrappingInput) -> Expansion {
    stream.expand(limit: min(input.limit, Limits.valueBytes, input.interest?.budget.remaining ?? .max))
  }

  private static func layer(of expansion: Expansion, _ traits: Layer.Traits) -> Layer {
    Layer(
      format, .value(.text(expansion.bytes)), traits, cost: expansion.bytes.count,
      damage: expansion.ending.damage)
  }
}
