import ResidueEssentials
import ResidueModel

/// Finds values in paths and keys while ignoring case, accents and separators. For example, it finds
/// `jane.doe@example.org` in `Jane_Doe_example_org`.
struct FoldedValues {
  /// The fewest letters and digits that a value needs. A shorter value could appear in a name by chance.
  private static let shortest: Int = 6
  /// A value with at least this many letters and digits is masked even inside a longer word.
  private static let distinctiveLength: Int = 12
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
      return standsAlone || match.count >= Self.distinctiveLength ? range : nil
    }
  }

  /// Returns the letters and digits of `text`, in lower case and without accents. `origin` is called for each
  /// output byte with the range of `text` that produced it.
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
