import ResidueEssentials
import ResidueModel

/// The C function write(2), whose name is hidden inside `AtomicFile` by the `write` methods.
private let systemWrite: @Sendable (Int32, UnsafeRawPointer?, Int) -> Int = { write($0, $1, $2) }

/// Writes a file completely or not at all, by writing a temporary file beside it and renaming that.
package enum AtomicFile {
  /// Checks that ``write(_:to:ownerOnly:)`` could write to `path`, so that a bad path is caught before a long
  /// scan.
  package static func checkWritable(_ path: String) throws(FormatError) {
    let kind = ResolvedPath.kind(of: path)
    guard kind != .folder, !path.hasSuffix("/") else { throw .system(errorNumber: EISDIR) }
    guard kind == .missing || access(path, W_OK) == 0 else { throw .system(errorNumber: errno) }
    guard kind != .special else { return }
    // Try creating a file, because `access` succeeds for root even where no file can be created.
    try withSignalsBlocked { () throws(FormatError) in
      let (descriptor, temporaryPath) = try createTemporaryFile(beside: ResolvedPath(path), mode: 0o600)
      close(descriptor)
      unlink(temporaryPath)
    }
  }

  package static func write(_ bytes: Bytes, to path: String, ownerOnly: Bool) throws {
    try write(to: path, ownerOnly: ownerOnly) { try $0(bytes) }
  }

  /// Writes the content that `fill` supplies piece by piece. A pipe or a device such as `/dev/null` is
  /// written to directly instead of being replaced.
  package static func write(to path: String, ownerOnly: Bool, _ fill: ((Bytes) throws -> Void) throws -> Void)
    throws
  {
    guard ResolvedPath.kind(of: path) != .special else {
      let descriptor = open(path, O_WRONLY | O_CLOEXEC)
      guard descriptor >= 0 else { throw FormatError.system(errorNumber: errno) }
      defer { close(descriptor) }
      return try fill { try write($0, toDescriptor: descriptor) }
    }
    let target = ResolvedPath(path)
    try withSignalsBlocked {
      let (descriptor, temporaryPath) = try createTemporaryFile(
        beside: target, mode: ownerOnly ? 0o600 : 0o666)
      defer {
        close(descriptor)
        unlink(temporaryPath)
      }
      try fill { try write($0, toDescriptor: descriptor) }
      guard fsync(descriptor) == 0 || errno == EINVAL, rename(temporaryPath, target.path) == 0 else {
        throw FormatError.system(errorNumber: errno)
      }
    }
  }

  package static func write(_ bytes: Bytes, toDescriptor descriptor: Int32) throws(FormatError) {
    var rest = bytes
    while !rest.isEmpty {
      let written = rest.withBuffer { systemWrite(descriptor, $0.baseAddress, $0.count) }
      guard written >= 0 || errno == EINTR else { throw .system(errorNumber: errno) }
      rest = rest.slice(from: written)
    }
  }

  private static func createTemporaryFile(
    beside target: ResolvedPath, mode: mode_t
  ) throws(FormatError) -> (descriptor: Int32, path: String) {
    let path = "\(target.parent.path)/.residue-\(UUID()).part"
    let descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)
    guard descriptor >= 0 else { throw .system(errorNumber: errno) }
    return (descriptor, path)
  }

  /// Runs `body` with termination signals blocked, so that Ctrl-C cannot leave the temporary file behind.
  private static func withSignalsBlocked<Failure>(_ body: () throws(Failure) -> Void) throws(Failure) {
    var held = sigset_t()
    var previous = sigset_t()
    sigemptyset(&held)
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] { sigaddset(&held, signal) }
    pthread_sigmask(SIG_BLOCK, &held, &previous)
    // Ignore SIGXFSZ, so that a file size limit fails the write like a full disk instead of killing the
    // process.
    let sizeHandler = signal(SIGXFSZ, SIG_IGN)
    defer {
      signal(SIGXFSZ, sizeHandler)
      pthread_sigmask(SIG_SETMASK, &previous, nil)
    }
    try body()
  }
}
