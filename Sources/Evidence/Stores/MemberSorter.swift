import ResidueModel

/// Groups the members of an archive or a backup manifest by folder. Folders stay in order of first
/// appearance.
struct MemberSorter {
  private var folders: [Listing.Folder] = []
  private var folderIndices: [Bytes: Int] = [:]
  private var nameOnlyPaths: [Bytes] = []
  /// The most recent folder. Consecutive members usually share a folder, so this saves hashing its path.
  private var last: (path: Bytes, number: Int)?

  mutating func addFile(_ path: Bytes, handle: Int) {
    let nameStart = path.withBuffer { $0.lastIndex(of: 47) }.map { $0 + 1 } ?? 0
    let name = path.slice(from: nameStart)
    if name.count <= 2, case let tidy = Self.tidy(path), tidy != path { return addFile(tidy, handle: handle) }
    let number = folder(path.slice(upTo: nameStart))
    folders[number].files.append(
      EvidenceFile(name: name.isEmpty ? "unnamed" : String(fileName: name), handle: handle))
  }

  /// Records a member that has no content: a link, or a folder (whose path must end in `/`).
  mutating func addNameOnlyEntry(at path: Bytes) { nameOnlyPaths.append(path.detached) }

  /// The paths of links and folders, except for folders that are already listed because they hold files.
  var nameOnlyEntries: [String] {
    nameOnlyPaths.compactMap { path in
      let tidy = Self.tidy(path)
      return folderIndices[tidy] != nil ? nil : String(fileName: tidy) + (path.hasSuffix("/") ? "/" : "")
    }
  }

  /// Returns the handles of the files at `paths`. The paths are bytes because `String` would treat two
  /// Unicode normalisations of a name as equal.
  func handles(at paths: Set<Bytes>) -> [Bytes: Int] {
    let names = Set(paths.compactMap(\.string.pathSegments.last))
    return folders.reduce(into: [:]) { handles, folder in
      for file in folder.files where names.contains(file.name) {
        handles[Bytes(utf8: folder.path.appending(segment: file.name))] = file.handle
      }
    }
  }

  /// Removes and returns the folders, so that the caller can sort them without copying.
  mutating func takeFolders() -> [Listing.Folder] {
    defer {
      folders = []
      last = nil
    }
    return folders
  }

  /// Returns the path under which a member appears in the listing: `a/b` for `./a//b/`.
  static func listedPath(_ path: Bytes) -> String { String(fileName: tidy(path)) }

  private mutating func folder(_ path: Bytes) -> Int {
    if let last, last.path == path { return last.number }
    let tidy = Self.tidy(path)
    let number = folderIndices[tidy] ?? folders.count
    if number == folders.count {
      folderIndices[tidy.detached] = number
      folders.append(Listing.Folder(path: String(fileName: tidy), files: []))
    }
    last = (path, number)
    return number
  }

  /// Drops empty and `.` components, and escapes `..` so that no listed path leads out of the evidence.
  private static func tidy(_ path: Bytes) -> Bytes {
    let trimmed = path.hasSuffix("/") ? path.slice(upTo: path.count - 1) : path
    let isTidy = trimmed.withBuffer { bytes in
      var previous: UInt8 = 47
      for byte in bytes {
        if previous == 47, byte == 47 || byte == 46 { return false }
        previous = byte
      }
      return previous != 47
    }
    guard !isTidy else { return trimmed }
    let steps = trimmed.parts(separatedBy: 47).filter { !$0.isEmpty && $0 != "." }
    return Bytes(joining: steps.flatMap { ["/", $0 == ".." ? #"\x2e\x2e"# : $0] }).slice(from: 1)
  }
}
