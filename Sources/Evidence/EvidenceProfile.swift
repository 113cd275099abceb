import ResidueFormats
import ResidueModel

/// The details of a backup that a scan needs besides its files.
struct BackupInfo {
  var device: String?
  var iosVersion: String?
  /// The unwrapped class keys, or nil if the backup is not encrypted.
  var keys: Keybag.ClassKeys?
  var notes: [String] = []
}

/// Classifies the evidence (backup, device image, container and so on), and lists what that kind of evidence
/// cannot contain. For example, a backup has no `Library/Caches`, so a scan of one proves nothing about
/// caches.
struct EvidenceProfile {
  static let foldersNotBackedUp: [String] = [
    "Library/Caches", "Library/HTTPStorages", "Library/Saved Application State", "Library/SplashBoard",
    "SystemData", "tmp",
  ]
  private static let dataFolders: [String] = ["Library", "SystemData", "tmp"]

  private(set) var description: SourceDescription
  private(set) var missingHomes: Set<StoreKind.Home> = []
  private(set) var missingFolders: [String] = []
  private(set) var notes: [String] = []
  /// Files that failed to copy from the device. Paths are relative to the evidence.
  private(set) var gaps: [(path: String, reason: String)] = []

  init(_ finder: ContainerFinder, containers: [Container], backup: BackupInfo?) {
    let tree = finder.tree
    // The evidence is mixed if it holds complete containers beside a backup. Then only the backup's apps lack
    // folders such as the caches.
    let isMixed =
      backup != nil
      && finder.roots.contains {
        !finder.isPartial($0) && $0.kind != .bundle
          && !tree.path(of: $0.node).pathSegments.contains(where: ContainerFinder.isDomain)
      }
    if isMixed {
      notes = ["Some apps are only in the backup, which leaves out their caches, snapshots and tmp."]
    }
    description = SourceDescription(
      kind: backup == nil ? Self.kind(of: finder, containers) : isMixed ? .folder : .backup,
      name: tree[FolderTree.top].name,
      packaging: finder.listing.packaging)
    switch description.evidenceKind {
    case .backup:
      missingHomes = [.device, .caches]
      missingFolders = Self.foldersNotBackedUp
    case .bundle:
      missingHomes = [.device, .deviceAndBackup, .caches, .library]
      missingFolders = ["Documents"] + Self.dataFolders
    case .container, .xcappdata: missingHomes = [.device, .deviceAndBackup]
    case .folder where isMixed: missingHomes = [.device]
    default: describeDevice(finder)
    }
    if backup == nil, !finder.roots.isEmpty, finder.roots.allSatisfy(\.isShared) { keepOnlyDocuments() }
    if let backup {
      description.device = backup.device
      description.iosVersion = backup.iosVersion
      description.encrypted = backup.keys != nil
      notes += backup.notes
    }
    for node in finder.unmarkedNodes {
      if let record = tree.plist("ResidueCollection.plist", in: node) {
        apply(record, of: tree.path(of: node))
      }
    }
    missingFolders = Set(missingFolders).sorted()
  }

  private static func kind(of finder: ContainerFinder, _ containers: [Container]) -> EvidenceKind {
    let tree = finder.tree
    if finder.listing.packaging == "file" { return .file }
    if finder.deviceNodes.contains(where: finder.isSimulator) { return .simulator }
    if !finder.deviceNodes.isEmpty { return .image }
    guard containers.count == 1 else { return .folder }
    return containers[0].kind == .bundle
      ? .bundle : tree[finder.roots[0].node].name == "AppData" ? .xcappdata : .container
  }

  /// Reads the iOS version and device model from the system's or the Simulator's property lists.
  private mutating func describeDevice(_ finder: ContainerFinder) {
    let tree = finder.tree
    for node in finder.deviceNodes where description.iosVersion == nil {
      let system = tree.plist(
        "SystemVersion.plist", in: tree.node("System", "Library", "CoreServices", from: node))
      let data = tree.node("private", "var", from: node) ?? tree.node("var", from: node) ?? node
      let build = tree.plist(
        "LastBuildInfo.plist", in: tree.node("installd", "Library", "MobileInstallation", from: data))
      let network = tree.plist(
        "preferences.plist", in: tree.node("preferences", "SystemConfiguration", from: data))
      let simulator = tree.plist("device.plist", in: tree[node].parent)
      // A Simulator's values end in, for example, `SimRuntime.iOS-17-2` and `SimDeviceType.iPhone-15`.
      let runtime = simulator?["runtime"]?.identifier?.split(separator: ".").last?.split(separator: "-")
      description.iosVersion =
        (system ?? build)?["ProductVersion"]?.identifier ?? runtime?.dropFirst().joined(separator: ".")
      description.device =
        description.device ?? network?["Model"]?.identifier
        ?? simulator?["deviceType"]?.identifier?.split(separator: ".").last.map(String.init)
    }
  }

  /// Reads a `ResidueCollection.plist`, which residue writes beside the files that it copies from a device or
  /// a Simulator. Adds a gap for each failed copy, and notes if only `Documents` was copied.
  private mutating func apply(_ record: Value, of package: String) {
    let top = record["Scope"]?.string == "simulator" ? package : package.appending(segment: "AppData")
    for failure in record["Failures"]?.items ?? [] {
      let path = failure["Path"]?.string ?? ""
      let tidy = MemberSorter.listedPath(Bytes(utf8: path))
      gaps.append(
        (
          top.appending(segment: tidy) + (path.hasSuffix("/") ? "/" : ""),
          "not copied from the device: \(failure["Reason"]?.identifier ?? "no reason was recorded")"
        ))
    }
    if record["Complete"]?.bool != true, record["Failures"]?.items?.isEmpty != false {
      gaps.append((".", "the copy from the device did not finish"))
    }
    if record["Scope"]?.string == "documents" { keepOnlyDocuments() }
  }

  private mutating func keepOnlyDocuments() {
    missingHomes.formUnion([.caches, .library])
    missingFolders += Self.dataFolders
    notes.append("The device shared only the app's Documents folder, so Library and tmp were not scanned.")
  }
}
