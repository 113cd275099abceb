import ResidueFormats
import ResidueModel

/// A `metadata.msgpack` file, in which Cellebrite records the attributes of every file of one file system.
package struct CellebriteMetadata: Sendable {
  package let folder: Int
  package let file: Int
  /// The folder of the evidence that holds the described files: `filesystem2` for metadata in `metadata2`.
  private let root: String

  package static func all(in folders: [EvidenceFolder]) -> [CellebriteMetadata] {
    folders.enumerated().compactMap { index, folder in
      guard folder.container == nil, let file = folder.files.index(named: "metadata.msgpack"),
        let suffix = folder.listedPath.pathSegments.last?.removing(prefix: "metadata"),
        case let root = (folder.listedPath.pathSegments.dropLast() + ["filesystem" + suffix]).joined(
          separator: "/"),
        folders.contains(where: { $0.listedPath.isWithin(root) })
      else { return nil }
      return CellebriteMetadata(folder: index, file: file, root: root)
    }
  }

  /// Returns a gap for each file that Cellebrite listed but did not extract, as happens on a locked phone.
  func gaps(in folders: [EvidenceFolder], reader: any FileStoreReader) -> [(path: String, reason: String)] {
    let extracted = Dictionary(folders.lazy.map { ($0.listedPath, $0.files) }) { first, _ in first }
    var gaps: [(path: String, reason: String)] = []
    // Damage to the metadata is ignored here, because `attributes(of:in:)` reports it.
    guard let source = try? reader.open(folders[folder].files[file]).source else { return [] }
    try? FileAttributes.forEach(inCellebriteMetadata: source) { path, _, hasContent in
      guard hasContent else { return }
      let nameStart = path.lastIndex { $0.is("/") }.map { $0 + 1 } ?? 0
      let folder = root.appending(segment: String(fileName: path.slice(upTo: max(nameStart - 1, 0))))
      let name = String(fileName: path.slice(from: nameStart))
      guard extracted[folder]?.named(name) == nil else { return }
      gaps.append((folder.appending(segment: name), "Cellebrite listed it and did not extract it"))
    }
    return gaps
  }

  /// Looks up the attributes of `files` in one pass over the metadata. Other files' entries are not kept,
  /// since a phone has about a million.
  ///
  /// - Returns: For each file, its protection class and whether it or a folder above it is excluded from
  ///   backups. Also the size of the metadata file, and any damage to it.
  package func attributes(of files: [(folder: Int, file: Int)], in evidence: Evidence) -> (
    files: [(protectionClass: Int?, isExcluded: Bool)], size: Int, damage: FormatError?
  ) {
    let ancestries = files.map { folder, file -> [Bytes] in
      let path = evidence.folders[folder].listedPath.appending(
        segment: evidence.folders[folder].files[file].name)
      return path.isWithin(root)
        ? path.relativePath(after: root.utf8.count).withAncestors.map(Bytes.init(utf8:)) : []
    }
    var known = Dictionary(ancestries.joined().map { ($0, FileAttributes()) }) { first, _ in first }
    var size = 0
    var damage: FormatError?
    do {
      let source = try evidence.makeReader().open(folder: folder, file: file).source
      size = source.size
      try FileAttributes.forEach(inCellebriteMetadata: source) { path, attributes, _ in
        if let index = known.index(forKey: path) { known.values[index] = attributes }
      }
    } catch {
      damage = error
    }
    let attributes = ancestries.map { ancestry in
      (
        ancestry.last.flatMap { known[$0]?.protectionClass },
        ancestry.contains { known[$0]?.isExcludedFromBackup == true }
      )
    }
    return (attributes, size, damage)
  }
}
