import ResidueFormats
import ResidueModel
import ResiduePlatform

/// The files behind the path that the user gave: the contents of a folder or archive, a single file, or the
/// extractions of a forensic case.
///
/// For example, given Cellebrite's `Phone.ufd`, this lists the zip and the Keychain export that the file
/// names.
struct InputFiles {
  private(set) var finder: ContainerFinder
  /// The components of the evidence's absolute path.
  let pathSegments: [String]
  /// The paths, within the evidence, of the files that the forensic case identifies as Keychain exports.
  private(set) var keychainExports: Set<String> = []
  /// The backup password that a Cellebrite descriptor records, if any.
  private(set) var backupPassword: String?
  private(set) var notes: [String] = []

  init(_ path: String) throws {
    do {
      let (resolved, kind) = try OpenFolder.resolve(path)
      guard kind != .other else {
        throw EvidenceError("\(path) is a pipe or a device; save it to a file and scan that")
      }
      pathSegments = resolved.pathSegments
      let listing = try kind == .folder ? FolderStore.list(folder: resolved) : Self.list(fileAt: pathSegments)
      finder = ContainerFinder(listing, at: pathSegments)
      if kind == .folder { try followCase(in: resolved) } else { try followFile() }
    } catch let error as FormatError {
      throw EvidenceError("cannot open \(path): \(error)")
    }
  }

  /// Whether the files listed so far include a container, a device's file system or a backup. Archives among
  /// those files are not opened.
  private var holdsApps: Bool {
    !finder.roots.isEmpty || !finder.deviceNodes.isEmpty || (try? BackupFolder.find(in: finder)) != nil
  }

  /// Finds the descriptors and images of a forensic case, and the extractions in formats that cannot be read.
  /// Only files outside every container and device count, so an app's own `notes.ufd` is an ordinary file.
  private func findCaseFiles() -> (items: [CaseFiles.Item], unreadable: [String]) {
    var items: [CaseFiles.Item] = []
    var unreadable: [String] = []
    for node in finder.outerNodes {
      let names = finder.tree[node].files.map(\.name).filter { !$0.hasPrefix("._") }
      let hasExport = names.contains(where: CaseFiles.isKeychainExport)
      for name in names {
        lazy var path = finder.tree.path(of: node).appending(segment: name)
        if CaseFiles.isDescriptor(name) || hasExport && CaseFiles.isArchive(name) {
          items.append(CaseFiles.Item(path: path, isFolder: false))
        } else if RefusedFormat.firstMatch(RefusedFormat.extractions, name: name) != nil {
          unreadable.append(path)
        }
      }
    }
    return (items, unreadable)
  }

  /// When the user gave a single file, adds the files that it refers to: a descriptor's images, or an image's
  /// Keychain export. A case inside an archive is not followed. That is an error, or only a gap if the
  /// archive also holds apps.
  private mutating func followFile() throws {
    let files = CaseFiles(from: pathSegments)
    guard files.descriptors.isEmpty else { return try join(files, with: nil) }
    guard finder.listing.packaging != "file" else { return }
    let (items, unreadable) = findCaseFiles()
    let holdsArchive = finder.outerNodes.contains {
      finder.tree[$0].files.contains { CaseFiles.isArchive($0.name) }
    }
    if !unreadable.isEmpty || !items.isEmpty && (holdsArchive || !holdsApps) {
      let problem =
        "holds a forensic case, which is not followed within an archive; unpack it and scan the folder"
      guard holdsApps else { throw EvidenceError("\(pathSegments.last ?? "") \(problem)") }
      var listing = finder.listing
      listing.gaps.append((".", "it " + problem))
      finder = ContainerFinder(listing, at: pathSegments)
    }
    if !files.keychains.isEmpty { try join(files, with: nil, listed: finder.listing) }
  }

  /// Replaces the descriptors and images of a forensic case in `folder` with the contents of the images.
  private mutating func followCase(in folder: String) throws {
    let (items, unreadable) = findCaseFiles()
    guard !items.isEmpty || !unreadable.isEmpty else { return }
    var files = CaseFiles(in: folder)
    for item in items { files.follow(item) }
    // A Cellebrite report (`.ufdr`) only repeats part of the extraction beside it, so skipping it leaves no
    // gap.
    let reports = unreadable.filter { path in
      let folder = CaseFiles.Item(path: path, isFolder: false).folder
      return path.hasSuffixIgnoringCase(".ufdr")
        && files.images.contains { $0.path.pathSegments.starts(with: folder.pathSegments) }
    }
    for path in unreadable where !reports.contains(path) {
      files.follow(CaseFiles.Item(path: path, isFolder: false))
    }
    let replaced = Set((files.all.filter { !$0.isFolder }.map(\.path)) + reports)
    var rest = finder.listing
    for (index, folder) in rest.folders.enumerated() {
      rest.folders[index].files.removeAll { replaced.contains(folder.path.appending(segment: $0.name)) }
    }
    try join(files, with: rest)
  }

