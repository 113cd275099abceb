import ResidueModel

/// The top folder of an iTunes or Finder backup, with the contents of its property lists.
struct BackupFolder {
  /// The files that describe the backup itself. They hold no app data, so they are not scanned.
  static let metadataFiles: Set<String> = [
    "Info.plist", "Status.plist", "Manifest.plist", "Manifest.db", "Manifest.db-wal", "Manifest.db-shm",
    "Manifest.mbdb", "Manifest.mbdx",
  ]

  let node: Int
  let tree: FolderTree
  /// Whether a tool has replaced the hashed file names with real paths, such as
  /// `HomeDomain/Library/SMS/sms.db`.
  let isUnpacked: Bool
  /// The contents of `Manifest.plist`, or nil if that file is missing or unreadable.
  let manifest: Value?
  /// Whether the backup has no usable manifest and was recognised only by its folders of hashed names. That
  /// is a weak indicator, since an app's cache may have the same layout.
  private let isKnownByLayout: Bool

  /// Returns the backup in the evidence, or nil if there is none. Throws if there are several.
  static func find(in finder: ContainerFinder) throws(EvidenceError) -> BackupFolder? {
    // A device image holds the device's own backup manifests, which are scanned as ordinary files.
    let containers = finder.roots.filter { !$0.isDomain }.map { finder.tree.path(of: $0.node) }
    let devices = finder.deviceNodes.map(finder.tree.path).filter { device in
      containers.contains { $0.isWithin(device) }
    }
    var found: [BackupFolder] = []
    for backup in finder.unmarkedNodes.compactMap({ BackupFolder(at: $0, in: finder.tree) })
    where !(devices + found.map(\.path) + (backup.isKnownByLayout ? containers : [])).contains(
      where: backup.path.isWithin)
    {
      found.append(backup)
    }
    guard found.count > 1 else { return found.first }
    let names = found.map { backup in
      let facts = [backup.info.device, backup.info.iosVersion.map { "iOS " + $0 }].compactMap { $0 }
      return backup.path + (facts.isEmpty ? "" : " (\(facts.joined(separator: ", ")))")
    }
    let advice =
      finder.listing.packaging == "folder"
      ? "give the path of one of them" : "unpack the archive and scan one of them"
    throw EvidenceError(
      "the evidence holds \(found.count) backups; \(advice): \(names.joined(separator: "; "))")
  }

  private init?(at node: Int, in tree: FolderTree) {
    let hasDomains = tree[node].children.keys.contains {
      $0 == "HomeDomain" || ($0.hasPrefix("AppDomain") && ContainerFinder.isDomain($0))
    }
    let hasFileList = tree.has(file: "Manifest.db", in: node) || tree.has(file: "Manifest.mbdb", in: node)
    let plists = ["Info.plist", "Status.plist", "Manifest.plist"].count { tree.has(file: $0, in: node) }
    let hasLayout = Self.isLaidOutAsBackup(node, in: tree)
    guard hasDomains || hasFileList || plists >= 2 || hasLayout else { return nil }
    let holders = [node] + tree.children(of: node).filter { tree[$0].name.utf8.count == 2 }
    let hasContent = holders.contains { tree[$0].files.contains { Self.isFileID($0.name) } }
    manifest = tree.plist("Manifest.plist", in: node)
    // A file named `Manifest` proves little: iOS's pasteboard also keeps one beside files with hashed names.
    // Only a backup's `Manifest.plist` has an `IsEncrypted` entry.
    let isDescribed = manifest?["IsEncrypted"] != nil
    isKnownByLayout = !(hasDomains || isDescribed || (hasFileList && (hasContent || plists >= 2)))
    guard !isKnownByLayout || hasLayout else { return nil }
    self.node = node
    self.tree = tree
    isUnpacked = hasDomains && !hasContent
  }

  /// Returns whether every subfolder has a two-character name and holds a file whose id starts with that
  /// name, as in `3d/3d0d7e5f…`.
  private static func isLaidOutAsBackup(_ node: Int, in tree: FolderTree) -> Bool {
    let folders = tree[node].children
    return !folders.isEmpty
      && folders.allSatisfy { name, folder in
        name.utf8.count == 2 && tree[folder].files.contains { isFileID($0.name) && $0.name.hasPrefix(name) }
      }
  }

  /// Returns whether `name` is a SHA-1 hash in hex, which is how a backup names the files that it stores.
  static func isFileID(_ name: String) -> Bool { name.utf8.count == 40 && name.utf8.allSatisfy(\.isHexDigit) }

  var path: String { tree.path(of: node) }

  /// The device model and iOS version, from `Manifest.plist` or else from `Info.plist`.
  var info: BackupInfo {
    let lockdown = manifest?["Lockdown"]
    var device = lockdown?["ProductType"]?.identifier
    var iosVersion = lockdown?["ProductVersion"]?.identifier
    if device == nil || iosVersion == nil, let plist = tree.plist("Info.plist", in: node) {
      device = device ?? plist["Product Type"]?.identifier
      iosVersion = iosVersion ?? plist["Product Version"]?.identifier
    }
    return BackupInfo(device: device, iosVersion: iosVersion)
  }

  var isUnfinished: Bool {
    tree.plist("Status.plist", in: node)?["SnapshotState"]?.string.map { $0 != "finished" } ?? false
  }

  /// Opens a file in the backup's top folder. Returns nil if there is no such file.
  func open(_ name: String) throws(EvidenceError) -> (any ByteSource)? {
    guard let file = tree[node].files.named(name) else { return nil }
    do {
      return try tree.reader.open(file).source
    } catch {
      throw EvidenceError("cannot read the backup's \(name): \(error)")
    }
  }
}
