import ResidueModel

/// Lists the members of a tar, and gives random access to its regular files.
/// Format: POSIX's pax, and GNU tar's "Basic Tar Format"
package enum TarArchive {
  package struct Entry {
    package enum Kind: Equatable {
      case file, folder
      /// A symbolic link, a device or a pipe.
      case special
      case hardLink(target: Bytes)
    }

    package let name: Bytes
    package let kind: Kind
    package internal(set) var offset: Int
    /// The number of stored bytes, which excludes a sparse file's holes.
    package internal(set) var size: Int
    package internal(set) var sparseMap: SparseMap?
    /// The modification time in seconds since 1970.
    package internal(set) var modified: Int?
    package internal(set) var isExcludedFromBackup: Bool = false
    /// The reason why the stored bytes are not the whole file, if any. They can still be read.
    package internal(set) var damage: FormatError?

    package func open(in archive: any ByteSource) -> any ByteSource {
      let stored = SourceWindow(archive, offset: offset, size: size)
      return sparseMap?.expand(stored) ?? stored
    }
  }

  /// Returns whether `head` starts with a valid tar header. `head` must hold the first 512 bytes.
  package static func isTar(_ head: Bytes) -> Bool { TarHeader(head.slice(upTo: TarHeader.length)) != nil }

  /// Visits every member in one forward pass, and returns the first damage found.
  ///
  /// `source` may be a compressed stream whose size is unknown until a read reaches its end.
  package static func forEachEntry(in source: any ByteSource, _ visit: (Entry) -> Void) -> FormatError? {
    var reader = TarReader(archive: BufferedSource(source, capacity: 8 << 10))
    do {
      while let entry = try reader.next() { visit(entry) }
      return reader.damage
    } catch {
      return reader.damage ?? error
    }
  }
}
