import ResidueEssentials
import ResidueModel

/// Finds values in names whatever their case, accents and separators: `jane.doe@example.org` in `Jane_Doe_example_org`.
struct FoldedValues {
  /// Fewer letters than this make a word that a name may have by chance.
  private static let shortest: Int = 6
  /// From here on, a value counts even within a longer word.
  private static let telling: Int = 12
  private static let longest: Int = 256

  private var index: ValueIndex = .init(shortest: shortest)

  init(_ values: some Sequence<Bytes>) {
    for value in values where value.count <= Self.longest { index.insert(Self.folded(value)) }
  }

  func ranges(in text: Bytes) -> [Range<Int>] {
    guard !index.isEmpty else { return [] }
    let matches = index.ranges(in: Self.folded(text))
    guard !matches.isEmpty else { return [] }
    var origins: [Range<Int>] = []
    _ = Self.folded(text) { origins.append($0) }
    return matches.compactMap { match in
      let range = origins[match.lowerBound].lowerBound..<origins[match.upperBound - 1].upperBound
      let standsAlone =
        WordBounds.isBetweenWords(range.lowerBound, in: text)
        && WordBounds.isBetweenWords(range.upperBound, in: text)
      return standsAlone || match.count >= Self.telling ? range : nil
    }
  }

  /// The letters and digits, in lower case and without accents. `origin` is told where each byte of them came from.
  static func folded(_ text: Bytes, origin: (Range<Int>) -> Void = { _ in }) -> Bytes {
    var output: [UInt8] = []
    output.reserveCapacity(text.count)
    var position = 0
    while position < text.count {
      let start = position
      let byte = text[position]
      position += 1
      if byte.isAlphanumeric {
        output.append(byte.lowered)
        origin(start..<position)
      } else if byte >= 0x80 {
        while position < text.count, text[position] & 0xC0 == 0x80 { position += 1 }
        let plain = text.slice(start..<position).string.lowercased().decomposed.unicodeScalars
          .filter { $0.properties.isAlphabetic && !$0.properties.isGraphemeExtend }
        for byte in String(String.UnicodeScalarView(plain)).utf8 {
          output.append(byte)
          origin(start..<position)
        }
      }
    }
    return Bytes(output)
  }
}
