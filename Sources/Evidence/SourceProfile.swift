import ResidueFormats
import ResidueModel

/// What a backup says about itself.
struct BackupFacts {
  var device: String?
  var iosVersion: String?
  /// Nil unless it is encrypted.
  var keys: Keybag.ClassKeys?
  var notes: [String] = []
}

/// What kind of source a survey shows, and what such a source cannot hold.
struct SourceProfile {
  static let foldersNotBackedUp: [String] = [
    "Library/Caches", "Library/HTTPStorages", "Library/Saved Application State", "Library/SplashBoard",
    "SystemData", "tmp",
  ]
  private static let dataFolders: [String] = ["Library", "SystemData", "tmp"]

  private(set) var description: SourceDescription
  private(set) var missingHomes: Set<StoreKind.Home> = []
  private(set) var missingFolders: [String] = []
  private(set) var notes: [String] = []
  /// Paths are relative to the source.
  private(set) var gaps: [(path: String, reason: String)] = []

  init(_ survey: Survey, containers: [Container], backup: BackupFacts?) {
    let tree = survey.tree
    // Beside a whole container, a backup's limits hold only for its own apps.
    let isMixed =
      backup != nil
      && survey.roots.contains {
        !survey.isPartial($0) && $0.kind != .bundle
          && !tree.path(of: $0.node).steps.contains(where: Survey.isDomain)
      }
    if isMixed {
      notes = ["Some apps are only in the backup, which leaves out their caches, snapshots and tmp."]
    }
    description = SourceDescription(
      kind: backup == nil ? Self.kind(of: survey, containers) : isMixed ? .folder : .backup,
      name: tree[FolderTree.top].name,
      packaging: survey.listing.packaging)
    switch description.sourceKind {
    case .backup:
      missingHomes = [.device, .caches]
      missingFolders = Self.foldersNotBackedUp
    case .bundle:
      missingHomes = [.device, .deviceAndBackup, .caches, .library]
      missingFolders = ["Documents"] + Self.dataFolders
    case .container, .xcappdata: missingHomes = [.device, .deviceAndBackup]
    case .folder where isMixed: missingHomes = [.device]
    default: describeDevice(survey)
    }
    if backup == nil, !survey.roots.isEmpty, survey.roots.allSatisfy(\.isShared) { keepOnlyDocuments() }
    if let backup {
      (description.device, description.iosVersion) = (backup.device, backup.iosVersion)
      description.encrypted = backup.keys != nil
      notes += backup.notes
    }
    for node in survey.unmarkedNodes {
      if let record = tree.plist("ResidueCollection.plist", in: node) {
        apply(record, of: tree.path(of: node))
      }
    }
    missingFolders = Set(missingFolders).sorted()
  }

  private static func kind(of survey: Survey, _ containers: [Container]) -> SourceKind {
    let tree = survey.tree
    if survey.listing.packaging == "file" { return .file }
    if survey.deviceNodes.contains(where: survey.isSimulator) { return .simulator }
    if !survey.deviceNodes.isEmpty { return .image }
    guard containers.count == 1 else { return .folder }
    return containers[0].kind == .bundle
      ? .bundle : tree[survey.roots[0].node].name == "AppData" ? .xcappdata : .container
  }

  private mutating func describeDevice(_ survey: Survey) {
    let tree = survey.tree
    for node in survey.deviceNodes where description.iosVersion == nil {
      let system = tree.plist(
        "SystemVersion.plist", in: tree.node("System", "Library", "CoreServices", from: node))
      let data = tree.node("private", "var", from: node) ?? tree.node("var", from: node) ?? node
      let build = tree.plist(
        "LastBuildInfo.plist", in: tree.node("installd", "Library", "MobileInstallation", from: data))
      let network = tree.plist(
        "preferences.plist", in: tree.node("preferences", "SystemConfiguration", from: data))
      let simulator = tree.plist("device.plist", in: tree[node].parent)
      // A simulator's values end as `SimRuntime.iOS-17-2` and `SimDeviceType.iPhone-15` do.
      let runtime = simulator?["runtime"]?.identifier?.split(separator: ".").last?.split(separator: "-")
      description.iosVersion =
        (system ?? build)?["ProductVersion"]?.identifier ?? runtime?.dropFirst().joined(separator: ".")
      description.device =
        description.device ?? network?["Model"]?.identifier
        ?? simulator?["deviceType"]?.identifier?.split(separator: ".").last.map(String.init)
    }
  }

  /// Takes in the record that is left beside what was pulled from a device or a Simulator.
  private mutating func apply(_ record: Value, of package: String) {
    let top = record["Scope"]?.string == "simulator" ? package : package.appending(step: "AppData")
    for failure in record["Failures"]?.items ?? [] {
      let path = failure["Path"]?.string ?? ""
      let tidy = MemberSorter.listedPath(Bytes(utf8: path))
      gaps.append(
        (
          top.appending(step: tidy) + (path.hasSuffix("/") ? "/" : ""),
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
