import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Presents a backup's files under their real names, with one folder for each domain, and decrypts them.
///
/// For example, the stored file `3d/3d0d7e5f…` is listed as `HomeDomain/Library/SMS/sms.db`. The bytes come
/// from the folder or archive that holds the backup. A file's handle is its index in `items`, which has every
/// stored file, whether or not the manifest lists it.
struct BackupStore: FileStore {
  fileprivate struct Item {
    /// The file as `base` lists it, with its folder's index in `storedFolders`. Nil if the manifest lists a
    /// file that is missing.
    let stored: (file: EvidenceFile, folder: Int)?
    /// Whether the file is stored under its hashed file id. Only such files are encrypted in an encrypted
    /// backup.
    let hasHashedName: Bool
    /// The manifest's record of the file, or nil if the manifest does not list it.
    var details: BackupManifest.Details?
  }

  fileprivate let base: any FileStore
  fileprivate let storedFolders: [String]
  fileprivate let keys: Keybag.ClassKeys?
  fileprivate var items: [Item] = []
  /// Indices into `items` by lowercased file id. Emptied once the manifest has been read.
  private var itemsByFileID: [String: Int] = [:]

  var expandedTar: RegularFile? { base.expandedTar }

  /// Reads the manifest of the backup in `folder`, and lists the backup's files by domain and real path.
  /// Files of `outer` that are not part of the backup keep their paths.
  static func list(_ folder: BackupFolder, in outer: Listing, password: () throws -> String?) throws
    -> (Listing, BackupInfo)
  {
    let backup = try UnlockedBackup(folder, password: password)
    var store = BackupStore(outer, top: folder.path, keys: backup.keys)
    let storedCount = store.items.count
    var sorter = MemberSorter()
    let damage = backup.forEachEntry { entry in
      let kind = entry.kind(hasContent: store.itemsByFileID[entry.fileID.lowercased()] != nil)
      let path = Bytes(joining: [entry.domain, "/", entry.path, kind == .folder ? "/" : ""])
      if kind == .file {
        sorter.addFile(path, handle: store.register(entry))
      } else {
        sorter.addNameOnlyEntry(at: path)
      }
    }
    let top = folder.path
    var others = MemberSorter()
    var unlisted = 0
    for (number, item) in store.items.prefix(storedCount).enumerated() where item.details == nil {
      guard let (file, folder) = item.stored else { continue }
      let path = store.storedFolders[folder].appending(segment: file.name)
      let domainPath = store.domainPath(path, below: top)
      if item.hasHashedName && domainPath == nil { unlisted += 1 }
      if item.hasHashedName || domainPath != nil {
        sorter.addFile(Bytes(utf8: domainPath ?? path), handle: number)
      } else {
        others.addFile(Bytes(utf8: path), handle: number)
      }
    }
    store.itemsByFileID = [:]
    guard backup.keys != nil || !store.holdsCiphertext else {
      throw EvidenceError(
        "the backup's manifest is decrypted but its files are not; scan the original with --password-file")
    }
    var gaps = outer.gaps.map { (store.domainPath($0.path, below: top) ?? $0.path, $0.reason) }
    // A gap at `.` is matched with a baseline's gap by its text. Do not reword the SQLite errors that end up
    // in `damage`, or stored baselines will no longer match.
    if let damage { gaps.append((".", damage)) }
    if folder.isUnfinished { gaps.append((".", "the backup did not finish")) }
    var facts = folder.info
    facts.keys = backup.keys
    if unlisted > 0 {
      facts.notes.append(
        "Files that the backup's manifest does not list, and that therefore belong to no app: \(unlisted).")
    }
    let folders = sorter.takeFolders().map {
      Listing.Folder(path: $0.path, files: $0.files, isInBackup: true)
    }
    let listing = Listing(
      store: store, packaging: outer.packaging, folders: folders + others.takeFolders(), gaps: gaps,
      nameOnlyEntries: sorter.nameOnlyEntries
        + outer.nameOnlyEntries.map { store.domainPath($0, below: top) ?? $0 })
    return (listing, facts)
  }

