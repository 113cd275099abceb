import ResidueEssentials
import ResidueModel

/// A file that is open for reading. Every read gives its own offset, so threads and forked processes can
/// share it.
package final class RegularFile: ByteSource, Sendable {
  package let size: Int
  /// The modification time in seconds since 1970.
  package let modified: Int
  let descriptor: Int32

  /// Takes ownership of the descriptor that a call such as `open` returned. If the descriptor is negative,
  /// throws the error in `errno`. Also throws for anything but a regular file.
  init(descriptor: Int32) throws(FormatError) {
    guard descriptor >= 0 else { throw .system(errorNumber: errno) }
    var status = stat()
    guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
      close(descriptor)
      throw .because("not a regular file")
    }
    self.descriptor = descriptor
    size = Int(status.st_size)
    #if canImport(Darwin)
      modified = status.st_mtimespec.tv_sec
    #else
      modified = status.st_mtim.tv_sec
    #endif
  }

  deinit { close(descriptor) }

  package func read(at offset: Int, upTo count: Int) throws(FormatError) -> Bytes {
    guard offset < size else { return Bytes() }
    var failure: FormatError?
    let bytes = Bytes(capacity: min(count, size - offset)) { output in
      var filled = 0
      while filled < output.count, failure == nil, let start = output.baseAddress {
        let read = pread(
          descriptor, start + filled, min(output.count - filled, 1 << 30), off_t(offset + filled))
        if read > 0 {
          filled += read
        } else if read == 0 {
          failure = .because("the file shrank while it was read")
        } else if errno != EINTR {
          failure = .system(errorNumber: errno)
        }
      }
      return filled
    }
    if let failure { throw failure }
    return bytes
  }

  /// Creates a temporary file from the pieces that `next` returns, until it returns nil.
  ///
  /// The file is unlinked before anything is written, so it cannot be left behind even if the process
  /// crashes.
  package static func unnamed(_ next: () -> Bytes?) throws(FormatError) -> RegularFile {
    // On macOS, Foundation's temporary folder does not follow TMPDIR.
    let chosen = ProcessInfo.processInfo.environment["TMPDIR"] ?? ""
    let folder = chosen.isEmpty ? FileManager.default.temporaryDirectory.path : chosen
    var template = Array((folder + "/residue-XXXXXX").utf8CString)
    let descriptor = mkstemp(&template)
    guard descriptor >= 0 else { throw .system(errorNumber: errno) }
    defer { close(descriptor) }
    unlink(template)
    while let piece = next() { try AtomicFile.write(piece, toDescriptor: descriptor) }
    return try RegularFile(descriptor: fcntl(descriptor, F_DUPFD_CLOEXEC, 0))
  }
}

extension FormatError {
  static func system(errorNumber: Int32) -> FormatError {
    let reason = String(cString: strerror(errorNumber))
    #if os(macOS)
      // macOS returns EPERM for a privacy-protected folder, such as the one that holds Finder's backups.
      if errorNumber == EPERM { return .system("\(reason) (the terminal may need Full Disk Access)") }
    #endif
    return .system(reason)
  }
}
