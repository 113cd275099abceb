import ResidueModel

/// Sorts the members of an archive or a manifest into folders, which keep the order they first appear in.
struct MemberSorter {
  private var folders: [Listing.Folder] = []
  private var numbers: [Bytes: Int] = [:]
  private var bare: [Bytes] = []
  /// Neighbours mostly share a folder, which spares hashing its path.
  private var last: (path: Bytes, number: Int)?

  mutating func add(_ path: Bytes, handle: Int) {
    let nameStart = path.withBuffer { $0.lastIndex(of: 47) }.map { $0 + 1 } ?? 0
    let name = path.slice(from: nameStart)
    if name.count <= 2, case let tidy = Self.tidy(path), tidy != path { return add(tidy, handle: handle) }
    let number = folder(path.slice(upTo: nameStart))
    folders[number].files.append(
      EvidenceFile(name: name.isEmpty ? "unnamed" : String(fileName: name), handle: handle))
  }

  /// For a member without content. A folder's path ends with `/`.
  mutating func add(bare path: Bytes) { bare.append(path.detached) }

  /// Without the folders that are listed for their files.
  var bareEntries: [String] {
    bare.compactMap { path in
      let tidy = Self.tidy(path)
      return numbers[tidy] != nil ? nil : String(fileName: tidy) + (path.hasSuffix("/") ? "/" : "")
    }
  }

  /// The handles of the files that are listed under `paths`. As strings, two Unicode forms would be one name.
  func handles(at paths: Set<Bytes>) -> [Bytes: Int] {
    let names = Set(paths.compactMap(\.string.steps.last))
    return folders.reduce(into: [:]) { handles, folder in
      for file in folder.files where names.contains(file.name) {
        handles[Bytes(utf8: folder.path.appending(step: file.name))] = file.handle
      }
    }
  }

  /// Gives the folders away, so that sorting them copies nothing.
  mutating func takeFolders() -> [Listing.Folder] {
    defer { (folders, last) = ([], nil) }
    return folders
  }

  /// The path that a member is listed under.
  static func listedPath(_ path: Bytes) -> String { String(fileName: tidy(path)) }

  private mutating func folder(_ path: Bytes) -> Int {
    if let last, last.path == path { return last.number }
    let tidy = Self.tidy(path)
    let number = numbers[tidy] ?? folders.count
    if number == folders.count {
      numbers[tidy.detached] = number
      folders.append(Listing.Folder(path: String(fileName: tidy), files: []))
    }
    last = (path, number)
    return number
  }

  /// Drops empty and `.` steps, and escapes `..` so that no listed path leads out of the source.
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
