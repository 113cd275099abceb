import ResidueFormats
import ResidueModel
import ResiduePlatform

/// An index of the files in a folder, an archive or a backup, by container and path.
///
/// It never changes, so threads and forked processes share it. Each reads through its own ``EvidenceReader``.
package final class Evidence: Sendable {
  private struct Place: Hashable {
    let container: Int?
    let path: String
  }

  /// The reason for a gap behind which any app's container may lie, so that it counts whichever apps are selected.
  package static let linkedContainer: String =
    "a link that may lead to a container, and is not followed; copy the folder itself"

  package let description: SourceDescription
  /// A store that iOS keeps in one of these cannot be in this kind of source.
  package let homesNotInSource: Set<StoreKind.Home>
  /// The folders of a container that this kind of source leaves out.
  package let foldersNotInSource: [String]
  package let notes: [String]
  /// The folders in which a ``SystemVolume`` may lie.
  package let systemVolumeRoots: [String]
  /// Third-party ones before Apple's.
  package let containers: [Container]
  /// Every folder that holds files.
  package let folders: [EvidenceFolder]
  /// Links, and folders with no file below them. Only their names can hold anything.
  package let bareEntries: [(container: Int?, path: String)]
  /// What could not be listed, or is known to be incomplete. Paths are written as ``Gap/path`` is.
  package let gaps: [(container: Int?, path: String, reason: String)]

  /// The keys of an encrypted backup, which open part of its Keychain too.
  package let backupKeys: Keybag.ClassKeys?

  /// The Keychain exports that a forensic tool left beside an image. One that `isNamed` is called so by the case. Any
  /// other has only the name of one, `UDID_keychain.plist`, and lies outside every container and device.
  package let keychainExports: [(folder: Int, file: Int, isNamed: Bool)]

  let store: any FileStore
  let bundles: [AppBundle]
  private let bundlePaths: [Int?: [String]]
  private let folderNumbers: [Place: Int]

  /// Indexes whatever is at `path`. `password` is called only for an encrypted backup, and only once.
  package static func open(_ path: String, password: () throws -> String?) throws -> Evidence {
    let source = try Source(path)
    var survey = source.survey
    let isUnpackedBackup = survey.roots.contains(where: \.isDomain) || !survey.unpackedBackupNodes.isEmpty
    var backup = isUnpackedBackup ? BackupFacts() : nil
    if let folder = try BackupFolder.find(in: survey) {
      let (inner, facts) = try BackupStore.list(folder, in: survey.listing) {
        try password() ?? source.backupPassword
      }
      (survey, backup) = (Survey(inner, at: source.location), facts)
    }
    guard survey.listing.folders.contains(where: { $0.files.contains { $0.name != ".DS_Store" } }) else {
      let reason = survey.listing.gaps.first?.reason ?? "it holds no files"
      throw EvidenceError("nothing to scan in \(path): \(reason)")
    }
    return Evidence(survey, backup: backup, source: source)
  }

  private init(_ survey: Survey, backup: BackupFacts?, source: Source) {
    let layout = ContainerLayout(survey)
    let profile = SourceProfile(survey, containers: layout.containers, backup: backup)
    (description, notes) = (profile.description, source.notes + profile.notes)
    homesNotInSource = profile.missingHomes
    foldersNotInSource = profile.missingFolders
    systemVolumeRoots = survey.systemVolumeRoots
    backupKeys = backup?.keys
    store = survey.listing.store
    containers = layout.containers
    bundles = layout.bundles
    bundlePaths = layout.bundlePaths
    let folders = layout.folders
    (self.folders, bareEntries) = (folders, layout.bareEntries)
    let notExtracted = CellebriteMetadata.all(in: folders).flatMap {
      $0.gaps(in: folders, reader: survey.tree.reader)
    }
    gaps = (survey.listing.gaps + profile.gaps + notExtracted + layout.gapsBehindLinks + layout.appList.gaps)
      .map { gap in
        let (container, path) = layout.place(ofGap: gap.path)
        return (container, path, gap.reason)
      }
    keychainExports = Self.keychainExports(in: folders, of: survey, named: source.keychainExports)
    folderNumbers = Dictionary(
      folders.enumerated().lazy.map { (Place(container: $1.container, path: $1.path), $0) }
    ) { first, _ in first }
  }

  private static func keychainExports(in folders: [EvidenceFolder], of survey: Survey, named: Set<String>)
    -> [(
      folder: Int, file: Int, isNamed: Bool
    )]
  {
    let candidates = Set(
      survey.looseNodes.map(survey.tree.path) + named.map { $0.steps.dropLast().joined(separator: "/") })
    return folders.enumerated().filter { candidates.contains($1.listedPath) }.flatMap { index, folder in
      folder.files.enumerated().compactMap { number, file in
        let isNamed = !named.isEmpty && named.contains(folder.listedPath.appending(step: file.name))
        return isNamed || CaseFiles.isKeychainExport(file.name) ? (index, number, isNamed) : nil
      }
    }
  }

  /// The index in ``folders`` of a folder that holds files.
  package func folder(container: Int?, path: String) -> Int? {
    folderNumbers[Place(container: container, path: path)]
  }

  /// Whether a file or folder is part of an app's bundle, and so shipped with the app.
  /// `path` is relative to `container`.
  package func isInBundle(_ path: String, of container: Int?) -> Bool {
    container.map { containers[$0].kind } == .bundle
      || bundlePaths[container]?.contains(where: path.isWithin) == true
  }

  /// The files and folders that are read for `path`, whether or not they exist yet: a report that took the name of
  /// a database's log would be read as part of the database.
  package static func extent(of path: String) -> [ResolvedPath] {
    let source = ResolvedPath(path)
    guard source.kind == .file else { return [source] }
    let companions = FolderStore.companionSuffixes.map { source.path + $0 }
    let files = CaseFiles(from: source.path.steps)
    let followed = files.all.map { files.root + "/" + $0.path }
    return [source]
      + (followed + companions + ["\(source.parent.path)/\(FolderStore.bodyFolder)"]).map(ResolvedPath.init)
  }

  package func makeReader() -> EvidenceReader { EvidenceReader(self) }
}
