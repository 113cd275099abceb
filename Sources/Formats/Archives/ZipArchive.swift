import ResidueModel

/// Random access to the regular files of a zip, with Zip64.
/// Format: PKWARE's APPNOTE.TXT
package enum ZipArchive {
  package struct Entry {
    package let name: Bytes
    package let member: ZipMember

    /// Content counts for more than the name: nothing may hide behind a trailing slash.
    var isNamedAsFolder: Bool { member.size == 0 && (name.hasSuffix("/") || name.hasSuffix("\\")) }
  }

  package static func isZip(_ head: Bytes) -> Bool {
    [ZipMember.signature, ZipDirectory.endSignature, "PK\u{7}\u{8}PK", "PK00PK"].contains(
      where: head.hasPrefix)
  }

  /// Visits the files without holding the directory in memory, and returns any damage.
  ///
  /// What the directory no longer lists is recovered from the headers in front of each member.
  /// `other` gets each folder and link.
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
