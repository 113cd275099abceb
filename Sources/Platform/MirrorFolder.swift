internal import CProcess
import ResidueEssentials
import ResidueModel

/// The local folder into which files are copied from a device or Simulator. Only its owner can open it, and
/// it preserves the exact bytes of names and the modification times.
///
/// A path from the device cannot escape the folder: every component must be a plain name, and no link is ever
/// created.
package final class MirrorFolder {
  private let descriptor: Int32

  /// Throws unless `path` does not exist or is an empty folder.
  package static func checkUnused(_ path: String) throws(FormatError) {
    let isEmpty = (try? FileManager.default.contentsOfDirectory(atPath: path))?.isEmpty == true
    guard isEmpty || ResolvedPath.kind(of: path) == .missing else {
      throw .system("\(path) is in use; name a new or empty folder")
    }
  }

  /// Makes `path` an empty folder that only its owner can open.
  package static func claim(_ path: String) throws(FormatError) {
    try checkUnused(path)
    try? FileManager.default.createDirectory(
      atPath: ResolvedPath(path).parent.path, withIntermediateDirectories: true)
    guard mkdir(path, 0o700) == 0 || errno == EEXIST, chmod(path, 0o700) == 0 else {
      throw .system("cannot create \(path): \(FormatError.system(errorNumber: errno))")
    }
  }

  package static func isPlainName(_ name: Bytes) -> Bool {
    !name.isEmpty && name != "." && name != ".." && !name.contains { $0 == 0 || $0.is("/") }
  }

  package init(_ path: String) throws(FormatError) {
    try Self.claim(path)
    descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
    guard descriptor >= 0 else { throw .system(errorNumber: errno) }
  }

  deinit { close(descriptor) }

  package func makeFolder(_ path: Bytes) throws(FormatError) {
    guard mkdirat(descriptor, try checked(path), 0o700) == 0 else { throw .system(errorNumber: errno) }
  }

  /// Creates a file with the content that `fill` appends. Throws if the file exists. If `fill` throws, the
  /// content so far is kept.
  package func makeFile(_ path: Bytes, _ fill: (_ append: (Bytes) throws -> Void) throws -> Void) throws {
    let file = openat(descriptor, try checked(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
    guard file >= 0 else { throw FormatError.system(errorNumber: errno) }
    defer { close(file) }
    try fill { try AtomicFile.write($0, toDescriptor: file) }
  }

  package func setTime(of path: Bytes, nanoseconds: Int) {
    guard let name = try? checked(path) else { return }
    let time = timespec(tv_sec: nanoseconds / 1_000_000_000, tv_nsec: nanoseconds % 1_000_000_000)
    utimensat(descriptor, name, [time, time], AT_SYMLINK_NOFOLLOW)
  }

  package func excludeFromBackups(_ path: Bytes) {
    guard let name = try? checked(path), case let item = openat(descriptor, name, O_RDONLY | O_CLOEXEC),
      item >= 0
    else { return }
    residue_exclude_from_backups(item)
    close(item)
  }

  private func checked(_ path: Bytes) throws(FormatError) -> [CChar] {
    guard path.parts(separatedBy: "/").allSatisfy(Self.isPlainName) else {
      throw .system(errorNumber: EINVAL)
    }
    return path.map(CChar.init(truncatingIfNeeded:)) + [0]
  }
}
