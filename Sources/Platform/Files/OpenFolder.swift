internal import CProcess
import ResidueEssentials
import ResidueModel

/// An open folder on disk, for reading untrusted files. It never follows a link inside the folder, and never
/// blocks on a named pipe.
///
/// Names are bytes, since a file system does not guarantee UTF-8.
package final class OpenFolder: Sendable {
  package enum EntryKind { case file, folder, other }

  private static let readOnly: Int32 = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC

  private let descriptor: Int32

  private init(descriptor: Int32) throws(FormatError) {
    guard descriptor >= 0 else { throw .system(errorNumber: errno) }
    self.descriptor = descriptor
  }

  /// Opens a folder. `path` must not end in a link, so pass a path from the user through ``resolve(_:)``
  /// first.
  package convenience init(path: String) throws(FormatError) {
    try self.init(descriptor: residue_open_untouched(AT_FDCWD, path, Self.readOnly | O_DIRECTORY))
  }

  deinit { close(descriptor) }

  /// Resolves a path that the user gave to an absolute path without links, and returns the kind of item
  /// there.
  package static func resolve(_ path: String) throws(FormatError) -> (path: String, kind: EntryKind) {
    guard let resolved = realpath(path, nil) else { throw .system(errorNumber: errno) }
    defer { free(resolved) }
    return (String(cString: resolved), kind(of: resolved, in: AT_FDCWD) ?? .file)
  }

  /// Returns the names of a path's extended attributes, each terminated by NUL.
  package static func attributeNames(atPath path: Bytes) -> Bytes {
    Bytes(capacity: 64 << 10) { output in
      output.withMemoryRebound(to: CChar.self) { names in
        max(path.withCString { residue_list_attributes($0, names.baseAddress, names.count) }, 0)
      }
    }
  }

  /// Opens a subfolder. The empty path opens this folder again.
  package func folder(_ path: Bytes) throws(FormatError) -> OpenFolder {
    try OpenFolder(descriptor: openEntry(path.isEmpty ? "." : path, flags: O_DIRECTORY))
  }

  package func file(_ name: Bytes) throws(FormatError) -> RegularFile {
    try RegularFile(descriptor: openEntry(name, flags: 0))
  }

  /// Opens a file that the user named. Links are followed, since the user chose the path.
  package static func file(atPath path: String) throws(FormatError) -> RegularFile {
    try RegularFile(descriptor: residue_open_untouched(AT_FDCWD, path, readOnly & ~O_NOFOLLOW))
  }

  package func kind(of name: Bytes) -> EntryKind? {
    name.withCString { Self.kind(of: $0, in: descriptor) }
  }

  /// Visits each entry of the subfolder at `path`. The name's buffer is valid only during the call to
  /// `visit`.
  package func forEachEntry(
    in path: Bytes, _ visit: (UnsafeBufferPointer<UInt8>, EntryKind) -> Void
  ) throws(FormatError) {
    let folder = openEntry(path.isEmpty ? "." : path, flags: O_DIRECTORY)
    guard folder >= 0 else { throw .system(errorNumber: errno) }
    guard let stream = fdopendir(folder) else {
      defer { close(folder) }
      throw .system(errorNumber: errno)
    }
    defer { closedir(stream) }
    let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    errno = 0
    while let entry = readdir(stream) {
      let start = UnsafeRawPointer(entry) + nameOffset
      let text = start.assumingMemoryBound(to: CChar.self)
      let name = UnsafeBufferPointer(start: start.assumingMemoryBound(to: UInt8.self), count: strlen(text))
      switch Int(entry.pointee.d_type) {
      case _ where name.count <= 2 && name.allSatisfy { $0.is(".") }: break
      case Int(DT_REG): visit(name, .file)
      case Int(DT_DIR): visit(name, .folder)
      // An entry whose kind cannot be determined is treated as a file, so that failing to open it is
      // reported.
      case Int(DT_UNKNOWN): visit(name, Self.kind(of: text, in: folder) ?? .file)
      default: visit(name, .other)
      }
      errno = 0
    }
    guard errno == 0 else { throw .system(errorNumber: errno) }
  }

  private func openEntry(_ path: Bytes, flags: Int32) -> Int32 {
    path.withCString { residue_open_untouched(descriptor, $0, Self.readOnly | flags) }
  }

  private static func kind(of name: UnsafePointer<CChar>, in folder: Int32) -> EntryKind? {
    var status = stat()
    guard fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 else { return nil }
    return status.st_mode & S_IFMT == S_IFREG ? .file : status.st_mode & S_IFMT == S_IFDIR ? .folder : .other
  }
}

extension Bytes {
  fileprivate func withCString<Result>(_ body: (UnsafePointer<CChar>) -> Result) -> Result {
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: count + 1) { text in
      let start = text.baseAddress.unsafelyUnwrapped
      withBuffer {
        UnsafeMutableRawPointer(start).copyMemory(from: $0.baseAddress.unsafelyUnwrapped, byteCount: count)
      }
      start[count] = 0
      return body(start)
    }
  }
}

extension OpenFolder {
  /// Returns the folder's entries, sorted by name.
  package func entries() throws(FormatError) -> [(name: Bytes, kind: EntryKind)] {
    var entries: [(name: Bytes, kind: EntryKind)] = []
    try forEachEntry(in: Bytes()) { entries.append((Bytes($0), $1)) }
    return entries.sorted { $0.name.lexicographicallyPrecedes($1.name) }
  }
}
