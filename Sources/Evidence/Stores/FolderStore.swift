import ResidueFormats
import ResidueModel
import ResiduePlatform

/// The files in a folder on disk.
///
/// The high 32 bits of a file's handle are an index into `folderPaths`, and the low 32 bits into `rawNames`.
struct FolderStore: FileStore {
  static let companionSuffixes: [String] = ["-wal", "-shm", "-journal", ".crc", "-blob"]
  /// The folder beside a `Cache.db` in which the URL cache keeps large response bodies.
  static let bodyFolder: String = "fsCachedData"

  fileprivate let rootPath: String
  fileprivate let root: OpenFolder
  fileprivate var folderPaths: [Bytes] = []
  /// The original bytes of file names that are not valid UTF-8. Index 0 is unused: in a handle, it means that
  /// the file's name is valid and needs no entry here.
  fileprivate var rawNames: [Bytes] = [Bytes()]
  private var nameOnlyEntries: [String] = []

  private init(_ path: String) throws(FormatError) {
    rootPath = path
    root = try OpenFolder(path: path)
  }

  static func list(folder path: String) throws(FormatError) -> Listing {
    var store = try FolderStore(path)
    let (folders, gaps) = store.listFolders(from: Bytes())
    return Listing(
      store: store, packaging: "folder", folders: folders, gaps: gaps, nameOnlyEntries: store.nameOnlyEntries)
  }

  /// Lists a single file together with its companion files, such as a database's write-ahead log.
  static func list(file name: String, in folder: String) throws(FormatError) -> Listing {
    var store = try FolderStore(folder)
    store.folderPaths = [Bytes()]
    let names =
      [name] + companionSuffixes.map { name + $0 }.filter { store.root.kind(of: Bytes(utf8: $0)) == .file }
    let hasBodies = name.hasPrefix("Cache.db") && store.root.kind(of: Bytes(utf8: bodyFolder)) == .folder
    let (folders, gaps) = hasBodies ? store.listFolders(from: Bytes(utf8: bodyFolder)) : ([], [])
    let top = Listing.Folder(path: "", files: names.map { EvidenceFile(name: $0, handle: 0) })
    return Listing(store: store, packaging: "file", folders: [top] + folders, gaps: gaps)
  }

  func makeReader() -> any FileStoreReader { FolderReader(self) }

  private mutating func listFolders(from top: Bytes) -> ([Listing.Folder], [(path: String, reason: String)]) {
    var folders: [Listing.Folder] = []
    var gaps: [(path: String, reason: String)] = []
    var waiting = [top]
    while let path = waiting.popLast() {
      var files: [EvidenceFile] = []
      do {
        try root.forEachEntry(in: path) { name, kind in
          guard kind != .file else { return files.append(file(named: name)) }
          let inner = path.isEmpty ? Bytes(name) : Bytes(joining: [path, "/", Bytes(name)])
          if kind == .folder {
            waiting.append(inner)
          } else {
            nameOnlyEntries.append(String(fileName: inner))
          }
        }
      } catch {
        gaps.append((path.isEmpty ? "." : String(fileName: path) + "/", "cannot list the folder: \(error)"))
      }
      guard !files.isEmpty else {
        nameOnlyEntries.append(String(fileName: path) + "/")
        continue
      }
      folders.append(Listing.Folder(path: String(fileName: path), files: files))
      folderPaths.append(path)
    }
    return (folders, gaps)
  }

  private mutating func file(named raw: UnsafeBufferPointer<UInt8>) -> EvidenceFile {
    let name = String(fileName: raw)
    guard name.utf8.count != raw.count else {
      return EvidenceFile(name: name, handle: folderPaths.count << 32)
    }
    rawNames.append(Bytes(raw))
    return EvidenceFile(name: name, handle: folderPaths.count << 32 | (rawNames.count - 1))
  }
}

private final class FolderReader: FileStoreReader {
  /// Files up to this size are read into memory when opened, which frees their descriptor at once.
  private static let maxBytesInMemory: Int = 128 << 10

  private let store: FolderStore
  private var current: (number: Int, folder: OpenFolder)?

  init(_ store: FolderStore) { self.store = store }

  func open(_ file: EvidenceFile) throws(FormatError) -> OpenFile {
    let opened = try folder(file.handle >> 32).file(rawName(of: file))
    let source: any ByteSource =
      opened.size <= Self.maxBytesInMemory ? MemorySource(try opened.readAll()) : opened
    return OpenFile(source: source, modified: opened.modified)
  }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool {
    var path = Bytes(utf8: store.rootPath)
    let steps = store.folderPaths[file.handle >> 32].parts(separatedBy: 47) + [rawName(of: file)]
    return steps.contains { step in
      path = Bytes(joining: [path, "/", step])
      return !step.isEmpty && BackupExclusion.hasAttribute(in: OpenFolder.attributeNames(atPath: path))
    }
  }

  private func folder(_ number: Int) throws(FormatError) -> OpenFolder {
    if let current, current.number == number { return current.folder }
    let folder = try store.root.folder(store.folderPaths[number])
    current = (number, folder)
    return folder
  }

  private func rawName(of file: EvidenceFile) -> Bytes {
    let number = file.handle & 0xFFFF_FFFF
    return number == 0 ? Bytes(utf8: file.name) : store.rawNames[number]
  }
}
