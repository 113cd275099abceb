import ResidueEssentials
import ResidueModel

/// write(2), which the methods of that name hide.
private let systemWrite: @Sendable (Int32, UnsafeRawPointer?, Int) -> Int = { write($0, $1, $2) }

/// Writes a file whole or not at all.
package enum AtomicFile {
  /// Throws the reason why ``write(_:to:ownerOnly:)`` would fail, where that can be known beforehand.
  package static func checkWritable(_ path: String) throws(FormatError) {
    let kind = ResolvedPath.kind(of: path)
    guard kind != .folder, !path.hasSuffix("/") else { throw .system(errorNumber: EISDIR) }
    guard kind == .missing || access(path, W_OK) == 0 else { throw .system(errorNumber: errno) }
    guard kind != .special else { return }
    // Only trying tells: `access` says yes to root even on a file system that takes no new files.
    try holdingSignals { () throws(FormatError) in
      let (descriptor, draft) = try createDraft(beside: ResolvedPath(path), mode: 0o600)
      close(descriptor)
      unlink(draft)
    }
  }

  package static func write(_ bytes: Bytes, to path: String, ownerOnly: Bool) throws {
    try write(to: path, ownerOnly: ownerOnly) { try $0(bytes) }
  }

  /// `fill` gives the content piece by piece. A pipe or a device such as `/dev/null` is written to, not replaced.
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
    try holdingSignals {
      let (descriptor, draft) = try createDraft(beside: target, mode: ownerOnly ? 0o600 : 0o666)
      defer {
        close(descriptor)
        unlink(draft)
      }
      try fill { try write($0, toDescriptor: descriptor) }
      guard fsync(descriptor) == 0 || errno == EINVAL, rename(draft, target.path) == 0 else {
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

  private static func createDraft(
    beside target: ResolvedPath, mode: mode_t
  ) throws(FormatError) -> (descriptor: Int32, path: String) {
    let path = "\(target.parent.path)/.residue-\(UUID()).part"
    let descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)
    guard descriptor >= 0 else { throw .system(errorNumber: errno) }
    return (descriptor, path)
  }

  /// Ctrl-C waits until the draft is renamed or removed.
  private static func holdingSignals<Failure>(_ body: () throws(Failure) -> Void) throws(Failure) {
    var (held, previous) = (sigset_t(), sigset_t())
    sigemptyset(&held)
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] { sigaddset(&held, signal) }
    pthread_sigmask(SIG_BLOCK, &held, &previous)
    // A file size limit should fail the write, as a full disk does, and not end the process.
    let sizeHandler = signal(SIGXFSZ, SIG_IGN)
    defer {
      signal(SIGXFSZ, sizeHandler)
      pthread_sigmask(SIG_SETMASK, &previous, nil)
    }
    try body()
  }
}
