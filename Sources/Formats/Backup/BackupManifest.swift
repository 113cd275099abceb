import ResidueModel

/// The list of files in an iTunes or Finder backup: Manifest.db, or Manifest.mbdb up to iOS 9.
/// Format: https://github.com/dunhamsteve/ios, `backup/backup.go`
package enum BackupManifest {
  /// A file, folder or link that the manifest lists.
  package struct Entry {
    package enum Kind {
      case file, folder, link

      init(mode: Int) { self = mode >> 12 & 15 == 8 ? .file : mode >> 12 & 15 == 4 ? .folder : .link }
    }

    /// The kind according to the `flags` column of Manifest.db, or the mode in Manifest.mbdb. Nil for unknown
    /// flags.
    fileprivate let listedKind: Kind?
    /// The name under which the backup stores the content: the SHA-1 of `domain-path`, in hex.
    package let fileID: String
    package let domain: Bytes
    package let path: Bytes
    package let details: Details

    /// Returns the entry's kind, given whether the backup stores content for it. `listedKind` is trusted if
    /// it is a file with content, or a folder or link without. Otherwise the Unix mode, which is slow to
    /// decode, decides.
    package func kind(hasContent: Bool) -> Kind {
      if let listedKind, (listedKind == .file) == hasContent { return listedKind }
      return details.attributes.mode.map(Kind.init(mode:)) ?? listedKind ?? (hasContent ? .file : .link)
    }
  }

  package enum Details: Sendable {
    /// An archived `MBFile` from Manifest.db, which is decoded only when its attributes are needed.
    case archived(Bytes)
    case known(Attributes)

    package var attributes: Attributes {
      switch self {
      case .known(let attributes): return attributes
      case .archived(let bytes):
        let file = KeyedArchive.resolve(PropertyList.salvage(bytes).value)
        return Attributes(
          modified: file?["LastModified"]?.int, protectionClass: file?["ProtectionClass"]?.int,
          wrappedKey: file?["EncryptionKey"]?.bytes, size: file?["Size"]?.int ?? 0,
          mode: file?["Mode"]?.int.flatMap { $0 >> 12 == 0 ? nil : $0 })
      }
    }
  }

  package struct Attributes: Sendable {
    package let modified: Int?
    package let protectionClass: Int?
    package let wrappedKey: Bytes?
    /// The file's size when the backup listed it. The file may have changed before it was copied.
    package let size: Int
    let mode: Int?
  }

  package static let mbdbMagic: Bytes = "mbdb\u{5}\0"

  /// Visits the entries of a Manifest.db. If it is damaged, visits the intact entries and then throws.
  package static func forEachEntry(in database: SQLiteDatabase, _ visit: (Entry) -> Void) throws {
    let table = database.table(named: "Files")
    let columns = ["fileID", "domain", "relativePath", "flags", "file"].compactMap {
      table?.column(named: $0)
    }
    guard let table, columns.count == 5 else { throw database.damage ?? .because("no table of files") }
    let cursor = database.rows(in: table)
    while let row = cursor.next()?.values {
      guard let fileID = row[columns[0]].bytes else { continue }
      let flags = row[columns[3]].int
      visit(
        Entry(
          listedKind: flags == 1 ? .file : flags == 2 ? .folder : flags == 4 ? .link : nil,
          fileID: fileID.string,
          domain: row[columns[1]].bytes ?? Bytes(),
          path: row[columns[2]].bytes ?? Bytes(),
          details: .archived(row[columns[4]].bytes?.detached ?? Bytes())))
    }
    if let damage = cursor.damage ?? database.damage { throw damage }
  }

  /// Visits the entries of a Manifest.mbdb. If it is damaged, visits the entries before the damage and then
  /// throws.
  package static func forEachEntry(inMBDB bytes: Bytes, _ visit: (Entry) -> Void) throws(FormatError) {
    let part: StaticString = "manifest record"
    var reader = ByteReader(bytes)
    func string() throws(FormatError) -> Bytes {
      let length = try reader.bigEndian(UInt16.self, for: part)
      return length == .max ? Bytes() : try reader.take(length, for: part)
    }
    try reader.expect(mbdbMagic, for: "signature")
    while !reader.isAtEnd {
      let domain = try string()
      let path = try string()
      _ = try string()  // The target of a link.
      _ = try string()  // The content's hash.
      let key = try string()
      // The fixed-size fields are the mode, inode, user, group, three timestamps, size, protection class and
      // number of properties.
      let fixed = try reader.take(40, for: part)
      for _ in 0..<Int(fixed[39]) * 2 { _ = try string() }
      let attributes = Attributes(
        modified: Int(try fixed.bigEndian(UInt32.self, at: 18, for: part)), protectionClass: Int(fixed[38]),
        wrappedKey: key.isEmpty ? nil : key,
        size: Int(clamping: try fixed.bigEndian(UInt64.self, at: 30, for: part)), mode: Int(fixed[0]) << 8)
      let fileID = HashFunction.sha1.hash(Bytes(joining: [domain, "-", path])).hex
      visit(
        Entry(
          listedKind: Entry.Kind(mode: Int(fixed[0]) << 8), fileID: fileID, domain: domain, path: path,
          details: .known(attributes)))
    }
  }
}
