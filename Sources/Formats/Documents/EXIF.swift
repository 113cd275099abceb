import ResidueModel

/// The camera's notes in a picture file.
/// Format: CIPA DC-008
package struct EXIF {
  /// What stands before them in JPEG and HEIC, in PNG, and in WebP, which puts a length in between.
  private static let markers: [(bytes: Bytes, gap: Int)] = [("Exif\0\0", 0), ("eXIf", 0), ("EXIF", 4)]
  private static let orientationTag: Int = 0x112
  private static let gpsTag: Int = 0x8825

  private let tiff: Bytes
  private let isBigEndian: Bool

  /// Nil for a picture without them.
  package init?(in picture: Bytes) {
    let searched = picture.hasPrefix("RIFF") ? picture : picture.slice(upTo: 256 << 10)
    let tables = Self.markers.lazy.flatMap { marker in
      searched.offsets(of: marker.bytes).lazy.map {
        picture.slice(from: $0 + marker.bytes.count + marker.gap)
      }
    }
    guard let tiff = Self.isTIFF(picture) ? picture : tables.first(where: Self.isTIFF) else { return nil }
    self.tiff = tiff
    isBigEndian = tiff.hasPrefix("MM")
  }

  private static func isTIFF(_ bytes: Bytes) -> Bool { bytes.hasPrefix("MM\0*") || bytes.hasPrefix("II*\0") }

  /// Where it was taken, in degrees north and east.
  package var position: (latitude: Double, longitude: Double)? {
    guard let first = number(at: 4, width: 4), let pointer = value(of: Self.gpsTag, inTableAt: first),
      let table = number(at: pointer, width: 4), let latitude = degrees(2, inTableAt: table, negativeIf: "S"),
      let longitude = degrees(4, inTableAt: table, negativeIf: "W")
    else { return nil }
    return (latitude, longitude)
  }

  /// Degrees, minutes and seconds as three fractions. The tag before gives the hemisphere.
  private func degrees(_ tag: Int, inTableAt table: Int, negativeIf letter: Bytes) -> Double? {
    guard let start = value(of: tag, inTableAt: table).flatMap({ number(at: $0, width: 4) }) else {
      return nil
    }
    let sum = zip(0..., [1.0, 60, 3600]).reduce(0.0) { sum, part in
      let (above, below) = (
        number(at: start + part.0 * 8, width: 4), number(at: start + part.0 * 8 + 4, width: 4)
      )
      return sum + Double(above ?? 0) / Double(max(below ?? 1, 1)) / part.1
    }
    return value(of: tag - 1, inTableAt: table).map { tiff.has(letter, at: $0) } == true ? -sum : sum
  }

  /// For a TIFF file: how many pictures it has, up to `limit`.
  package func pageCount(upTo limit: Int) -> Int {
    let tables = sequence(first: number(at: 4, width: 4) ?? 0) { table in
      number(at: table, width: 2).flatMap { number(at: table + 2 + $0 * 12, width: 4) }.flatMap {
        $0 > 0 && $0 != table ? $0 : nil
      }
    }
    return tables.prefix(limit).count { _ in true }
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
    return isBigEndian ? bytes.bigEndianNumber : bytes.littleEndianNumber
  }
}
