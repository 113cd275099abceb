import ResidueModel

/// A folder that is the top of a backup, and what its property lists say.
struct BackupFolder {
  /// These describe the backup; they are no app's data.
  static let ownFiles: Set<String> = [
    "Info.plist", "Status.plist", "Manifest.plist", "Manifest.db", "Manifest.db-wal", "Manifest.db-shm",
    "Manifest.mbdb", "Manifest.mbdx",
  ]

  let node: Int
  let tree: FolderTree
  /// A tool has restored the real names, under one folder for each domain.
  let isUnpacked: Bool
  let manifest: Value?
  /// It has lost its manifests. An app's cache may be laid out alike.
  private let isKnownByLayout: Bool

  /// The one backup in a survey, if there is one.
  static func find(in survey: Survey) throws(EvidenceError) -> BackupFolder? {
    // A device keeps lists of its own backups. They are files of the image like any other.
    let containers = survey.roots.filter { !$0.isDomain }.map { survey.tree.path(of: $0.node) }
    let devices = survey.deviceNodes.map(survey.tree.path).filter { device in
      containers.contains { $0.isWithin(device) }
    }
    var found: [BackupFolder] = []
    for backup in survey.unmarkedNodes.compactMap({ BackupFolder(at: $0, in: survey.tree) })
    where !(devices + found.map(\.path) + (backup.isKnownByLayout ? containers : [])).contains(
      where: backup.path.isWithin)
    {
      found.append(backup)
    }
    guard found.count > 1 else { return found.first }
    let names = found.map { backup in
      let facts = [backup.facts.device, backup.facts.iosVersion.map { "iOS " + $0 }].compactMap { $0 }
      return backup.path + (facts.isEmpty ? "" : " (\(facts.joined(separator: ", ")))")
    }
    let advice = survey.listing.packaging == "folder" ? "give the path of one" : "unpack it and scan one"
    throw EvidenceError(
      "the source holds \(found.count) backups; \(advice): \(names.joined(separator: "; "))")
  }

  private init?(at node: Int, in tree: FolderTree) {
    let hasDomains = tree[node].children.keys.contains {
      $0 == "HomeDomain" || ($0.hasPrefix("AppDomain") && Survey.isDomain($0))
    }
    let hasList = tree.has(file: "Manifest.db", in: node) || tree.has(file: "Manifest.mbdb", in: node)
    let plists = ["Info.plist", "Status.plist", "Manifest.plist"].count { tree.has(file: $0, in: node) }
    let hasLayout = Self.isLaidOutAsBackup(node, in: tree)
    guard hasDomains || hasList || plists >= 2 || hasLayout else { return nil }
    let holders = [node] + tree.children(of: node).filter { tree[$0].name.utf8.count == 2 }
    let hasContent = holders.contains { tree[$0].files.contains { Self.isFileID($0.name) } }
    manifest = tree.plist("Manifest.plist", in: node)
    // Other programs name files `Manifest` too, and the pasteboard even keeps one among hashes.
    let isDescribed = manifest?["IsEncrypted"] != nil
    isKnownByLayout = !(hasDomains || isDescribed || (hasList && (hasContent || plists >= 2)))
    guard !isKnownByLayout || hasLayout else { return nil }
    self.node = node
    self.tree = tree
    isUnpacked = hasDomains && !hasContent
  }

  /// Whether all its folders hold files that are named by a hash, under the hash's first two digits.
  private static func isLaidOutAsBackup(_ node: Int, in tree: FolderTree) -> Bool {
    let folders = tree[node].children
    return !folders.isEmpty
      && folders.allSatisfy { name, folder in
        name.utf8.count == 2 && tree[folder].files.contains { isFileID($0.name) && $0.name.hasPrefix(name) }
      }
  }

  static func isFileID(_ name: String) -> Bool { name.utf8.count == 40 && name.utf8.allSatisfy(\.isHexDigit) }

  var path: String { tree.path(of: node) }

  var facts: BackupFacts {
    let (lockdown, info) = (manifest?["Lockdown"], { tree.plist("Info.plist", in: node) })
    var facts = BackupFacts(
      device: lockdown?["ProductType"]?.identifier, iosVersion: lockdown?["ProductVersion"]?.identifier)
    if facts.device == nil || facts.iosVersion == nil, let info = info() {
      facts.device = facts.device ?? info["Product Type"]?.identifier
      facts.iosVersion = facts.iosVersion ?? info["Product Version"]?.identifier
    }
    return facts
  }

  var isUnfinished: Bool {
    tree.plist("Status.plist", in: node)?["SnapshotState"]?.string.map { $0 != "finished" } ?? false
  }

  func open(_ name: String) throws(EvidenceError) -> (any ByteSource)? {
    guard let file = tree[node].files.named(name) else { return nil }
    do {
      return try tree.reader.open(file).source
    } catch {
      throw EvidenceError("cannot read the backup's \(name): \(error)")
    }
  }
}
