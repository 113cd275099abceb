import ResidueFormats
import ResidueModel

/// Undoes the escapes in a name and remembers where each byte came from, so that a mask lands on the escaped text.
struct Unescaping {
  typealias Reading = (text: Bytes, origins: [Range<Int>])

  /// A URL within a URL is escaped twice, and JSON around that adds a layer.
  private static let mostLayers: Int = 3

  private let escapes: Pattern? = Pattern(
    #"%[[:xdigit:]]{2}|(?:\\[uU][[:xdigit:]]{4}){1,2}|\\x[[:xdigit:]]{2}|\\.|&#?\w{2,8};"#)

  /// One reading for each layer of escapes: `a%2540b` gives `a%40b` and `a@b`. A form writes a space as `+`.
  func readings(of name: Bytes) -> [Reading] {
    guard name.contains(where: "%&\\+".utf8.contains) else { return [] }
    let origins = name.indices.map { $0..<$0 + 1 }
    let layers = sequence(first: (name, origins), next: unescaped).dropFirst().prefix(Self.mostLayers)
    guard name.holds("+") else { return Array(layers) }
    let form = (Bytes(name.map { $0.is("+") ? 0x20 : $0 }), origins)
    return Array(layers) + sequence(first: form, next: unescaped).prefix(Self.mostLayers + 1)
  }

  private func unescaped(_ reading: Reading) -> Reading? {
    let (text, origins) = reading
    var (bytes, newOrigins, next): ([UInt8], [Range<Int>], Int) = ([], [], 0)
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
