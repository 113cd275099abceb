import ResidueModel

/// Random access to the regular files of a zip, with Zip64.
/// Format: PKWARE's APPNOTE.TXT
package struct ZipArchive {
  package struct Entry {
    package let name: Bytes
    package let member: ZipMember

    package var size: Int { member.size }
  }

  package let entries: [Entry]
  /// Why ``entries`` may be incomplete.
  package let damage: FormatError?
  private let source: any ByteSource

  /// Throws if damage leaves no file to read.
  package init(_ source: any ByteSource) throws(FormatError) {
    var entries: [Entry] = []
    damage = Self.forEachEntry(in: source) { entries.append($0) }
    if entries.isEmpty, let damage { throw damage }
    self.entries = entries
    self.source = source
  }

  package func open(_ entry: Entry) throws(FormatError) -> any ByteSource {
    try entry.member.open(in: source)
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

extension ZipArchive.Entry {
  /// Content counts for more than the name: nothing may hide behind a trailing slash.
  var isNamedAsFolder: Bool { size == 0 && (name.hasSuffix("/") || name.hasSuffix("\\")) }
}
