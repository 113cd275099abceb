import ResidueFormats
import ResidueModel
import ResiduePlatform

/// A backup as a tree with one folder for each domain, on top of the store that holds it.
///
/// A handle is the number of an item. Every stored file is an item, whether or not the manifest lists it.
struct BackupStore: FileStore {
  fileprivate struct Item {
    /// Nil for a file that the manifest lists in vain.
    let stored: (file: EvidenceFile, folder: Int)?
    /// Whether it lies under the name that the backup gave it, encrypted if the backup is.
    let isContent: Bool
    var details: BackupManifest.Details?
  }

  fileprivate let base: any FileStore
  fileprivate let storedFolders: [String]
  fileprivate let keys: Keybag.ClassKeys?
  fileprivate var items: [Item] = []
  /// The items by file id, while the manifest is read.
  private var numbers: [String: Int] = [:]

  var expandedTar: RegularFile? { base.expandedTar }

  static func list(_ folder: BackupFolder, in outer: Listing, password: () throws -> String?) throws
    -> (Listing, BackupFacts)
  {
    let backup = try UnlockedBackup(folder, password: password)
    var store = BackupStore(outer, top: folder.path, keys: backup.keys)
    let storedCount = store.items.count
    var sorter = MemberSorter()
    let damage = backup.forEachEntry { entry in
      let kind = entry.kind(hasContent: store.numbers[entry.fileID.lowercased()] != nil)
      let path = Bytes(joining: [entry.domain, "/", entry.path, kind == .folder ? "/" : ""])
      if kind == .file { sorter.add(path, handle: store.claim(entry)) } else { sorter.add(bare: path) }
    }
    let top = folder.path
    var others = MemberSorter()
    var unlisted = 0
    for (number, item) in store.items.prefix(storedCount).enumerated() where item.details == nil {
      guard let (file, folder) = item.stored else { continue }
      let path = store.storedFolders[folder].appending(step: file.name)
      let domainPath = store.domainPath(path, below: top)
      if item.isContent && domainPath == nil { unlisted += 1 }
      if item.isContent || domainPath != nil {
        sorter.add(Bytes(utf8: domainPath ?? path), handle: number)
      } else {
        others.add(Bytes(utf8: path), handle: number)
      }
    }
    store.numbers = [:]
    guard backup.keys != nil || !store.holdsCiphertext else {
      throw EvidenceError(
        "the backup's manifest is decrypted but its files are not; scan the original with --password-file")
    }
    var gaps = outer.gaps.map { (store.domainPath($0.path, below: top) ?? $0.path, $0.reason) }
    if let damage { gaps.append((".", damage)) }
    if folder.isUnfinished { gaps.append((".", "the backup did not finish")) }
    var facts = folder.facts
    facts.keys = backup.keys
    if unlisted > 0 {
      facts.notes.append("Files that the backup's manifest does not list belong to no app: \(unlisted).")
    }
    let folders = sorter.takeFolders().map {
      Listing.Folder(path: $0.path, files: $0.files, isInBackup: true)
    }
    let listing = Listing(
      store: store, packaging: outer.packaging, folders: folders + others.takeFolders(), gaps: gaps,
      bareEntries: sorter.bareEntries + outer.bareEntries.map { store.domainPath($0, below: top) ?? $0 })
    return (listing, facts)
  }

  private init(_ outer: Listing, top: String, keys: Keybag.ClassKeys?) {
    base = outer.store
    storedFolders = outer.folders.map(\.path)
    self.keys = keys
    for (number, folder) in outer.folders.enumerated() {
      let isInside = folder.path.isWithin(top) && domainPath(folder.path, below: top) == nil
      for file in folder.files where folder.path != top || !BackupFolder.ownFiles.contains(file.name) {
        items.append(Item(stored: (file, number), isContent: isInside && BackupFolder.isFileID(file.name)))
      }
    }
    // Numbering them as they lie in the base keeps a folder's reading order cheap.
    items.sort { $0.stored?.file.handle ?? 0 < $1.stored?.file.handle ?? 0 }
    for (number, item) in items.enumerated() {
      guard item.isContent, let (file, folder) = item.stored else { continue }
      // An unfinished backup has second copies further down, in `Snapshot`.
      let rival = numbers[file.name.lowercased()].flatMap { items[$0].stored?.folder }
      if rival.map({ storedFolders[folder].utf8.count < storedFolders[$0].utf8.count }) ?? true {
        numbers[file.name.lowercased()] = number
      }
    }
  }

