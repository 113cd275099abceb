import ResidueModel

/// Reads the GPS position from the metadata of a QuickTime or MP4 file, without reading its audio or video.
/// Format: Apple's QuickTime File Format, ISO 6709, and 3GPP TS 26.244 for `loci`
package enum MovieMetadata {
  private static let maxBoxes: Int = 64
  private static let maxBoxSize: Int = 4 << 20
  /// The markers that precede a position string: a `data` box in Apple's metadata, or the older `©xyz` box.
  /// `gap` is the number of bytes between the marker and the string.
  private static let markers: [(bytes: Bytes, gap: Int)] = [
    ("data\0\0\0\u{1}", 4), (Bytes([0xA9, 0x78, 0x79, 0x7A]), 4),
  ]

  /// Returns the position at which the video was recorded, in degrees north and east.
  package static func position(in file: any ByteSource) throws -> (latitude: Double, longitude: Double)? {
    guard let movie = try boxes(in: 0..<file.size, of: file).first(where: { $0.type == "moov" }) else {
      return nil
    }
    for box in try boxes(in: movie.content, of: file) where box.type == "meta" || box.type == "udta" {
      let bytes = try file.read(at: box.content.lowerBound, upTo: min(box.content.count, maxBoxSize))
      for (marker, gap) in markers {
        for start in bytes.offsets(of: marker) {
          if let found = degrees(inISO6709: bytes.slice(from: start + marker.count + gap).slice(upTo: 48)) {
            return found
          }
        }
      }
      for child in try boxes(in: box.content, of: file) where child.type == "loci" {
        let content = try file.read(at: child.content.lowerBound, upTo: min(child.content.count, 1024))
        if let found = try? degrees(inLocationBox: content) { return found }
      }
    }
    return nil
  }

  /// Reads a `loci` box. After a version and a language it has a place name, a role, and then the longitude
  /// and latitude in units of 1/65,536 degree.
  private static func degrees(inLocationBox content: Bytes) throws(FormatError) -> (Double, Double) {
    let part: StaticString = "location box"
    var reader = try ByteReader(content, at: 6, for: part)
    // The place name is in UTF-16 if it starts with a byte order mark.
    let unit = content.has(Bytes([0xFE, 0xFF]), at: 6) || content.has(Bytes([0xFF, 0xFE]), at: 6) ? 2 : 1
    while try !reader.take(unit, for: part).isAllZero {}
    _ = try reader.byte(for: part)
    let east = try reader.bigEndian(Int32.self, for: part)
    let north = try reader.bigEndian(Int32.self, for: part)
    return (Double(north) / 65536, Double(east) / 65536)
  }

  private static func boxes(in range: Range<Int>, of file: any ByteSource) throws -> [(
    type: Bytes, content: Range<Int>
  )] {
    var boxes: [(type: Bytes, content: Range<Int>)] = []
    var start = range.lowerBound
    while range.upperBound - start >= 16, boxes.count < maxBoxes {
      let header = try file.read(at: start, upTo: 16)
      let shortSize = header.slice(upTo: 4).bigEndianNumber
      // A size of 1 means that a 64-bit size follows the type, and 0 means that the box runs to the end.
      let headerSize = shortSize == 1 ? 16 : 8
      let size =
        switch shortSize {
        case 0: range.upperBound - start
        case 1: header.slice(from: 10).bigEndianNumber
        default: shortSize
        }
      guard size >= headerSize else { break }
      boxes.append(
        (header.slice(from: 4).slice(upTo: 4), start + headerSize..<min(start + size, range.upperBound)))
      start += size
    }
    return boxes
  }

  /// Parses an ISO 6709 position, such as `+48.1372+011.5755+519.000/`, into latitude and longitude.
  private static func degrees(inISO6709 text: Bytes) -> (Double, Double)? {
    let signs = text.indices.filter { "+-/".utf8.contains(text[$0]) }
    guard signs.count >= 3, signs[0] == 0, let north = Double(text.slice(0..<signs[1]).string),
      let east = Double(text.slice(signs[1]..<signs[2]).string)
    else { return nil }
    return (north, east)
  }
}
