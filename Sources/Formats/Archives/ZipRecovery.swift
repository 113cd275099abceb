import ResidueModel

/// Finds the members of a zip by scanning for their local headers, for when the central directory is lost.
struct ZipRecovery {
  private static let descriptorSignature: Bytes = "PK\u{7}\u{8}"

  private var archive: BufferedSource
  private var position: Int = 0

  init(_ source: any ByteSource) { archive = BufferedSource(source, capacity: 16 << 10) }

  mutating func next() throws(FormatError) -> ZipArchive.Entry? {
    let part: StaticString = "zip member header"
    guard let start = try archive.find(ZipMember.signature, from: position) else { return nil }
    let header = try archive.read(at: start, count: ZipMember.headerSize, for: part)
    var fields = ByteReader(header.slice(from: 6))
    var member = try ZipMember(fields: &fields, headerOffset: start)
    let nameLength = Int(try fields.littleEndian(UInt16.self, for: part))
    let extraLength = Int(try fields.littleEndian(UInt16.self, for: part))
    let rest = try archive.read(at: start + header.count, count: nameLength + extraLength, for: part)
    try member.apply(extraFields: rest.slice(from: nameLength))
    position = start + header.count + rest.count
    let available = archive.source.size - position
    let sizesFollowData = header[6] & 8 != 0
    if sizesFollowData { try readDescriptor(into: &member) }
    if member.compressedSize > available {
      member.compressedSize = available
      member.isCutOff = true
    }
    if member.isCutOff { member.size = max(member.size, member.compressedSize) }
    position += member.compressedSize
    return ZipArchive.Entry(name: rest.slice(upTo: nameLength).detached, member: member)
  }

  /// Works out a member's sizes and checksum when a streaming writer has put them in a descriptor after the
  /// data.
  private mutating func readDescriptor(into member: inout ZipMember) throws(FormatError) {
    let data = SourceWindow(archive.source, offset: position, size: .max)
    if member.method == ZipMember.deflated, !member.isEncrypted {
      let content = InflatingSource(data, .raw)
      member.compressedSize = content.measure()
      member.size = content.size
      member.isCutOff = content.damage != nil
    } else {
      let length = try lengthBeforeDescriptor()
      member.compressedSize = length ?? data.size
      member.isCutOff = length == nil
      member.size = member.compressedSize
    }
    let descriptor = try archive.read(at: position + member.compressedSize, upTo: 8)
    let checksum = try? descriptor.littleEndian(
      UInt32.self, at: descriptor.hasPrefix(Self.descriptorSignature) ? 4 : 0, for: "zip data descriptor")
    if let checksum { member.checksum = checksum } else { member.isCutOff = true }
  }

  /// Returns the length of the member's data, by finding the data descriptor that follows it. The signature
  /// could also occur inside the data, so a descriptor counts only if its size field equals its distance from
  /// the start of the data.
  private mutating func lengthBeforeDescriptor() throws(FormatError) -> Int? {
    var from = position
    while let found = try archive.find(Self.descriptorSignature, from: from) {
      let stated = try? archive.read(at: found, upTo: 12).littleEndian(UInt32.self, at: 8, for: "length")
      if stated == UInt32(truncatingIfNeeded: found - position) { return found - position }
      from = found + 1
    }
    return nil
  }
}
