import ResidueFormats
import ResidueModel

/// Reads the files of an ``Evidence`` for one worker.
///
/// In every method, `folder` is an index into ``Evidence/folders`` and `file` is an index into that folder's
/// files.
package final class EvidenceReader {
  private let evidence: Evidence
  private let store: any FileStoreReader

  init(_ evidence: Evidence) {
    self.evidence = evidence
    store = evidence.store.makeReader()
  }

  /// Opens a file. Throws if it is unreadable, damaged in its archive, missing from a backup or
  /// undecryptable.
  package func open(folder: Int, file: Int) throws(FormatError) -> OpenFile {
    try store.open(evidence.folders[folder].files[file])
  }

  /// Returns the readable part of a file that failed to open or read. The file is still reported as a gap.
  package func salvage(folder: Int, file: Int) -> (any ByteSource)? {
    store.salvage(evidence.folders[folder].files[file])
  }

  /// Returns the bytes stored at ``evidencePath(folder:file:)``, without decrypting them. Returns nil if they
  /// cannot be read.
  package func storedContent(folder: Int, file: Int) -> (any ByteSource)? {
    try? store.storedContent(of: evidence.folders[folder].files[file])
  }

  /// Returns the path at which the file is really stored in the evidence, such as its hashed name in a
  /// backup.
  package func evidencePath(folder: Int, file: Int) -> String {
    let folder = evidence.folders[folder]
    return store.storedPath(of: folder.files[file], in: folder.listedPath)
  }

  /// Returns whether a device backup would include the file. A `.likely` file may still be excluded, because
  /// many copying tools drop the extended attribute that says so.
  package func backupReach(folder: Int, file: Int) -> BackupReach {
    let folder = evidence.folders[folder]
    guard !folder.isInBackup else { return .certain }
    let file = folder.files[file]
    if store.isExcludedFromBackup(file, in: folder.listedPath) || isExcludedByAppleDouble(file, in: folder) {
      return .excluded
    }
    guard let container = folder.container else { return .unknown }
    return evidence.isInBundle(folder.path, of: container)
      || EvidenceProfile.foldersNotBackedUp.contains(where: folder.path.isWithin)
      ? .excluded : .likely
  }

  /// Returns whether an AppleDouble (`._`) file excludes the file, or a folder above it, from backups. macOS
  /// puts extended attributes in such files when an archive or volume cannot hold them.
  private func isExcludedByAppleDouble(_ file: EvidenceFile, in folder: EvidenceFolder) -> Bool {
    var path = ""
    return (folder.path.pathSegments + [file.name]).contains { step in
      defer { path = path.appending(segment: step) }
      guard let parent = evidence.folder(container: folder.container, path: path),
        let double = evidence.folders[parent].files.named("._" + step),
        let head = try? store.open(double).source.read(at: 0, upTo: 64 << 10)
      else { return false }
      return BackupExclusion.hasAttribute(in: head)
    }
  }
}
