import ResidueFormats
import ResidueModel

/// Backslash escapes, HTML entities and percent-encoding. Each call removes one level of escaping.
struct EscapedLines: Wrapping {
  private static let escapes: LayerFormat = .init("escapes")
  private static let entities: LayerFormat = .init("entities")
  private static let percent: LayerFormat = .init("percent")

  let recognitions: [Recognition] = [.passage(holding: .escape)]

  /// Decodes each line separately, so that a match keeps its line number. Lines without escapes are skipped.
  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let text = input.bytes
    var start = 0
    while start < text.count {
      let range = start..<(text.find("\n", from: start) ?? text.count)
      start = range.upperBound + 1
      let line = text.slice(range)
      var traits: Layer.Traits = [.guess, .nameless]
      if case let decoded = Escapes.backslashDecoded(line), decoded.count < line.count {
        visit(Layer(Self.escapes, .value(.text(decoded)), traits, cost: decoded.count, range: range))
        // If a canary contains a backslash, the line is also decoded with its backslashes left in place.
        guard input.interest?.wantsBackslashes == true else { continue }
        traits.insert(.alternative)
      }
      if let (format, decoded) = Self.withoutWebEscapes(line) {
        visit(Layer(format, .value(.text(decoded)), traits, cost: decoded.count, range: range))
      }
    }
    return .inPart
  }

  private static func withoutWebEscapes(_ line: Bytes) -> (format: LayerFormat, text: Bytes)? {
    if case let decoded = Escapes.entitiesDecoded(line), decoded.count < line.count {
      return (entities, decoded)
    }
    guard line.find("%") != nil else { return nil }
    // A `+` means a space unless the line writes spaces as `%20`. If the line has `%3D` but no `%2B`, the `+`
    // is probably part of base64 and is kept.
    let plusIsSpace = line.find("%20") == nil && (line.find("%2B") != nil || line.find("%3D") == nil)
    let decoded = Escapes.percentDecoded(line, plusIsSpace: plusIsSpace)
    return decoded.count < line.count ? (percent, decoded) : nil
  }
}
