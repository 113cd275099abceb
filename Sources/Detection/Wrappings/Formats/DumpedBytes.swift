import ResidueModel

/// Bytes as Swift's `dump()` prints them, for `Data` or for an array:
///
/// ```
/// ▿ bytes: 6 elements
///   - 52
///   - 56
/// ```
struct DumpedBytes: Wrapping {
  /// The pattern allows up to 200 bytes before each line's number, since a log may add its own prefix.
  let recognitions: [Recognition] = [
    .pattern(
      ValuePattern(
        trigger: " elements", #"(?<=\d elements)(?:\r?\n[^\n]{0,200}?- -?\d{1,3}+(?=\r?\n|\z)){4,}+"#))
  ]

  func open(_ input: WrappingInput, visit: (Layer) -> Void) -> WrappingOutcome? {
    let numbers = input.bytes.parts(separatedBy: "\n").compactMap { line in
      line.lastIndex(of: " ").flatMap { Int(line.slice(from: $0).trimmed.string) }
    }
    // A list of single digits is not encoded text. ``Keystrokes`` handles such lists.
    guard numbers.allSatisfy((-128...255).contains), numbers.contains(where: { abs($0) > 9 }) else {
      return nil
    }
    let bytes = Bytes(numbers.map(UInt8.init(truncatingIfNeeded:)))
    visit(Layer(.byteList, .value(.data(bytes)), [.guess, .nameless], cost: input.bytes.count))
    return .inPart
  }
}
