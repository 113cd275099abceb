import ResidueFormats
import ResidueModel

/// Tells databases, encrypted ones and damaged ones from other files with the same names.
enum DatabaseFile {
  static let companions: [Companion] = [.suffix("-wal"), .suffix("-shm"), .suffix("-journal")]

  /// A file with a database's header.
  static let plain: Claim = .content { head, _ in SQLiteDatabase.hasHeader(head) }

  /// For names that many formats use: a database, or whole pages of ciphertext.
  static let plainOrEncrypted: Claim = .content { head, size in
    SQLiteDatabase.hasHeader(head) || (startsEncrypted(head, size: size) && !isOtherFormat(head, size: size))
  }

  /// For names that only SQLite uses: anything that is not something else, so that a ruined one is a gap.
  static let expected: Claim = .content { head, size in
    SQLiteDatabase.hasHeader(head) || !isOtherFormat(head, size: size)
  }

  private static let otherSignatures: [Bytes] = [
    "PK\u{3}\u{4}", "bvx", "%PDF", "GIF8", Bytes([0x1F, 0x8B, 8]), Bytes([0xFF, 0xD8, 0xFF]),
    Bytes([0x89, 0x50, 0x4E, 0x47]),
  ]

  /// Samples the whole file, since a database with only its start overwritten is damaged, not encrypted.
  static func isEncrypted(_ source: any ByteSource) throws(FormatError) -> Bool {
    guard startsEncrypted(try source.read(at: 0, upTo: 512), size: source.size) else { return false }
    for offset in stride(from: 512, to: source.size, by: max(source.size / 16 / 512, 1) * 512) {
      let sample = try source.read(at: offset, upTo: 512)
      guard sample.isAllZero || Entropy.looksEncrypted(sample) else { return false }
    }
    return true
  }

  /// SQLCipher can leave 32 bytes of the header in the clear, so that iOS sees a database.
  private static func startsEncrypted(_ head: Bytes, size: Int) -> Bool {
    size % 512 == 0 && Entropy.looksEncrypted(head.slice(upTo: 512).slice(from: 32))
  }

  private static func isOtherFormat(_ head: Bytes, size: Int) -> Bool {
    let isText = TextEncoding.honouringByteOrderMark(head).allSatisfy { $0 >= 0x20 || $0.isSpace }
    if isText || PropertyList.isPropertyList(head) || head.has("T-DB", at: 16) { return true }
    return otherSignatures.contains(where: head.hasPrefix)
      || otherStores.entry(for: [], start: head, size: size) != nil
  }

  private static let otherStores: CarverDispatch = .init(
    BuiltInCarvers.all.filter { ![.sqlite, .urlCache, .webStorage].contains($0.descriptor.kind) }
  ).byContentAlone
}
