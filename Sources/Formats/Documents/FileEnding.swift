import ResidueModel

/// Uses a file's format to check that the file has not been truncated. For example, a PNG must end with
/// `IEND`.
package enum FileEnding {
  /// Each format's signature, and the marker that must appear within its last `within` bytes.
  private static let endMarkers: [(start: Bytes, end: Bytes, within: Int)] = [
    (Bytes([0x89, 0x50, 0x4E, 0x47]), "IEND", 8), (Bytes([0xFF, 0xD8, 0xFF]), Bytes([0xFF, 0xD9]), 2),
    ("%PDF", "%%EOF", 8), ("PK\u{3}\u{4}", "PK\u{5}\u{6}", 22),
    ("cook", Bytes([0x07, 0x17, 0x20, 0x05]), 256),
  ]

  /// Returns true if the file's format shows that it is complete. Returns false if it is truncated, and also
  /// for a format that could end anywhere, such as plain text.
  package static func isWhole(_ source: any ByteSource) throws(FormatError) -> Bool {
    let head = try source.read(at: 0, upTo: Claim.headSize)
    if let marker = endMarkers.first(where: { head.hasPrefix($0.start) }) {
      return try source.read(at: max(source.size - marker.within, 0), upTo: marker.within).find(marker.end)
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
    // Only a single JSON document can be shown to be complete, since JSON Lines may have lost whole lines.
    guard text.hasPrefix("{") || text.hasPrefix("[") else { return false }
    let first = JSONDocument.first(in: text)
    return first.isComplete && first.length == text.count
  }
}
