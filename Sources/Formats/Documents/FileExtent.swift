import ResidueModel

/// Measures an image, PDF or SQLite database that is embedded in other data, so that it can be cut out.
package enum FileExtent {
  private typealias Measure = @Sendable (Bytes) throws -> Int?

  private static let part: StaticString = "embedded file"
  private static let formats: [(signatures: [Bytes], measure: Measure)] = [
    (["%PDF-1.", "%PDF-2."], pdfLength),
    ([0xE0, 0xE1, 0xDB, 0xEE].map { Bytes([0xFF, 0xD8, 0xFF, $0]) }, jpegLength),
    ([Bytes([0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A])], pngLength),
    (
      ["RIFF"],
      { $0.has("WEBPVP8", at: 8) ? 8 + Int(try $0.littleEndian(UInt32.self, at: 4, for: part)) : nil }
    ),
    (
      [SQLiteDatabase.magic],
      { head in (try? SQLiteHeader(head)).flatMap { header in header.pageCount.map { $0 * header.pageSize } }
      }
    ),
  ]

  package static let signatures: [Bytes] = formats.flatMap(\.signatures)

  /// Returns the length of the file that `bytes` starts with, or nil if they do not start with a known
  /// format. If the file is truncated, the result is greater than `bytes.count`.
  package static func length(ofFileAtStartOf bytes: Bytes) -> Int? {
    guard let format = formats.first(where: { $0.signatures.contains(where: bytes.hasPrefix) }) else {
      return nil
    }
    do { return try format.measure(bytes) } catch { return .max }
  }

  /// Measures a PDF up to its last `%%EOF` before the next `%PDF-`. One PDF may have several, since each
  /// incremental update appends another `%%EOF`.
  private static func pdfLength(_ bytes: Bytes) -> Int? {
    guard bytes.slice(upTo: 1024).find(" obj") != nil else { return nil }
    let own = bytes.slice(upTo: bytes.find("%PDF-", from: 1) ?? bytes.count)
    return own.offsets(of: "%%EOF").max().map { $0 + 5 } ?? (own.count == bytes.count ? .max : own.count)
  }

  private static func pngLength(_ bytes: Bytes) throws -> Int? {
    var end = 8
    while case let type = try bytes.slice(at: end + 4, count: 4, for: part), type.allSatisfy(\.isLetter) {
      end += 12 + Int(try bytes.bigEndian(UInt32.self, at: end, for: part))
      if type == "IEND" { return end }
    }
    return nil
  }

  /// Measures a JPEG by following its segments, each of which states its length. The entropy-coded data has
  /// no length, but inside it 0xFF is always followed by a zero or a restart marker.
  private static func jpegLength(_ bytes: Bytes) throws -> Int? {
    var next = 2
    var isCoded = false
    while let start = isCoded ? bytes.find(byte: 0xFF, from: next) : next {
      switch try bytes.bigEndian(UInt16.self, at: start, for: part) {
      case 0xFFD9: return start + 2
      case 0xFF00, 0xFFD0...0xFFD7, 0xFFFF: next = start + 1 + (bytes[start + 1] == 0xFF ? 0 : 1)
      case 0xFFC0...0xFFCF, 0xFFDA...0xFFFE:
        isCoded = bytes[start + 1] == 0xDA
        next = start + 2 + Int(try bytes.bigEndian(UInt16.self, at: start + 2, for: part))
      default: return nil
      }
    }
    return .max
  }
}
