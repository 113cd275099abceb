/// Access to the files near an ``Artifact``. Paths are relative to the artifact's folder and may start with
/// `../`.
package protocol NearbyFiles {
  /// Opens a file, or returns nil if it does not exist.
  func open(_ relativePath: String) throws(FormatError) -> (any ByteSource)?

  /// Returns the sorted names of the files directly in a folder. The artifact's own folder is `.`.
  func list(_ relativeFolder: String) -> [String]
  var cache: FolderCache { get }
}

/// The files near an artifact that is held in memory, such as the other members of an archive inside the
/// evidence.
package struct InMemoryNearbyFiles: NearbyFiles {
  package let cache: FolderCache
  private let path: String
  private let files: [String: () throws -> any ByteSource]

  /// `path` is the artifact's full path, and `files` maps the full path of each file to a closure that opens
  /// it.
  package init(
    of path: String = "", among files: [String: () throws -> any ByteSource] = [:],
    cache: FolderCache = .init()
  ) {
    self.path = path
    self.files = files
    self.cache = cache
  }

  private var folder: [Substring] { path.split(separator: "/").dropLast() }

  package func open(_ relativePath: String) throws(FormatError) -> (any ByteSource)? {
    do { return try files[Self.resolve(relativePath, from: folder)]?() } catch { throw .sanitizing(error) }
  }

  package func list(_ relativeFolder: String) -> [String] {
    let wanted = Self.resolve(relativeFolder, from: folder).split(separator: "/")
    return files.keys.map { $0.split(separator: "/") }.filter { $0.dropLast() == wanted[...] }
      .compactMap { $0.last.map(String.init) }.sorted()
  }

  package static func resolve(_ relativePath: String, from folder: [Substring]) -> String {
    relativePath.split(separator: "/").reduce(into: folder) { path, step in
      if step == ".." { _ = path.popLast() } else if step != "." { path.append(step) }
    }.joined(separator: "/")
  }
}
