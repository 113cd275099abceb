import ResidueModel

/// Tells from a file's own format that none of it is missing.
package enum FileEnding {
  /// The first bytes of a format, and what stands among its last.
  private static let closers: [(start: Bytes, end: Bytes, within: Int)] = [
    (Bytes([0x89, 0x50, 0x4E, 0x47]), "IEND", 8), (Bytes([0xFF, 0xD8, 0xFF]), Bytes([0xFF, 0xD9]), 2),
    ("%PDF", "%%EOF", 8), ("PK\u{3}\u{4}", "PK\u{5}\u{6}", 22),
    ("cook", Bytes([0x07, 0x17, 0x20, 0x05]), 256),
  ]

  /// False for a format that could end anywhere, such as text.
  package static func isWhole(_ source: any ByteSource) throws(FormatError) -> Bool {
    let head = try source.read(at: 0, upTo: Claim.headSize)
    if let closer = closers.first(where: { head.hasPrefix($0.start) }) {
      return try source.read(at: max(source.size - closer.within, 0), upTo: closer.within).find(closer.end)
        != nil
    }
    if head.hasPrefix(SQLiteDatabase.magic) {
      guard let header = try? SQLiteHeader(head), let pages = header.pageCount else { return false }
      return source.size / header.pageSize >= pages
    }
    if head.hasPrefix(Inflater.gzipMagic) {
      return InflatingSource(source, .gzip).measure(limit: Limits.expandedBytes).ending == .complete
    }
    guard source.size <= Limits.parsedBytes else { return false }
    if PropertyList.isPropertyList(head) { return PropertyList.salvage(try source.readAll()).damage == nil }
    let text = TextEncoding.honouringByteOrderMark(try source.readAll()).trimmed
    if text.hasPrefix("<") { return try XMLTree.read(MemorySource(text)) { _, _, _ in } == true }
    // JSON Lines may have lost whole lines.
    guard text.hasPrefix("{") || text.hasPrefix("[") else { return false }
    let first = JSONDocument.first(in: text)
    return first.isComplete && first.length == text.count
  }
}
