import ResidueFormats
import ResidueModel
import ResiduePlatform

/// The files in a tar, which may be compressed. A file's handle is its index in `members`.
struct TarStore: FileStore {
  fileprivate struct Member {
    let offset: Int
    let size: Int
    let modified: Int?
  }

  fileprivate let file: RegularFile
  let expandedTar: RegularFile?
  fileprivate var gzipIndex: InflatingSource.Index?
  fileprivate var members: [Member] = []
  fileprivate var sparseMaps: [Int: SparseMap] = [:]
  fileprivate var excludedPaths: Set<String> = []

  /// Lists the tar in `file`, whose first bytes are `head`. Returns nil if the file is not a tar.
  static func list(_ file: RegularFile, head: Bytes) throws(EvidenceError) -> Listing? {
    if TarArchive.isTar(head) { return list(file, packaging: "tar") }
    if head.hasPrefix(Inflater.gzipMagic) {
      let gzip = InflatingSource(file, .gzip)
      guard let start = try? gzip.read(at: 0, upTo: 512), TarArchive.isTar(start) else { return nil }
      return list(file, through: gzip, packaging: "compressed tar")
    }
    guard Decompressor.format(of: head) != nil else { return nil }
    // bzip2, xz, zstd and LZ4 allow no random access, so the tar is decompressed into a temporary file.
    let decompressor = Decompressor(file)
    guard let header = decompressor.read(upTo: 512), TarArchive.isTar(header) else { return nil }
    var first = [header]
    do {
      let expanded =
        try ExpandedTar.inherited.get()
        ?? RegularFile.unnamed { first.popLast() ?? decompressor.read(upTo: 64 << 10) }
      return list(expanded, packaging: "compressed tar", isExpanded: true, damage: decompressor.damage)
    } catch {
      throw EvidenceError("cannot expand the tar (\(error)); set TMPDIR to a folder with room for it")
    }
  }

  func makeReader() -> any FileStoreReader {
    TarStoreReader(store: self, archive: gzipIndex.map { InflatingSource(file, .gzip, index: $0) } ?? file)
  }

  private static func list(
    _ file: RegularFile, through gzip: InflatingSource? = nil, packaging: String, isExpanded: Bool = false,
    damage: FormatError? = nil
  ) -> Listing {
    var store = TarStore(file: file, expandedTar: isExpanded ? file : nil)
    var sorter = MemberSorter()
    var links: [(name: Bytes, target: Bytes)] = []
    var gaps: [(path: String, reason: String)] = []
    let tarDamage = TarArchive.forEachEntry(in: gzip ?? file) { entry in
      if entry.isExcludedFromBackup { store.excludedPaths.insert(MemberSorter.listedPath(entry.name)) }
      if let damage = entry.damage { gaps.append((MemberSorter.listedPath(entry.name), damage.description)) }
      if case .hardLink(let target) = entry.kind {
        links.append((entry.name, Bytes(utf8: MemberSorter.listedPath(target))))
      }
      if entry.kind == .folder { sorter.addNameOnlyEntry(at: Bytes(joining: [entry.name, "/"])) }
      if entry.kind == .special { sorter.addNameOnlyEntry(at: entry.name) }
      guard entry.kind == .file else { return }
      store.sparseMaps[store.members.count] = entry.sparseMap
      sorter.addFile(entry.name, handle: store.members.count)
      store.members.append(Member(offset: entry.offset, size: entry.size, modified: entry.modified))
    }
    // A hard link is listed as a file of its own, since it may be in a different app's container than its
    // target.
    let targets = sorter.handles(at: Set(links.map(\.target)))
    for link in links {
      if let handle = targets[link.target] {
        sorter.addFile(link.name, handle: handle)
      } else {
        gaps.append(
          (MemberSorter.listedPath(link.name), "a hard link to a file that is missing from the tar"))
      }
    }
    if let damage = damage ?? gzip?.damage ?? tarDamage { gaps.append((".", damage.description)) }
    store.gzipIndex = gzip?.index
    return Listing(
      store: store, packaging: packaging, folders: sorter.takeFolders(), gaps: gaps,
      nameOnlyEntries: sorter.nameOnlyEntries, keepsFolderOrder: packaging != "tar")
  }
}

private struct TarStoreReader: FileStoreReader {
  let store: TarStore
  let archive: any ByteSource

  func open(_ file: EvidenceFile) -> OpenFile {
    let member = store.members[file.handle]
    let stored = SourceWindow(archive, offset: member.offset, size: member.size)
    return OpenFile(
      source: store.sparseMaps[file.handle]?.expand(stored) ?? stored, modified: member.modified)
  }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool {
    folder.appending(segment: file.name).withAncestors.contains(where: store.excludedPaths.contains)
  }
}