  func makeReader() -> any FileStoreReader { BackupReader(store: self, base: base.makeReader()) }

  /// Whether every file sampled that the manifest has a key for is whole blocks of noise.
  private var holdsCiphertext: Bool {
    let reader = base.makeReader()
    let samples = items.prefix(256).lazy.compactMap { item -> (size: Int, head: Bytes)? in
      guard item.details?.attributes.wrappedKey != nil, let file = item.stored?.file,
        let source = try? reader.open(file).source, source.size >= 64,
        let head = try? source.read(at: 0, upTo: 4096)
      else { return nil }
      return (source.size, head)
    }
    return !samples.isEmpty && samples.allSatisfy { $0.size % 16 == 0 && Entropy.looksEncrypted($0.head) }
  }

  private mutating func claim(_ entry: BackupManifest.Entry) -> Int {
    let number = numbers[entry.fileID.lowercased()] ?? items.count
    if number == items.count { items.append(Item(stored: nil, isContent: true)) }
    items[number].details = entry.details
    return number
  }

  /// The path from the domain on, for something that a tool has unpacked.
  private func domainPath(_ path: String, below top: String) -> String? {
    guard path.isWithin(top), case let inner = path.relativePath(after: top.utf8.count),
      Survey.isDomain(inner.steps.first ?? "")
    else { return nil }
    return inner
  }
}

private struct BackupReader: FileStoreReader {
  let store: BackupStore
  let base: any FileStoreReader

  func open(_ file: EvidenceFile) throws(FormatError) -> OpenFile {
    let item = store.items[file.handle]
    guard let stored = item.stored else {
      throw .because("listed in the manifest but missing from the backup")
    }
    let opened = try base.open(stored.file)
    let attributes = item.details?.attributes
    let decrypted = try decrypt(opened.source, of: item, wrappedKey: attributes?.wrappedKey)
    let isEmptied =
      store.keys != nil && opened.source.size == 0 && attributes?.wrappedKey != nil
      && attributes?.size != 0
    guard decrypted?.isIntact != false, !isEmptied else {
      throw .because("will not decrypt: it is damaged or cut off")
    }
    let source = decrypted ?? opened.source
    if source.size < attributes?.size ?? 0, try !Self.isWhole(source, named: file.name) {
      throw .because("shorter than the backup's manifest says: it ends at byte", source.size)
    }
    return OpenFile(
      source: source, modified: attributes?.modified ?? opened.modified,
      protectionClass: attributes?.protectionClass.flatMap { $0 > 0 ? $0 : nil })
  }

  func salvage(_ file: EvidenceFile) -> (any ByteSource)? {
    let item = store.items[file.handle]
    guard let stored = item.stored?.file, let source = base.salvage(stored) ?? (try? base.open(stored).source)
    else { return nil }
    return (try? decrypt(source, of: item, wrappedKey: item.details?.attributes.wrappedKey)) ?? source
  }

  func storedContent(of file: EvidenceFile) throws(FormatError) -> (any ByteSource)? {
    guard let stored = store.items[file.handle].stored else { return nil }
    return try base.storedContent(of: stored.file)
  }

  func storedPath(of file: EvidenceFile, in folder: String) -> String {
    guard let stored = store.items[file.handle].stored else { return folder.appending(step: file.name) }
    return base.storedPath(of: stored.file, in: store.storedFolders[stored.folder])
  }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool {
    store.items[file.handle].stored.map { base.isExcludedFromBackup($0.file, in: folder) } ?? false
  }

  /// SQLite empties and rebuilds these at will, and its reader tells when one is cut.
  private static func isWhole(_ source: any ByteSource, named name: String) throws(FormatError) -> Bool {
    ["-wal", "-shm", "-journal"].contains(where: name.hasSuffix) ? true : try FileEnding.isWhole(source)
  }

  /// Nil for what was never encrypted.
  private func decrypt(
    _ source: any ByteSource, of item: BackupStore.Item, wrappedKey: Bytes?
  ) throws(FormatError) -> DecryptingSource? {
    guard let keys = store.keys, item.isContent, source.size > 0 else { return nil }
    guard let wrappedKey else { throw .because("will not decrypt: the manifest has no key for it") }
    guard let key = keys.unwrap(wrappedKey) else {
      throw .because("will not decrypt: its key does not unwrap")
    }
    return try DecryptingSource(source, key: key)
  }
}
