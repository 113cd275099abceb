import ResidueModel

/// Where a file lies in a zip. It is small, since an image holds a million of them.
package struct ZipMember: Sendable {
  static let signature: Bytes = "PK\u{3}\u{4}"
  static let headerSize: Int = 30
  static let stored: UInt16 = 0
  static let deflated: UInt16 = 8
  private static let lzma: UInt16 = 14
  /// bzip2, LZMA, zstd and xz. They allow no random access, so such a member is held whole.
  private static let sequential: [UInt16] = [12, lzma, 93, 95]
  static let mismatch: FormatError = .because("the content does not match the zip's size and checksum")
  /// Larger members are streamed.
  private static let mostHeld: Int = 4 << 20

  var headerOffset: Int
  var compressedSize: Int
  package var size: Int
  /// Seconds since 1970. Where the zip has only a local time, it is taken as UTC.
  package var modified: UInt32
  var checksum: UInt32
  var method: UInt16
  package var isEncrypted: Bool
  /// The archive ends, or is damaged, within this member. Opening it gives what there is.
  package var isCutOff: Bool = false
  package var attributes: FileAttributes = .init()

  package func open(in archive: any ByteSource) throws(FormatError) -> any ByteSource {
    guard !isCutOff else { return try salvage(in: archive) }
    guard !Self.sequential.contains(method) else { return MemorySource(try checked(expand(in: archive))) }
    guard max(size, compressedSize) > Self.mostHeld else { return MemorySource(try load(from: archive)) }
    let data = try storedData(in: archive)
    if method == Self.deflated { return InflatingSource(data, .raw, expected: (size, checksum)) }
    guard data.size == size else { throw Self.mismatch }
    return data
  }

  /// The content up to any damage, unchecked.
  package func salvage(in archive: any ByteSource) throws(FormatError) -> any ByteSource {
    guard !Self.sequential.contains(method) else { return MemorySource(try expand(in: archive)) }
    let data = try storedData(in: archive)
    guard method == Self.deflated else { return data }
    let content = InflatingSource(data, .raw)
    _ = content.measure()
    return content
  }

  private func storedData(in archive: any ByteSource) throws(FormatError) -> any ByteSource {
    let length = try headerLength(archive.read(at: headerOffset, upTo: Self.headerSize))
    return SourceWindow(archive, offset: headerOffset + length, size: compressedSize)
  }

  private func load(from archive: any ByteSource) throws(FormatError) -> Bytes {
    // Room for the usual name and extra fields saves a second read.
    let record = try archive.read(at: headerOffset, upTo: compressedSize + 512)
    let length = try headerLength(record)
    var content = record.slice(from: length).slice(upTo: compressedSize)
    if content.count < compressedSize {
      content = try archive.read(at: headerOffset + length, count: compressedSize, for: "zip member")
    }
    if method == Self.deflated {
      content = Bytes(capacity: size + 1) { Inflater(.raw).step(content, into: $0).written }
    }
    return try checked(content)
  }

  private func expand(in archive: any ByteSource) throws(FormatError) -> Bytes {
    guard size <= Limits.expandedBytes else { throw .limit("expanded size") }
    var data = try storedData(in: archive).readAll()
    if method == Self.lzma {
      // libarchive reads the `.lzma` file, which has the size after the five bytes of properties.
      let length = Bytes(littleEndian: UInt64(size))
      data = Bytes(joining: [
        try data.slice(at: 4, count: 5, for: "LZMA header"), length, data.slice(from: 9),
      ])
    }
    return Decompressor.expand(data, limit: size, isLZMA: method == Self.lzma).bytes
  }

  private func checked(_ content: Bytes) throws(FormatError) -> Bytes {
    guard content.count == size, CRC32.of(content) == checksum else { throw Self.mismatch }
    return content
  }

  private func headerLength(_ header: Bytes) throws(FormatError) -> Int {
    guard !isEncrypted else { throw .because("the zip member is protected by a password") }
    guard method == Self.stored || method == Self.deflated || Self.sequential.contains(method) else {
      throw .because("unsupported zip compression method", Int(method))
    }
    guard header.hasPrefix(Self.signature) else { throw .invalid("zip member header", offset: headerOffset) }
    return try Self.headerSize + Int(header.littleEndian(UInt16.self, at: 26, for: "zip member header"))
      + Int(header.littleEndian(UInt16.self, at: 28, for: "zip member header"))
  }
}

extension ZipMember {
  /// Reads the fields that local and central headers share, from the flags to the uncompressed size.
  init(fields: inout ByteReader, headerOffset: Int) throws(FormatError) {
    let part: StaticString = "zip header"
    self.headerOffset = headerOffset
    isEncrypted = try fields.littleEndian(UInt16.self, for: part) & 1 != 0
    method = try fields.littleEndian(UInt16.self, for: part)
    modified = Self.unixTime(dos: Int(try fields.littleEndian(UInt32.self, for: part)))
    checksum = try fields.littleEndian(UInt32.self, for: part)
    compressedSize = Int(try fields.littleEndian(UInt32.self, for: part))
    size = Int(try fields.littleEndian(UInt32.self, for: part))
  }

  /// Takes Zip64 sizes, the Unix time and GrayKey's attributes from a header's extra fields.
  mutating func apply(extraFields: Bytes) throws(FormatError) {
    let part: StaticString = "zip extra field"
    var fields = ByteReader(extraFields)
    while fields.remaining >= 4 {
      let tag = try fields.littleEndian(UInt16.self, for: part)
      // Aligning tools pad this area with bytes that are no field.
      guard let body = try? fields.take(fields.littleEndian(UInt16.self, for: part), for: part) else {
        return
      }
      if tag == 1 {
        var wide = ByteReader(body)
        if size == UInt32.max { size = try wide.zip64Number() }
        if compressedSize == UInt32.max { compressedSize = try wide.zip64Number() }
        if headerOffset == UInt32.max { headerOffset = try wide.zip64Number() }
      } else if tag == 0x5455, body.count >= 5, body[0] & 1 != 0 {
        modified = try body.littleEndian(UInt32.self, at: 1, for: part)
      } else if tag == 0x4B47 {
        attributes = FileAttributes(grayKey: body)
      }
    }
  }

  private static func unixTime(dos: Int) -> UInt32 {
    let days = Timestamp.daysSince1970(
      year: 1980 + dos >> 25, month: max(dos >> 21 & 15, 1), day: max(dos >> 16 & 31, 1))
    let seconds = (dos >> 11 & 31) * 3600 + (dos >> 5 & 63) * 60 + (dos & 31) * 2
    return UInt32(clamping: days * 86400 + seconds)
  }
}

extension ByteReader {
  /// A size or an offset, small enough that adding a few of them cannot overflow.
  mutating func zip64Number() throws(FormatError) -> Int {
    let number = try littleEndian(UInt64.self, for: "Zip64 field")
    guard number < 1 << 56 else { throw .invalid("Zip64 field", offset: offset) }
    return Int(number)
  }
}
