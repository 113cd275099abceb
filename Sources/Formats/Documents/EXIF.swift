import ResidueModel

/// The camera's notes in a picture file.
package struct EXIF {
  private static let marker: Bytes = "Exif\0\0"
  private static let orientationTag: Int = 0x112

  private let tiff: Bytes
  private let isBigEndian: Bool

  /// Nil for a picture without them.
  package init?(in picture: Bytes) {
    let head = picture.slice(upTo: 256 << 10)
    guard let start = head.find(Self.marker) else { return nil }
    tiff = head.slice(from: start + Self.marker.count)
    isBigEndian = tiff.hasPrefix("MM")
    guard isBigEndian || tiff.hasPrefix("II") else { return nil }
  }

  /// From 1 to 8.
  package var orientation: Int? {
    number(at: 4, width: 4).flatMap { value(of: Self.orientationTag, inTableAt: $0) }.flatMap {
      number(at: $0, width: 2)
    }
  }

  /// Where the four bytes lie that hold a tag's value, or point to a longer one.
  private func value(of tag: Int, inTableAt table: Int) -> Int? {
    (0..<(number(at: table, width: 2) ?? 0)).lazy.map { table + 2 + $0 * 12 }
      .first { number(at: $0, width: 2) == tag }.map { $0 + 8 }
  }

  private func number(at offset: Int, width: Int) -> Int? {
    guard let bytes = try? tiff.slice(at: offset, count: width, for: "EXIF") else { return nil }
    return (isBigEndian ? Array(bytes) : bytes.reversed()).reduce(0) { $0 << 8 | Int($1) }
  }
}
