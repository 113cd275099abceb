import ResidueFormats
import ResidueModel

/// Decodes the escapes in a path or key, and records where each decoded byte came from, so that a value found
/// in the decoded text can be masked in the original.
struct Unescaping {
  typealias Unescaped = (text: Bytes, origins: [Range<Int>])

  /// The most levels of escaping that are decoded. A URL inside a URL has two, and JSON around it adds a
  /// third.
  private static let mostLayers: Int = 3

  private let escapes: CompiledRegex? = CompiledRegex(
    #"%[[:xdigit:]]{2}|(?:\\[uU][[:xdigit:]]{4}){1,2}|\\x[[:xdigit:]]{2}|\\.|&#?\w{2,8};"#)

  /// Returns `name` after each level of unescaping: `a%2540b` gives `a%40b` and `a@b`. A name with `+` is
  /// also decoded as a form value, in which `+` means a space.
  func decodings(of name: Bytes) -> [Unescaped] {
    guard name.contains(where: "%&\\+".utf8.contains) else { return [] }
    let origins = name.indices.map { $0..<$0 + 1 }
    let layers = sequence(first: (name, origins), next: unescaped).dropFirst().prefix(Self.mostLayers)
    guard name.holds("+") else { return Array(layers) }
    let form = (Bytes(name.map { $0.is("+") ? 0x20 : $0 }), origins)
    return Array(layers) + sequence(first: form, next: unescaped).prefix(Self.mostLayers + 1)
  }

  private func unescaped(_ reading: Unescaped) -> Unescaped? {
    let (text, origins) = reading
    var bytes: [UInt8] = []
    var newOrigins: [Range<Int>] = []
    var next = 0
    for range in (try? escapes?.ranges(in: text)) ?? [] {
      let escape = text.slice(range)
      let plain =
        escape.hasPrefix("%")
        ? Escapes.percentDecoded(escape, plusIsSpace: false)
        : Escapes.entitiesDecoded(Escapes.backslashDecoded(escape))
      let origin = origins[range.lowerBound].lowerBound..<origins[range.upperBound - 1].upperBound
      bytes += Array(text[next..<range.lowerBound]) + plain
      newOrigins += origins[next..<range.lowerBound] + repeatElement(origin, count: plain.count)
      next = range.upperBound
    }
    return bytes.count == next ? nil : (Bytes(bytes + text[next...]), newOrigins + origins[next...])
  }
}
