import ResidueFormats
import ResidueModel

/// Claims and checks that tell plain, encrypted and damaged SQLite databases from other files with the same
/// extensions.
enum DatabaseFile {
  static let companions: [Companion] = [.suffix("-wal"), .suffix("-shm"), .suffix("-journal")]

  /// Claims a file that starts with the SQLite header.
  static let plain: Claim = .content { head, _ in SQLiteDatabase.hasHeader(head) }

  /// Claims a plain database, or a file that looks like whole pages of ciphertext. Meant for extensions that
  /// many formats use, such as `.db`.
  static let plainOrEncrypted: Claim = .content { head, size in
    SQLiteDatabase.hasHeader(head) || (startsEncrypted(head, size: size) && !isOtherFormat(head, size: size))
  }

  /// Claims any file that is not recognisably another format. Meant for names that only SQLite uses, such as
  /// `*.sqlite`, so that a database with a destroyed header is reported as a gap.
  static let unlessOtherFormat: Claim = .content { head, size in
    SQLiteDatabase.hasHeader(head) || !isOtherFormat(head, size: size)
  }

  /// The signatures of zip, LZFSE, PDF, GIF, gzip, JPEG and PNG.
  private static let otherSignatures: [Bytes] = [
    "PK\u{3}\u{4}", "bvx", "%PDF", "GIF8", Bytes([0x1F, 0x8B, 8]), Bytes([0xFF, 0xD8, 0xFF]),
    Bytes([0x89, 0x50, 0x4E, 0x47]),
  ]

  /// Returns whether the file looks encrypted throughout. Samples are taken across the whole file, because a
  /// database with only its start overwritten is damaged, not encrypted.
  static func isEncrypted(_ source: any ByteSource) throws(FormatError) -> Bool {
    guard startsEncrypted(try source.read(at: 0, upTo: 512), size: source.size) else { return false }
    for offset in stride(from: 512, to: source.size, by: max(source.size / 16 / 512, 1) * 512) {
      let sample = try source.read(at: offset, upTo: 512)
      guard sample.isAllZero || Entropy.looksEncrypted(sample) else { return false }
    }
    return true
  }

  /// Returns whether the first 512 bytes look like ciphertext and the size is a multiple of 512. The first 32
  /// bytes are ignored, because SQLCipher can leave them in plain text so that iOS recognises a database.
  private static func startsEncrypted(_ head: Bytes, size: Int) -> Bool {
    size % 512 == 0 && Entropy.looksEncrypted(head.slice(upTo: 512).slice(from: 32))
  }

  private static func isOtherFormat(_ head: Bytes, size: Int) -> Bool {
    let isText = TextEncoding.honouringByteOrderMark(head).allSatisfy { $0 >= 0x20 || $0.isSpace }
    if isText || PropertyList.isPropertyList(head) || head.has("T-DB", at: 16) { return true }
    return otherSignatures.contains(where: head.hasPrefix)
      || otherStores.entry(for: [], start: head, size: size) != nil
  }

  /// Recognises the formats of the other carvers, such as LevelDB or MMKV, by a file's content alone.
  private static let otherStores: CarverDispatch = .init(
    BuiltInCarvers.all.filter { ![.sqlite, .urlCache, .webStorage].contains($0.descriptor.kind) }
  ).byContentAlone
}
