import ResidueFormats
import ResidueModel

/// JSON and JSON Lines of any size, complete or truncated.
struct JSON: Wrapping {
  let recognitions: [Recognition] = [.document(startingWith: #"{[""#)]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let source = input.source
    let isLarge = source.size > Limits.parsedBytes
    return WrappingOutcome(visit: visit) {
      let whole = isLarge ? nil : JSONDocument.parse(input.bytes)
      guard whole?.isTooDeep != true else { throw FormatError.limit("nesting depth") }
      if let whole, whole.isComplete {
        visit(Layer(.json, .document(whole.value), cost: input.bytes.count))
        return true
      }
      // Log lines often start with `[` too, so incomplete JSON is accepted only if it has a key with a value,
      // or is a large file with a valid start.
      let head = input.bytes.slice(upTo: Limits.parsedBytes)
      guard JSONStream.startsWithKeyedValue(head) || (isLarge && JSONStream.isValidPrefix(head)) else {
        return nil
      }
      return try JSONStream.read(source) { visit(Layer(.json, .part($0), .inParts)) }
    }
  }
}

/// JSON objects separated by other bytes, such as the length prefixes or NULs in an event queue.
struct FramedJSON: Wrapping {
  private static let mapStart: Bytes = "{\""
  /// The longest length prefix that is accepted in text. A prefix is either one or two bytes that happen to
  /// be printable, or digits and a separator.
  private static let longestLength: Int = 12

  let recognitions: [Recognition] = [.guess, .document(holding: .colon)]
  let streams: Bool = true

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    guard Self.isFramed(input.bytes) else { return nil }
    let opened = WrappingOutcome(visit: visit) {
      _ = try JSONStream.read(input.source) {
        visit(Layer(.json, .part($0), [.guess, .nameless, .inParts]))
      }
      return false
    }
    return opened.map { _ in .skipping }
  }

  private static func isFramed(_ bytes: Bytes) -> Bool {
    guard let start = bytes.slice(upTo: Claim.headSize).find(mapStart) else { return false }
    let isBehindLength =
      (1...longestLength).contains(start) && bytes.slice(upTo: start - 2).allSatisfy(\.isHexDigit)
    return (isBehindLength || TextTraits(of: bytes).contains(.control))
      && JSONStream.startsWithKeyedValue(bytes.slice(from: start).slice(upTo: Claim.headSize))
  }
}

/// A JSON object inside other text, such as a request body in a log line.
struct JSONInText: Wrapping {
  let recognitions: [Recognition] = [.passage(holding: .colon, shortest: 24)]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let text = input.bytes
    var next = 0
    while input.wantsMore, let start = text.find("{", from: next) {
      next = start + 1
      guard text[next...].prefix(32).first(where: { !$0.isSpace })?.is("\"") == true else { continue }
      let parsed = JSONDocument.first(in: text.slice(from: start))
      next = start + max(parsed.length, 1)
      // An object that spans the whole text has already been handled by the `JSON` wrapping.
      guard parsed.isComplete, parsed.length < text.count else { continue }
      visit(
        Layer(.json, .value(parsed.value), [.guess, .nameless], cost: parsed.length, range: start..<next))
    }
    return .inPart
  }
}
