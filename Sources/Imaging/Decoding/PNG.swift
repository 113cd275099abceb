import ResidueFormats
import ResidueModel

/// Converts Apple's CgBI variant of PNG, whose pixel data lacks the zlib header and checksum, into a file
/// that libpng can read.
enum PNG {
  static let magic: Bytes = .init([0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A])

  /// Returns a CgBI file as a standard PNG, or nil if `file` is not CgBI. The pixels stay premultiplied BGRA.
  static func standardized(_ file: Bytes, pixelLimit: Int) throws(FormatError) -> Bytes? {
    guard FileType.isCgBI(file) else { return nil }
    var reader = try ByteReader(file, at: magic.count, for: "PNG signature")
    var header: [Bytes] = []
    var data: [UInt8] = []
    while reader.remaining >= 8 {
      let size = Int(try reader.bigEndian(UInt32.self, for: "PNG chunk"))
      let tag = try reader.take(4, for: "PNG chunk")
      let body = try reader.take(min(size + 4, reader.remaining), for: "PNG chunk").slice(upTo: size)
      if tag == "IDAT" { data += body }
      if ["IHDR", "PLTE", "tRNS"].contains(tag), header.count < 3 { header.append(chunk(tag, body)) }
    }
    let deflated = Bytes(data)
    let rows = Inflater.expand(deflated, .raw, limit: min(pixelLimit * 5, Limits.expandedBytes))
    let framed = Bytes(joining: [
      Bytes([0x78, 0x9C]), deflated.slice(upTo: rows.consumed),
      rows.ending == .complete ? bigEndian(Adler32.of(rows.bytes)) : Bytes(),
    ])
    return Bytes(joining: [magic] + header + [chunk("IDAT", framed), chunk("IEND", Bytes())])
  }

  private static func chunk(_ tag: Bytes, _ body: Bytes) -> Bytes {
    let checksum = CRC32.of(body, continuing: CRC32.of(tag))
    return Bytes(joining: [bigEndian(UInt32(body.count)), tag, body, bigEndian(checksum)])
  }

  private static func bigEndian(_ number: UInt32) -> Bytes {
    withUnsafeBytes(of: number.bigEndian) { Bytes($0) }
  }
}