  /// Merges the case's images and Keychain exports into one listing. The members of `Phone.zip` are listed
  /// under `Phone.zip/`. If all apps are in one image, that prefix is left out, so that the paths are the
  /// same as in a scan of the zip itself.
  ///
  /// - Parameters:
  ///   - rest: The other files in the case's folder, if the user gave that folder.
  ///   - listed: The listing of the case's only image, if that image has already been listed.
  private mutating func join(_ files: CaseFiles, with rest: Listing?, listed: Listing? = nil) throws {
    let hasOwnApps = rest != nil && holdsApps
    let isAlone = files.images.count == 1 && !hasOwnApps
    var parts = rest.map { [(top: "", listing: $0)] } ?? []
    var problems = files.problems
    var images: [(path: String, packaging: String)] = []
    for item in files.images + files.keychains where rest == nil || !item.isFolder {
      let path = files.root + "/" + item.path
      let isImage = files.images.contains(item)
      do {
        let listing =
          try (isImage ? listed : nil)
          ?? (item.isFolder ? InputFiles(path).finder.listing : Self.list(fileAt: path.pathSegments))
        if listing.packaging != "file" {
          parts.append((isImage && isAlone ? "" : item.path, listing))
          if isImage { images.append((item.path, listing.packaging)) }
        } else if isImage {
          problems.append(
            "\(item.path) is not a zip or tar; export the extraction's files and scan the folder")
        } else {
          parts.append((item.folder, listing))
          keychainExports.insert(item.path)
        }
      } catch {
        problems.append(error is EvidenceError ? "\(error)" : "cannot open \(item.path): \(error)")
      }
    }
    if let problem = problems.first, images.isEmpty, !hasOwnApps { throw EvidenceError(problem) }
    var listing = JoinedStore.list(parts, packaging: isAlone ? images.first?.packaging ?? "folder" : "folder")
    listing.gaps += Set(problems).sorted().map { (".", $0) }
    finder = ContainerFinder(listing, at: pathSegments)
    backupPassword = files.backupPassword
    if images.count > 1 {
      notes.append("The case holds \(images.count) extractions, which were scanned together.")
    }
    if listed != nil { notes.append("The Keychain export beside the image was read with it.") }
  }

  /// Lists the members of an archive. Any other file is listed with its companions, such as `app.db-wal` for
  /// `app.db`. Throws for a format that cannot be scanned.
  private static func list(fileAt location: [String]) throws -> Listing {
    let folder = "/" + location.dropLast().joined(separator: "/")
    let name = location.last ?? ""
    let parent = try OpenFolder(path: folder)
    if name.hasPrefix("Manifest."), BackupFolder.metadataFiles.contains(name),
      parent.kind(of: "Info.plist") != nil
    {
      throw EvidenceError("\(name) only describes a backup; scan the folder that holds it")
    }
    let file = try parent.file(Bytes(utf8: name))
    let head = try file.read(at: 0, upTo: FileType.headSize)
    guard !head.isEmpty else { throw EvidenceError("nothing to scan in \(name): the file is empty") }
    if let format = RefusedFormat.firstMatch(RefusedFormat.extractions, name: name, head: head) {
      throw EvidenceError("\(name) \(format.advice)")
    }
    if let archive = ZipArchive.isZip(head) ? try ZipStore.list(file) : try TarStore.list(file, head: head) {
      return archive
    }
    if CaseFiles.isArchive(name)
      || [".ipa", ".7z", ".rar", ".dmg"].contains(where: name.hasSuffixIgnoringCase)
    {
      throw EvidenceError(
        "\(name) is not a zip or tar that can be read; check the download, or unpack it and scan the folder")
    }
    // An extension alone does not prove a disk image or split archive: a rotated log may be named `app.001`,
    // and a cached picture `avatar.img`. So only unrecognised binary content is refused.
    if FileType.suffix(of: head).description == ".bin",
      let format = RefusedFormat.firstMatch(RefusedFormat.images, name: name, head: head)
    {
      throw EvidenceError("\(name) \(format.advice)")
    }
    return try FolderStore.list(file: name, in: folder)
  }
}
