import ResidueFormats
import ResidueModel

/// Backslash escapes, HTML entities and percent-encoding, one layer at a time.
struct EscapedLines: Wrapping {
  private static let escapes: Format = .init("escapes")
  private static let entities: Format = .init("entities")
  private static let percent: Format = .init("percent")

  let recognitions: [Recognition] = [.passage(holding: .escape)]

  /// Only lines with an escape are decoded, so that each match keeps its line.
  func open(_ input: Wrapped, visit: (Layer) -> Void) -> Opened? {
    let text = input.bytes
    var start = 0
    while start < text.count {
      let range = start..<(text.find("\n", from: start) ?? text.count)
      start = range.upperBound + 1
      let line = text.slice(range)
      var traits: Layer.Traits = [.guess, .nameless]
      if case let decoded = Escapes.backslashDecoded(line), decoded.count < line.count {
        visit(Layer(Self.escapes, .value(.text(decoded)), traits, cost: decoded.count, range: range))
        // A backslash may be the value's own, and no escape.
        guard input.interest?.wantsBackslashes == true else { continue }
        traits.insert(.rereading)
      }
      if let (format, decoded) = Self.withoutWebEscapes(line) {
        visit(Layer(format, .value(.text(decoded)), traits, cost: decoded.count, range: range))
      }
    }
    return .inPart
  }

  private static func withoutWebEscapes(_ line: Bytes) -> (format: Format, text: Bytes)? {
    if case let decoded = Escapes.entitiesDecoded(line), decoded.count < line.count {
      return (entities, decoded)
    }
    guard line.find("%") != nil else { return nil }
    // Without `%20`, a `+` beside escapes stands for a space, unless it is base64's.
    let plusIsSpace = line.find("%20") == nil && (line.find("%2B") != nil || line.find("%3D") == nil)
    let decoded = Escapes.percentDecoded(line, plusIsSpace: plusIsSpace)
    return decoded.count < line.count ? (percent, decoded) : nil
  }
}
