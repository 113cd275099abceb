import ResidueModel

/// The position, size and compression of one file in a zip. The struct is kept small, since a device image
/// has about a million members.
package struct ZipMember: Sendable {
  static let signature: Bytes = "PK\u{3}\u{4}"
  static let headerSize: Int = 30
  static let stored: UInt16 = 0
  static let deflated: UInt16 = 8
  private static let lzma: UInt16 = 14
  /// The method numbers of bzip2, LZMA, zstd and xz. These allow no random access, so such a member is
  /// decompressed into memory.
  private static let sequentialMethods: [UInt16] = [12, lzma, 93, 95]
  static let mismatch: FormatError = .because("the content does not match the zip's size and checksum")
  /// Stored and deflated members up to this size are read into memory. Larger ones are streamed.
  private static let maxBytesInMemory: Int = 4 << 20

  var headerOffset: Int
  var compressedSize: Int
  package var size: Int
  /// The modification time in seconds since 1970. If the zip records only a local time, it is treated as UTC.
  package var modified: UInt32
  var checksum: UInt32
  var method: UInt16
  package var isEncrypted: Bool
  /// Whether the archive ends, or is damaged, inside this member. Opening the member returns the readable
  /// part.
  package var isCutOff: Bool = false
  package var attributes: FileAttributes = .init()

  /// Returns the member's content, verified against its size and checksum. The checksum is not verified for
  /// an uncompressed member over 4 MB.
  package func open(in archive: any ByteSource) throws(FormatError) -> any ByteSource {
    guard !isCutOff else { return try salvage(in: archive) }
    guard !Self.sequentialMethods.contains(method) else {
      return MemorySource(try checked(expand(in: archive)))
    }
    guard max(size, compressedSize) > Self.maxBytesInMemory else {
      return MemorySource(try load(from: archive))
    }
    let data = try storedData(in: archive)
    if method == Self.deflated { return InflatingSource(data, .raw, expected: (size, checksum)) }
    guard data.size == size else { throw Self.mismatch }
    return data
  }

  /// Returns the content up to the first damage, without verifying the checksum.
  package func salvage(in archive: any ByteSource) throws(FormatError) -> any ByteSource {
    guard !Self.sequentialMethods.contains(method) else { return MemorySource(try expand(in: archive)) }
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
    // The extra 512 bytes usually cover the local header, name and extra fields, which saves a second read.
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
      // Convert zip's LZMA header to that of an `.lzma` file, which libarchive can read: five bytes of
      // properties, then the size.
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
    guard method == Self.stored || method == Self.deflated || Self.sequentialMethods.contains(method) else {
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

  /// Reads a header's extra fields: the Zip64 sizes and offset, the Unix time, and the file attributes that
  /// the forensic tool GrayKey adds.
  mutating func apply(extraFields: Bytes) throws(FormatError) {
    let part: StaticString = "zip extra field"
    var fields = ByteReader(extraFields)
    while fields.remaining >= 4 {
      let tag = try fields.littleEndian(UInt16.self, for: part)
      // Tools that align members pad the extra area with bytes that are not a valid field.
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
  /// Reads a 64-bit size or offset. Throws if it is so large that adding a few such values could overflow.
  mutating func zip64Number() throws(FormatError) -> Int {
    let number = try littleEndian(UInt64.self, for: "Zip64 field")
    guard number < 1 << 56 else { throw .invalid("Zip64 field", offset: offset) }
    return Int(number)
  }
}
