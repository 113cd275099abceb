import ResidueModel

/// The central directory at the end of a zip.
struct ZipDirectory {
  static let signature: Bytes = "PK\u{1}\u{2}"
  static let endSignature: Bytes = "PK\u{5}\u{6}"
  private static let headerSize: Int = 46
  private static let endSize: Int = 22

  private let source: any ByteSource
  private let range: Range<Int>
  /// Whether member offsets wrap around at 4 GB. Older versions of macOS write such large zips without Zip64.
  private let offsetsWrap: Bool

  init(in source: any ByteSource) throws(FormatError) {
    let part: StaticString = "end of the zip directory"
    let tailStart = max(source.size - Self.endSize - Int(UInt16.max), 0)
    let tail = try source.read(at: tailStart, upTo: source.size - tailStart)
    let found = stride(from: tail.count - Self.endSize, through: 0, by: -1)
      .first { tail.has(Self.endSignature, at: $0) }
    guard let found else { throw .because("the zip is cut off: its directory is missing") }
    var end = tailStart + found
    var size = Int(try tail.littleEndian(UInt32.self, at: found + 12, for: part))
    var start = Int(try tail.littleEndian(UInt32.self, at: found + 16, for: part))
    var locator = ByteReader(end >= 20 ? try source.read(at: end - 20, count: 20, for: part) : Bytes())
    let isZip64 = locator.rest.hasPrefix("PK\u{6}\u{7}")
    if isZip64 {
      _ = try locator.take(8, for: part)
      end = try locator.zip64Number()
      var record = ByteReader(try source.read(at: end + 40, count: 16, for: part))
      size = try record.zip64Number()
      start = try record.zip64Number()
    }
    // The directory must end where the end record starts. This check also rejects the end record of a zip
    // that is stored inside a truncated zip.
    guard size <= end, isZip64 ? start == end - size : start == (end - size) & 0xFFFF_FFFF else {
      throw .invalid(part, offset: end)
    }
    self.source = source
    range = end - size..<end
    offsetsWrap = start != end - size
  }

  /// Visits each entry. Reads to the end of the directory instead of trusting its 16-bit count of entries,
  /// which wraps at 65,536.
  func forEachEntry(_ visit: (ZipArchive.Entry, _ isFile: Bool) -> Void) throws(FormatError) {
    let part: StaticString = "zip directory"
    var directory = BufferedSource(source, capacity: min(range.count, 1 << 20))
    var position = range.lowerBound
    var previousOffset = 0
    while position < range.upperBound {
      let header = try directory.read(at: position, count: Self.headerSize, for: part)
      guard header.hasPrefix(Self.signature) else { throw .invalid(part, offset: position) }
      var fields = ByteReader(header.slice(from: 8))
      var member = try ZipMember(
        fields: &fields, headerOffset: Int(header.littleEndian(UInt32.self, at: 42, for: part)))
      let nameLength = Int(try fields.littleEndian(UInt16.self, for: part))
      let extraLength = Int(try fields.littleEndian(UInt16.self, for: part))
      let commentLength = Int(try fields.littleEndian(UInt16.self, for: part))
      let rest = try directory.read(
        at: position + Self.headerSize, count: nameLength + extraLength, for: part)
      try member.apply(extraFields: rest.slice(from: nameLength))
      if offsetsWrap {
        member.headerOffset = previousOffset + (member.headerOffset - previousOffset) & 0xFFFF_FFFF
        previousOffset = member.headerOffset
      }
      position += Self.headerSize + nameLength + extraLength + commentLength
      guard position <= range.upperBound else { throw .invalid(part, offset: range.upperBound) }
      let entry = ZipArchive.Entry(name: rest.slice(upTo: nameLength), member: member)
      // The top four bits of the Unix mode give the type: 8 is a regular file, and 10 is a symbolic link.
      let type = header[41] >> 4
      visit(entry, member.size > 0 ? type != 10 : (type == 0 || type == 8) && !entry.isNamedAsFolder)
    }
  }
}
