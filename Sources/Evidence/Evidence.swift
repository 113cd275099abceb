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

  let store: any FileStore
  let bundles: [AppBundle]
  private let bundlePaths: [Int?: [String]]
  private let folderNumbers: [Place: Int]

  /// Indexes whatever is at `path`. `password` is called only for an encrypted backup, and only once.
  package static func open(_ path: String, password: () throws -> String?) throws -> Evidence {
    let (listing, location) = try list(path)
    var survey = Survey(listing, at: location)
    var backup = survey.roots.contains(where: \.isDomain) ? BackupFacts() : nil
    if let folder = try BackupFolder.find(in: survey) {
      let (inner, facts) = try BackupStore.list(folder, in: listing, password: password)
      (survey, backup) = (Survey(inner, at: location), facts)
    }
    guard survey.listing.folders.contains(where: { $0.files.contains { $0.name != ".DS_Store" } }) else {
      let reason = survey.listing.gaps.first?.reason ?? "it holds no files"
      throw EvidenceError("nothing to scan in \(path): \(reason)")
    }
    return Evidence(survey, backup: backup)
  }

  private init(_ survey: Survey, backup: BackupFacts?) {
    let layout = ContainerLayout(survey)
    let profile = SourceProfile(survey, containers: layout.containers, backup: backup)
    (description, notes) = (profile.description, profile.notes)
    homesNotInSource = profile.missingHomes
    foldersNotInSource = profile.missingFolders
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
    gaps = (survey.listing.gaps + profile.gaps + notExtracted + layout.gapsBehindLinks).map { gap in
      let (container, path) = layout.place(ofGap: gap.path)
      return (container, path, gap.reason)
    }
    folderNumbers = Dictionary(
      folders.enumerated().lazy.map { (Place(container: $1.container, path: $1.path), $0) }
    ) { first, _ in first }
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
    return [source]
      + (companions + ["\(source.parent.path)/\(FolderStore.bodyFolder)"]).map(ResolvedPath.init)
  }

  package func makeReader() -> EvidenceReader { EvidenceReader(self) }

  /// Also gives the components of the source's absolute path.
  private static func list(_ path: String) throws -> (Listing, location: [String]) {
    do {
      let (resolved, kind) = try OpenFolder.resolve(path)
      switch kind {
      case .folder: return (try FolderStore.list(folder: resolved), resolved.steps)
      case .file: return (try list(fileAt: resolved.steps), resolved.steps)
      case .other: throw EvidenceError("\(path) is a pipe or a device; save it to a file and scan that")
      }
    } catch let error as FormatError {
      throw EvidenceError("cannot open \(path): \(error)")
    }
  }

  private static func list(fileAt location: [String]) throws -> Listing {
    let (folder, name) = ("/" + location.dropLast().joined(separator: "/"), location.last ?? "")
    let parent = try OpenFolder(path: folder)
    if name.hasPrefix("Manifest."), BackupFolder.ownFiles.contains(name), parent.kind(of: "Info.plist") != nil
    {
      throw EvidenceError("\(name) only describes a backup; scan the folder that holds it")
    }
    let file = try parent.file(Bytes(utf8: name))
    let head = try file.read(at: 0, upTo: 512)
    guard !head.isEmpty else { throw EvidenceError("nothing to scan in \(name): the file is empty") }
    let archive = ZipArchive.isZip(head) ? try ZipStore.list(file) : try TarStore.list(file, head: head)
    let endings = [
      ".zip", ".ipa", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".7z", ".rar", ".dmg",
    ]
    if archive == nil, endings.contains(where: name.lowercased().hasSuffix) {
      throw EvidenceError(
        "\(name) is not a zip or tar that can be read; check the download, or unpack it and scan the folder")
    }
    return try archive ?? FolderStore.list(file: name, in: folder)
  }
}
