import ResidueEvidence

/// Identifies a file by its folder's index in the evidence and its own index in that folder.
struct FileID: Codable, Hashable, Comparable, Sendable {
  let folder: Int
  let file: Int

  static func < (left: FileID, right: FileID) -> Bool {
    (left.folder, left.file) < (right.folder, right.file)
  }
}

extension EvidenceReader {
  func contents(ofFile id: FileID) throws -> any ByteSource {
    try open(folder: id.folder, file: id.file).source
  }

  func backupReach(ofFile id: FileID) -> BackupReach { backupReach(folder: id.folder, file: id.file) }

  func evidencePath(ofFile id: FileID) -> String { evidencePath(folder: id.folder, file: id.file) }
}
