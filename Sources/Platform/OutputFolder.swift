import ResidueEssentials
import ResidueModel

/// A folder for extracted output that only its owner can open. It never overwrites a file or follows a link.
///
/// Names may come from evidence, so each is reduced to one safe, unique path component. For example, adding
/// `../a b` twice creates `_._a_b` and `_._a_b-2`.
package final class OutputFolder {
  private static let maxStemLength: Int = 120

  private let descriptor: Int32
  /// The folder's path relative to the top output folder, ending in `/`. Empty for the top folder itself.
  private let prefix: String
  private let attempts: Attempts

  /// The last numeric suffix tried for each path, so that the thousandth `a` need not try `a-2` to `a-999`
  /// first. A folder shares this object with its subfolders, because a subfolder may be opened many times.
  private final class Attempts {
    var byPath: [String: Int] = [:]
  }

  private init(descriptor: Int32, prefix: String, attempts: Attempts = .init()) throws(UsageError) {
    guard descriptor >= 0 else { throw .cannotWrite }
    self.descriptor = descriptor
    self.prefix = prefix
    self.attempts = attempts
  }

  /// Creates the folder and its parents, or opens an existing folder if it is empty.
  package convenience init(emptyAt path: String) throws(UsageError) {
    for slash in path.indices where path[slash] == "/" { mkdir(String(path[..<slash]), 0o700) }
    guard mkdir(path, 0o700) == 0 || errno == EEXIST else { throw .cannotWrite }
    try self.init(descriptor: open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), prefix: "")
    guard (try? FileManager.default.contentsOfDirectory(atPath: path))?.isEmpty == true else {
      throw UsageError("the output folder is not empty; name a new or empty one")
    }
    guard fchmod(descriptor, 0o700) == 0 else { throw .cannotWrite }
  }

  deinit { close(descriptor) }

  /// Creates a subfolder, and returns the safe and unique name that it was given.
  package func addFolder(_ name: String) throws(UsageError) -> String {
    try createUnique(name, suffix: "") { mkdirat(descriptor, $0, 0o700) }.name
  }

  /// Opens a folder by the name that ``addFolder(_:)`` returned.
  package func folder(_ name: String) throws(UsageError) -> OutputFolder {
    try OutputFolder(
      descriptor: openat(descriptor, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
      prefix: prefix + name + "/", attempts: attempts)
  }

  package func addFile(_ stem: String, suffix: StaticString) throws(UsageError) -> OutputFile {
    let (name, file) = try createUnique(stem, suffix: suffix.description) {
      openat(descriptor, $0, O_WRONLY | O_CREAT | O_EXCL | O_NOFOLLOW | O_CLOEXEC, 0o600)
    }
    return OutputFile(descriptor: file, path: prefix + name)
  }

  private func createUnique(_ wanted: String, suffix: String, create: (String) -> Int32) throws(UsageError)
    -> (name: String, result: Int32)
  {
    let stem = Self.safeName(wanted.hasSuffix(suffix) ? String(wanted.dropLast(suffix.count)) : wanted)
    while true {
      let attempt = attempts.byPath[prefix + stem + suffix, default: 0] + 1
      let name = attempt == 1 ? stem + suffix : "\(stem)-\(attempt)\(suffix)"
      let result = create(name)
      guard result >= 0 || errno == EEXIST else { throw .cannotWrite }
      if attempt > 1 || result < 0 { attempts.byPath[prefix + stem + suffix] = attempt }
      if result >= 0 { return (name, result) }
    }
  }

  /// Replaces everything but letters, digits and `.-@+` with `_`. The result never starts with `.` or `-`, so
  /// it is neither a hidden file nor mistaken for a command-line option.
  private static func safeName(_ name: String) -> String {
    var plain = ""
    for scalar in name.unicodeScalars.prefix(maxStemLength) where plain.utf8.count < maxStemLength {
      let isKept =
        scalar.properties.isAlphabetic || ("0"..."9").contains(scalar)
        || (!plain.isEmpty && ".-@+".unicodeScalars.contains(scalar))
      plain.unicodeScalars.append(isKept ? scalar : "_")
    }
    return plain.isEmpty ? "_" : plain
  }
}

/// A new file in an ``OutputFolder``. Writes are buffered, so call ``flush()`` after the last one.
package final class OutputFile {
  private static let bufferSize: Int = 1 << 16

  /// The file's path relative to the top output folder.
  package let path: String
  private let descriptor: Int32
  private var buffer: [UInt8] = []

  fileprivate init(descriptor: Int32, path: String) {
    self.descriptor = descriptor
    self.path = path
  }

  deinit { close(descriptor) }

  package func append(_ bytes: Bytes) throws(UsageError) {
    if buffer.count + bytes.count > Self.bufferSize { try flush() }
    if bytes.count > Self.bufferSize { try send(bytes) } else { bytes.withBuffer { buffer += $0 } }
  }

  package func flush() throws(UsageError) {
    try send(Bytes(buffer))
    buffer.removeAll(keepingCapacity: true)
  }

  private func send(_ bytes: Bytes) throws(UsageError) {
    do { try AtomicFile.write(bytes, toDescriptor: descriptor) } catch { throw .cannotWrite }
  }
}

extension UsageError {
  fileprivate static var cannotWrite: UsageError {
    let reason = FormatError.system(errorNumber: errno)
    return UsageError("cannot write to the output folder: \(reason)")
  }
}
