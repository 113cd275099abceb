import ResidueFormats
import ResidueModel
import ResiduePlatform

/// An index of the files in a folder, an archive or a backup, by container and path.
///
/// For example, a device image and an encrypted backup of the same phone both give a container
/// `com.example.bank` with a folder `Library/Preferences`.
///
/// The index never changes, so threads and forked processes share it. Each of them reads file contents
/// through its own ``EvidenceReader``.
package final class Evidence: Sendable {
  private struct FolderKey: Hashable {
    let container: Int?
    let path: String
  }

  /// The reason in the gap for a symbolic link that may lead to a container. That could be any app's
  /// container, so the gap is reported whichever apps are selected.
  package static let linkedContainerReason: String =
    "a link that may lead to a container, and is not followed; copy the folder itself"

  package let description: SourceDescription
  /// The parts of a device that this kind of evidence leaves out, such as `.caches` for a backup.
  package let missingHomes: Set<StoreKind.Home>
  /// The container folders that this kind of evidence leaves out, such as `tmp` for a backup.
  package let missingFolders: [String]
  /// Sentences about the evidence, for the notes of the report.
  package let notes: [String]
  /// The paths of the folders that are a phone's `/`, such as `filesystem1`. The ``SystemVolume`` is below
  /// them.
  package let systemVolumeRoots: [String]
  /// Every container, with third-party containers before Apple's.
  package let containers: [Container]
  /// Every folder of the evidence that directly holds at least one file.
  package let folders: [EvidenceFolder]
  /// Links, and folders with no file below them. They have no content, but their names are still searched.
  package let nameOnlyEntries: [(container: Int?, path: String)]
  /// The files and folders that could not be listed or are known to be incomplete. A folder's path ends in
  /// `/`, and `.` means the whole container or evidence.
  package let gaps: [(container: Int?, path: String, reason: String)]

  /// The class keys of an encrypted backup, which also decrypt part of its Keychain. Nil for other evidence.
  package let backupKeys: Keybag.ClassKeys?

  /// The Keychain exports that a forensic tool left beside an image. `folder` is an index into ``folders``,
  /// and `file` is an index into that folder's files.
  ///
  /// `isNamed` is true if the forensic case identifies the file as its Keychain export. Otherwise the file
  /// merely has a name like `UDID_keychain.plist`, and is outside every container and device.
  package let keychainExports: [(folder: Int, file: Int, isNamed: Bool)]

  let store: any FileStore
  let bundles: [AppBundle]
  private let bundlePaths: [Int?: [String]]
  private let folderNumbers: [FolderKey: Int]

  /// Indexes the folder, archive, backup or file at `path`. `password` is called at most once, and only for
  /// an encrypted backup.
  package static func open(_ path: String, password: () throws -> String?) throws -> Evidence {
    let input = try InputFiles(path)
    var finder = input.finder
    let isUnpackedBackup = finder.roots.contains(where: \.isDomain) || !finder.unpackedBackupNodes.isEmpty
    var backup = isUnpackedBackup ? BackupInfo() : nil
    if let folder = try BackupFolder.find(in: finder) {
      let (inner, facts) = try BackupStore.list(folder, in: finder.listing) {
        try password() ?? input.backupPassword
      }
      finder = ContainerFinder(inner, at: input.pathSegments)
      backup = facts
    }
    guard finder.listing.folders.contains(where: { $0.files.contains { $0.name != ".DS_Store" } }) else {
      let reason = finder.listing.gaps.first?.reason ?? "it holds no files"
      throw EvidenceError("nothing to scan in \(path): \(reason)")
    }
    return Evidence(finder, backup: backup, input: input)
  }

  private init(_ finder: ContainerFinder, backup: BackupInfo?, input: InputFiles) {
    let layout = ContainerLayout(finder)
    let profile = EvidenceProfile(finder, containers: layout.containers, backup: backup)
    description = profile.description
    notes = input.notes + profile.notes
    missingHomes = profile.missingHomes
    missingFolders = profile.missingFolders
    systemVolumeRoots = finder.systemVolumeRoots
    backupKeys = backup?.keys
    store = finder.listing.store
    containers = layout.containers
    bundles = layout.bundles
    bundlePaths = layout.bundlePaths
    let folders = layout.folders
    self.folders = folders
    nameOnlyEntries = layout.nameOnlyEntries
    let notExtracted = CellebriteMetadata.all(in: folders).flatMap {
      $0.gaps(in: folders, reader: finder.tree.reader)
    }
    gaps = (finder.listing.gaps + profile.gaps + notExtracted + layout.gapsBehindLinks + layout.appList.gaps)
      .map { gap in
        let (container, path) = layout.location(ofGap: gap.path)
        return (container, path, gap.reason)
      }
    keychainExports = Self.keychainExports(in: folders, of: finder, named: input.keychainExports)
    folderNumbers = Dictionary(
      folders.enumerated().lazy.map { (FolderKey(container: $1.container, path: $1.path), $0) }
    ) { first, _ in first }
  }

  private static func keychainExports(
    in folders: [EvidenceFolder], of finder: ContainerFinder, named: Set<String>
  )
    -> [(folder: Int, file: Int, isNamed: Bool)]
  {
    let candidates = Set(
      finder.outerNodes.map(finder.tree.path) + named.map(\.parentPath))
    return folders.enumerated().filter { candidates.contains($1.listedPath) }.flatMap { index, folder in
      folder.files.enumerated().compactMap { number, file in
        let isNamed = !named.isEmpty && named.contains(folder.listedPath.appending(segment: file.name))
        return isNamed || CaseFiles.isKeychainExport(file.name) ? (index, number, isNamed) : nil
      }
    }
  }

  /// Returns the index in ``folders`` of the folder at `path`, or nil if no files are directly in it.
  package func folder(container: Int?, path: String) -> Int? {
    folderNumbers[FolderKey(container: container, path: path)]
  }

  /// Returns whether a file or folder is part of an app's bundle, and so was shipped with the app. `path` is
  /// relative to `container`.
  package func isInBundle(_ path: String, of container: Int?) -> Bool {
    container.map { containers[$0].kind } == .bundle
      || bundlePaths[container]?.contains(where: path.isWithin) == true
  }

  /// Returns the files and folders that a scan of `path` would read, whether or not they exist yet.
  ///
  /// Output must not be written to any of them. For example, a report named `app.db-wal` would be read as
  /// part of `app.db`.
  package static func pathsRead(for path: String) -> [ResolvedPath] {
    let input = ResolvedPath(path)
    guard input.kind == .file else { return [input] }
    let companions = FolderStore.companionSuffixes.map { input.path + $0 }
    let files = CaseFiles(from: input.path.pathSegments)
    let followed = files.all.map { files.root + "/" + $0.path }
    return [input]
      + (followed + companions + ["\(input.parent.path)/\(FolderStore.bodyFolder)"]).map(ResolvedPath.init)
  }

  package func makeReader() -> EvidenceReader { EvidenceReader(self) }
}