  private init(_ outer: Listing, top: String, keys: Keybag.ClassKeys?) {
    base = outer.store
    storedFolders = outer.folders.map(\.path)
    self.keys = keys
    for (number, folder) in outer.folders.enumerated() {
      let isInside = folder.path.isWithin(top) && domainPath(folder.path, below: top) == nil
      for file in folder.files where folder.path != top || !BackupFolder.metadataFiles.contains(file.name) {
        items.append(
          Item(stored: (file, number), hasHashedName: isInside && BackupFolder.isFileID(file.name)))
      }
    }
    // Keep the items in the order in which `base` stores them, so that reading a folder's files never seeks
    // backwards in an archive.
    items.sort { $0.stored?.file.handle ?? 0 < $1.stored?.file.handle ?? 0 }
    for (number, item) in items.enumerated() {
      guard item.hasHashedName, let (file, folder) = item.stored else { continue }
      // An unfinished backup has second copies of files under `Snapshot`. The copy with the shorter path
      // wins.
      let otherCopyFolder = itemsByFileID[file.name.lowercased()].flatMap { items[$0].stored?.folder }
      if otherCopyFolder.map({ storedFolders[folder].utf8.count < storedFolders[$0].utf8.count }) ?? true {
        itemsByFileID[file.name.lowercased()] = number
      }
    }
  }

  func makeReader() -> any FileStoreReader { BackupReader(store: self, base: base.makeReader()) }

  /// Whether the stored files look encrypted. Of the first 256 files, this checks those that have 64 bytes or
  /// more and an encryption key in the manifest. Each must be whole AES blocks of random-looking bytes.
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

  /// Attaches a manifest entry to its stored file, or to a new item if the file is missing. Returns the
  /// handle.
  private mutating func register(_ entry: BackupManifest.Entry) -> Int {
    let number = itemsByFileID[entry.fileID.lowercased()] ?? items.count
    if number == items.count { items.append(Item(stored: nil, hasHashedName: true)) }
    items[number].details = entry.details
    return number
  }

  /// Returns `path` relative to the backup's folder `top`, or nil unless the result starts with a backup
  /// domain. In an unpacked backup, `Backup/HomeDomain/Library` gives `HomeDomain/Library`.
  private func domainPath(_ path: String, below top: String) -> String? {
    guard path.isWithin(top), case let inner = path.relativePath(after: top.utf8.count),
      ContainerFinder.isDomain(inner.pathSegments.first ?? "")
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
      throw .because("cannot be decrypted: the file is damaged or cut off")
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
    guard let stored = store.items[file.handle].stored else { return folder.appending(segment: file.name) }
    return base.storedPath(of: stored.file, in: store.storedFolders[stored.folder])
  }

  func isExcludedFromBackup(_ file: EvidenceFile, in folder: String) -> Bool {
    store.items[file.handle].stored.map { base.isExcludedFromBackup($0.file, in: folder) } ?? false
  }

  /// Returns whether a file that is shorter than the manifest says is complete anyway. SQLite's `-wal`,
  /// `-shm` and `-journal` files always count as complete: SQLite shrinks them at any time, and the SQLite
  /// reader reports real truncation itself.
  private static func isWhole(_ source: any ByteSource, named name: String) throws(FormatError) -> Bool {
    ["-wal", "-shm", "-journal"].contains(where: name.hasSuffix) ? true : try FileEnding.isWhole(source)
  }

  /// Returns a decrypting view of `source`, or nil if the file was never encrypted.
  private func decrypt(
    _ source: any ByteSource, of item: BackupStore.Item, wrappedKey: Bytes?
  ) throws(FormatError) -> DecryptingSource? {
    guard let keys = store.keys, item.hasHashedName, source.size > 0 else { return nil }
    guard let wrappedKey else {
      throw .because("cannot be decrypted: the backup's manifest has no key for the file")
    }
    guard let key = keys.unwrap(wrappedKey) else {
      throw .because("cannot be decrypted: the file's key in the backup's manifest is invalid")
    }
    return try DecryptingSource(source, key: key)
  }
}
