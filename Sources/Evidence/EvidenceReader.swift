import ResidueFormats
import ResidueModel

/// One worker's access to the files of ``Evidence``. `folder` and `file` are indices.
package final class EvidenceReader {
  private let evidence: Evidence
  private let store: any FileStoreReader

  init(_ evidence: Evidence) { (self.evidence, store) = (evidence, evidence.store.makeReader()) }

  /// Throws if the file is unreadable, damaged in its archive, missing from a backup or will not decrypt.
  package func open(folder: Int, file: Int) throws(FormatError) -> OpenFile {
    try store.open(evidence.folders[folder].files[file])
  }

  /// What can still be read of a file that would not open or read. The file stays a gap.
  package func salvage(folder: Int, file: Int) -> (any ByteSource)? {
    store.salvage(evidence.folders[folder].files[file])
  }

  /// The bytes at ``evidencePath(folder:file:)``, before any decryption. Nil if they cannot be read.
  package func storedContent(folder: Int, file: Int) -> (any ByteSource)? {
    try? store.storedContent(of: evidence.folders[folder].files[file])
  }

  /// Where the file lies within the source.
  package func evidencePath(folder: Int, file: Int) -> String {
    let folder = evidence.folders[folder]
    return store.storedPath(of: folder.files[file], in: folder.listedPath)
  }

  package func backupReach(folder: Int, file: Int) -> BackupReach {
    let folder = evidence.folders[folder]
    guard !folder.isInBackup else { return .certain }
    let file = folder.files[file]
    if store.isExcludedFromBackup(file, in: folder.listedPath) || isExcludedByAppleDouble(file, in: folder) {
      return .excluded
    }
    guard let container = folder.container else { return .unknown }
    return evidence.isInBundle(folder.path, of: container)
      || SourceProfile.foldersNotBackedUp.contains(where: folder.path.isWithin)
      ? .excluded : .likely
  }

  /// macOS keeps attributes in a `._` file beside the item where an archive or a volume cannot hold them.
  private func isExcludedByAppleDouble(_ file: EvidenceFile, in folder: EvidenceFolder) -> Bool {
    var path = ""
    return (folder.path.steps + [file.name]).contains { step in
      defer { path = path.appending(step: step) }
      guard let parent = evidence.folder(container: folder.container, path: path),
        let double = evidence.folders[parent].files.named("._" + step),
        let head = try? store.open(double).source.read(at: 0, upTo: 64 << 10)
      else { return false }
      return BackupExclusion.isNamed(in: head)
    }
  }
}
