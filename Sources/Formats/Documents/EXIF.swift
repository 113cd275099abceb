import ResidueModel

/// The EXIF metadata of an image: its GPS position, orientation and page count.
///
/// The metadata is laid out as a TIFF file, with tables (IFDs) of 12-byte entries that each start with a tag.
/// Format: CIPA DC-008
package struct EXIF {
  /// The markers that precede EXIF data in JPEG and HEIC, in PNG, and in WebP. `gap` is the number of bytes
  /// between the marker and the data. WebP stores a length there.
  private static let markers: [(bytes: Bytes, gap: Int)] = [("Exif\0\0", 0), ("eXIf", 0), ("EXIF", 4)]
  private static let orientationTag: Int = 0x112
  private static let gpsTag: Int = 0x8825

  private let tiff: Bytes
  private let isBigEndian: Bool

  /// Finds the EXIF data in an image file. Returns nil if the image has none.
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

  /// The GPS position at which the photo was taken, in degrees north and east.
  package var position: (latitude: Double, longitude: Double)? {
    guard let first = number(at: 4, width: 4), let pointer = valueOffset(of: Self.gpsTag, inTableAt: first),
      let table = number(at: pointer, width: 4), let latitude = degrees(2, inTableAt: table, negativeIf: "S"),
      let longitude = degrees(4, inTableAt: table, negativeIf: "W")
    else { return nil }
    return (latitude, longitude)
  }

  /// Reads a coordinate, which is stored as three fractions: degrees, minutes and seconds. The entry for
  /// `tag - 1` holds the hemisphere, such as `N` or `S`.
  private func degrees(_ tag: Int, inTableAt table: Int, negativeIf letter: Bytes) -> Double? {
    guard let start = valueOffset(of: tag, inTableAt: table).flatMap({ number(at: $0, width: 4) }) else {
      return nil
    }
    let sum = zip(0..., [1.0, 60, 3600]).reduce(0.0) { sum, part in
      let numerator = number(at: start + part.0 * 8, width: 4) ?? 0
      let denominator = number(at: start + part.0 * 8 + 4, width: 4) ?? 1
      return sum + Double(numerator) / Double(max(denominator, 1)) / part.1
    }
    return valueOffset(of: tag - 1, inTableAt: table).map { tiff.has(letter, at: $0) } == true ? -sum : sum
  }

  /// Counts the pages of a TIFF file, stopping at `limit`.
  package func pageCount(upTo limit: Int) -> Int {
    let tables = sequence(first: number(at: 4, width: 4) ?? 0) { table in
      number(at: table, width: 2).flatMap { number(at: table + 2 + $0 * 12, width: 4) }.flatMap {
        $0 > 0 && $0 != table ? $0 : nil
      }
    }
    return tables.prefix(limit).count { _ in true }
  }

  /// The EXIF orientation code, from 1 (upright) to 8. Nil if the tag is absent.
  package var orientation: Int? {
    number(at: 4, width: 4).flatMap { valueOffset(of: Self.orientationTag, inTableAt: $0) }.flatMap {
      number(at: $0, width: 2)
    }
  }

  /// Returns the offset of a tag's four-byte field, which holds either the value or the offset of a longer
  /// one.
  private func valueOffset(of tag: Int, inTableAt table: Int) -> Int? {
    (0..<(number(at: table, width: 2) ?? 0)).lazy.map { table + 2 + $0 * 12 }
      .first { number(at: $0, width: 2) == tag }.map { $0 + 8 }
  }

  private func number(at offset: Int, width: Int) -> Int? {
    guard let bytes = try? tiff.slice(at: offset, count: width, for: "EXIF") else { return nil }
    return isBigEndian ? bytes.bigEndianNumber : bytes.littleEndianNumber
  }
}
