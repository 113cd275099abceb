import ResidueModel

/// Random access to the regular files of a tar.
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
    /// Of the stored bytes, which leave out a sparse file's holes.
    package internal(set) var size: Int
    package internal(set) var sparseMap: SparseMap?
    /// Seconds since 1970.
    package internal(set) var modified: Int?
    package internal(set) var isExcludedFromBackup: Bool = false
    /// Why the stored bytes are not the whole file. They can be read all the same.
    package internal(set) var damage: FormatError?

    package func open(in archive: any ByteSource) -> any ByteSource {
      let stored = SourceWindow(archive, offset: offset, size: size)
      return sparseMap?.expand(stored) ?? stored
    }
  }

  /// `head` must hold the first 512 bytes.
  package static func isTar(_ head: Bytes) -> Bool { TarHeader(head.slice(upTo: TarHeader.length)) != nil }

  /// Visits every member in one forward pass, and returns the first damage.
  ///
  /// The source need not know its size until a read has reached its end.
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
