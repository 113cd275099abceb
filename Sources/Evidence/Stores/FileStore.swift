import ResidueModel
import ResiduePlatform

/// A folder, an archive or a backup: something that gives the content of the files that it listed.
protocol FileStore: Sendable {
  /// See ``ExpandedTar``.
  var expandedTar: RegularFile? { get }

  func makeReader() -> any FileStoreReader
}

extension FileStore {
  var expandedTar: RegularFile? { nil }
}

/// One worker's access to a store.
protocol FileStoreReader {
  func open(_ file: EvidenceFile) throws(FormatError) -> OpenFile

  /// What can still be read of a file that would not open.
  func salvage(_ file: EvidenceFile) -> (any ByteSource)?

  /// The bytes at ``storedPath(of:in:)``, which in an encrypted backup are ciphertext.
  func storedContent(of file: EvidenceFile) throws(FormatError) -> (any ByteSource)?

  /// Where a file that is listed in `folder` really lies.
  func storedPath(of file: EvidenceFile, in folder: String) -> String

  /// Whether the file, or a folder above it, carries an attribute that keeps it out of backups.
  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool
}

extension FileStoreReader {
  func salvage(_ file: EvidenceFile) -> (any ByteSource)? { nil }

  func storedContent(of file: EvidenceFile) throws(FormatError) -> (any ByteSource)? { try open(file).source }

  func storedPath(of file: EvidenceFile, in folder: String) -> String { folder.appending(step: file.name) }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool { false }
}

/// The files of a store, before anything is known about containers.
struct Listing {
  struct Folder {
    /// Relative to the source.
    let path: String
    var files: [EvidenceFile]
    var isInBackup: Bool = false
  }

  let store: any FileStore
  /// As in ``SourceDescription/packaging``.
  let packaging: String
  var folders: [Folder]
  /// Paths are relative to the source, and written as ``Gap/path`` is.
  var gaps: [(path: String, reason: String)]
  /// The paths of what has a name and no content: links, and folders, which end with `/`.
  let bareEntries: [String]

  /// Puts files in order of name and, unless the store is cheaper to read as it lies, folders too.
  init(
    store: any FileStore, packaging: String, folders: consuming [Folder],
    gaps: [(path: String, reason: String)], bareEntries: [String] = [], keepsFolderOrder: Bool = false
  ) {
    self.store = store
    self.packaging = packaging
    self.bareEntries = bareEntries.sorted()
    self.gaps = gaps.sorted { $0 < $1 }
    self.folders = folders
    for index in self.folders.indices { self.folders[index].files.sort { $0.name < $1.name } }
    if !keepsFolderOrder { self.folders.sort { $0.path < $1.path } }
  }
}

extension [EvidenceFile] {
  /// The files are in order of name.
  package func index(named name: String) -> Int? {
    let low = partitionPoint { $0.name < name }
    return low < count && self[low].name == name ? low : nil
  }

  func named(_ name: String) -> EvidenceFile? { index(named: name).map { self[$0] } }
}
