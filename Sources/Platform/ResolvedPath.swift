import ResidueEssentials

/// A path with its symbolic links resolved. Unlike with `realpath`, the item does not have to exist yet.
package struct ResolvedPath: Equatable {
  package enum Kind { case missing, file, folder, special }

  /// The absolute path, with no link, `.` or `..` in it.
  package let path: String

  package init(_ path: String) { self.path = Self.resolve(path, linksLeft: 40) }

  package var parent: ResolvedPath { ResolvedPath(Self.split(path).folder) }

  package var kind: Kind { Self.kind(of: path) }

  /// Returns the kind of item at `path`, following links. This also works for a link such as `/dev/stdout`,
  /// which may lead to a pipe that has no path.
  package static func kind(of path: String) -> Kind {
    var status = stat()
    guard stat(path, &status) == 0 else { return .missing }
    switch status.st_mode & S_IFMT {
    case S_IFREG: return .file
    case S_IFDIR: return .folder
    default: return .special
    }
  }

  /// Returns whether both paths name the same item. Inodes are compared if possible, since a file system may
  /// ignore case or be mounted twice.
  package func isSame(as other: ResolvedPath) -> Bool {
    var mine = stat()
    var theirs = stat()
    guard stat(path, &mine) == 0, stat(other.path, &theirs) == 0 else { return self == other }
    return mine.st_dev == theirs.st_dev && mine.st_ino == theirs.st_ino
  }

  /// Returns whether this path is `other` or is anywhere inside it.
  package func isWithin(_ other: ResolvedPath) -> Bool {
    sequence(first: self) { $0.parent == $0 ? nil : $0.parent }.contains { $0.isSame(as: other) }
  }

  private static func resolve(_ path: String, linksLeft: Int) -> String {
    if let real = realpath(path, nil) {
      defer { free(real) }
      return String(cString: real)
    }
    let (folder, name) = split(path)
    guard folder != path else { return path }
    let base = resolve(folder, linksLeft: linksLeft)
    guard name != "." else { return base }
    guard name != ".." else { return split(base).folder }
    let joined = base == "/" ? "/\(name)" : "\(base)/\(name)"
    guard linksLeft > 0, let target = try? FileManager.default.destinationOfSymbolicLink(atPath: joined)
    else {
      return joined
    }
    return resolve(target.hasPrefix("/") ? target : "\(base)/\(target)", linksLeft: linksLeft - 1)
  }

  private static func split(_ path: String) -> (folder: String, name: String) {
    var parts = path.split(separator: "/")
    let name = parts.popLast().map(String.init) ?? "."
    let folder = parts.joined(separator: "/")
    return (path.hasPrefix("/") ? "/" + folder : folder.isEmpty ? "." : folder, name)
  }
}
