import ResidueModel

/// Lists the members of a zip or Zip64 archive, and gives random access to its regular files.
/// Format: PKWARE's APPNOTE.TXT
package enum ZipArchive {
  package struct Entry {
    package let name: Bytes
    package let member: ZipMember

    /// Whether the entry is a folder. An entry with content never is, so a trailing slash cannot hide a file.
    var isNamedAsFolder: Bool { member.size == 0 && (name.hasSuffix("/") || name.hasSuffix("\\")) }
  }

  package static func isZip(_ head: Bytes) -> Bool {
    [ZipMember.signature, ZipDirectory.endSignature, "PK\u{7}\u{8}PK", "PK00PK"].contains(
      where: head.hasPrefix)
  }

  /// Visits each file without loading the whole central directory into memory, and returns any damage.
  ///
  /// If the directory is damaged, the remaining files are recovered from their local headers. `other` is
  /// called for each folder and link.
  package static func forEachEntry(
    in source: any ByteSource, other: (Entry) -> Void = { _ in }, _ visit: (Entry) -> Void
  ) -> FormatError? {
    var lastListed = -1
    do {
      try ZipDirectory(in: source).forEachEntry { entry, isFile in
        lastListed = max(lastListed, entry.member.headerOffset)
        if isFile { visit(entry) } else { other(entry) }
      }
      return nil
    } catch {
      var recovery = ZipRecovery(source)
      while let entry = try? recovery.next() {
        if entry.member.headerOffset > lastListed, !entry.isNamedAsFolder { visit(entry) }
      }
      return error
    }
  }
}
