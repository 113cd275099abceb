import ResidueModel
import ResiduePlatform

/// A folder, archive or backup that can supply the content of the files in its ``Listing``.
protocol FileStore: Sendable {
  /// The store's temporary decompressed tar, if it needed one. See ``ExpandedTar``.
  var expandedTar: RegularFile? { get }

  func makeReader() -> any FileStoreReader
}

extension FileStore {
  var expandedTar: RegularFile? { nil }
}

/// Reads the files of a ``FileStore`` for one worker.
protocol FileStoreReader {
  func open(_ file: EvidenceFile) throws(FormatError) -> OpenFile

  /// Returns the readable part of a file that failed to open, or nil if nothing can be recovered.
  func salvage(_ file: EvidenceFile) -> (any ByteSource)?

  /// Returns the bytes stored at ``storedPath(of:in:)``. In an encrypted backup these are ciphertext.
  func storedContent(of file: EvidenceFile) throws(FormatError) -> (any ByteSource)?

  /// Returns the path at which a file listed in `folder` is really stored, such as its hashed name in a
  /// backup.
  func storedPath(of file: EvidenceFile, in folder: String) -> String

  /// Returns whether the file, or a folder above it, has an attribute that excludes it from backups.
  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool
}

extension FileStoreReader {
  func salvage(_ file: EvidenceFile) -> (any ByteSource)? { nil }

  func storedContent(of file: EvidenceFile) throws(FormatError) -> (any ByteSource)? { try open(file).source }

  func storedPath(of file: EvidenceFile, in folder: String) -> String { folder.appending(segment: file.name) }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool { false }
}

/// The files of a ``FileStore`` by folder, before containers have been identified.
struct Listing {
  struct Folder {
    /// The path relative to the top of the evidence.
    let path: String
    var files: [EvidenceFile]
    var isInBackup: Bool = false
  }

  let store: any FileStore
  /// How the evidence is packaged: `folder`, `file`, `zip`, `tar` or `compressed tar`.
  let packaging: String
  var folders: [Folder]
  /// The files and folders that could not be listed. Paths are relative to the evidence. A folder's path ends
  /// in `/`, and `.` means the whole evidence.
  var gaps: [(path: String, reason: String)]
  /// The paths of entries that have a name but no content: links, and folders (which end in `/`).
  let nameOnlyEntries: [String]

  /// Sorts each folder's files by name. Sorts the folders too, unless `keepsFolderOrder` says that the store
  /// is faster to read in its own order.
  init(
    store: any FileStore, packaging: String, folders: consuming [Folder],
    gaps: [(path: String, reason: String)], nameOnlyEntries names: [String] = [],
    keepsFolderOrder: Bool = false
  ) {
    self.store = store
    self.packaging = packaging
    nameOnlyEntries = names.sorted()
    self.gaps = gaps.sorted { $0 < $1 }
    self.folders = folders
    for index in self.folders.indices { self.folders[index].files.sort { $0.name < $1.name } }
    if !keepsFolderOrder { self.folders.sort { $0.path < $1.path } }
  }
}

extension [EvidenceFile] {
  /// Finds a file by binary search. The array must be sorted by name.
  package func index(named name: String) -> Int? {
    let low = partitionPoint { $0.name < name }
    return low < count && self[low].name == name ? low : nil
  }

  func named(_ name: String) -> EvidenceFile? { index(named: name).map { self[$0] } }
}
