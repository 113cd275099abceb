import ResidueModel
import ResiduePlatform

/// Combines several stores into one, such as an image's zip and the Keychain export beside it. Each store's
/// paths are prefixed with its `top` folder, which may be empty.
///
/// A file's handle is `innerHandle * parts.count + index`, where `index` is the position of its store in
/// `parts`.
struct JoinedStore: FileStore {
  fileprivate let parts: [(top: String, store: any FileStore)]

  /// The only decompressed tar among the stores. Workers can inherit just one file, so if there are several
  /// this is nil, and each worker decompresses its own copies.
  var expandedTar: RegularFile? {
    let all = parts.compactMap(\.store.expandedTar)
    return all.count == 1 ? all[0] : nil
  }

  static func list(_ parts: [(top: String, listing: Listing)], packaging: String) -> Listing {
    var folders: [Listing.Folder] = []
    var positions: [Bytes: Int] = [:]
    var gaps: [(path: String, reason: String)] = []
    for (number, (top, listing)) in parts.enumerated() {
      for folder in listing.folders where !folder.files.isEmpty {
        let path = top.appending(segment: folder.path)
        let position = positions[Bytes(utf8: path)] ?? folders.count
        positions[Bytes(utf8: path)] = position
        if position == folders.count { folders.append(Listing.Folder(path: path, files: [])) }
        folders[position].files += folder.files.map {
          EvidenceFile(name: $0.name, handle: $0.handle * parts.count + number)
        }
      }
      gaps += listing.gaps.map { ($0.path == "." ? "." : top.appending(segment: $0.path), $0.reason) }
    }
    return Listing(
      store: JoinedStore(parts: parts.map { ($0.top, $0.listing.store) }), packaging: packaging,
      folders: folders,
      gaps: gaps,
      nameOnlyEntries: parts.flatMap { $0.listing.nameOnlyEntries.map($0.top.appending(segment:)) },
      keepsFolderOrder: true)
  }

  func makeReader() -> any FileStoreReader {
    JoinedReader(tops: parts.map(\.top), readers: parts.map { $0.store.makeReader() })
  }
}

private struct JoinedReader: FileStoreReader {
  let tops: [String]
  let readers: [any FileStoreReader]

  func open(_ file: EvidenceFile) throws(FormatError) -> OpenFile { try reader(of: file).open(inner(file)) }

  func salvage(_ file: EvidenceFile) -> (any ByteSource)? { reader(of: file).salvage(inner(file)) }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool {
    let top = tops[file.handle % tops.count]
    let path = folder.isWithin(top) ? folder.relativePath(after: top.utf8.count) : folder
    return reader(of: file).isExcludedFromBackup(inner(file), in: path)
  }

  private func reader(of file: EvidenceFile) -> any FileStoreReader { readers[file.handle % readers.count] }

  private func inner(_ file: EvidenceFile) -> EvidenceFile {
    EvidenceFile(name: file.name, handle: file.handle / readers.count)
  }
}
