import ResidueEssentials
import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Copies everything that a Simulator stores about one app, in the Simulator's own folder layout.
///
/// The copy has the app's data, group and plug-in containers, its Info.plist and crash reports, and the
/// system's stores, such as `data/Library/Keychains`.
package struct SimulatorPull {
  /// The most times that one folder is listed, if its files keep vanishing during the copy.
  private static let maxListings: Int = 3

  /// The system's stores that can hold an app's data, relative to the Simulator's data folder. Missing ones
  /// are skipped.
  private static let systemStores: [String] =
    [
      "Keychains", "Keyboard", "LanguageModeling", "UserNotifications", "UserNotificationsServer",
      "Biome/streams", "CoreDuet/Knowledge", "Logs", "Spotlight", "com.apple.nsurlsessiond",
      "Caches/com.apple.nsurlsessiond", "Caches/com.apple.Pasteboard",
    ].map { "Library/" + $0 } + ["var/db/diagnostics", "var/db/uuidtext"]

  package private(set) var record: CollectionRecord = .init(scope: nil)
  package private(set) var files: Int = 0
  /// How many files and folders were deleted or renamed between being listed and being read.
  package private(set) var vanished: Int = 0
  private let mirror: MirrorFolder
  private var madeFolders: Set<Bytes> = []

  /// Copies the app's data to `destination`. Unless `keepsRunning` is set, the app is terminated first so
  /// that its files do not change during the copy.
  package init(_ app: String, from simulator: Simulator, to destination: String, keepsRunning: Bool) throws {
    guard let bundle = try simulator.containers("app", of: app).first?.path,
      let container = try simulator.containers("data", of: app).first?.path
    else { throw DeviceError("\(app) has no container on \(simulator.name); run the app once and try again") }
    let groups = try simulator.containers("groups", of: app)
    if simulator.isBooted, !keepsRunning { try simulator.terminate(app) }
    let isFlushed = try !simulator.isBooted || simulator.flushPreferences()
    mirror = try MirrorFolder(destination)
    if !isFlushed {
      let preferences =
        "data/Containers/Data/Application/\(container.split(separator: "/").last ?? "")/Library/Preferences/"
      record.failures.append(
        (
          preferences,
          "cfprefsd did not write the latest preferences to disk; shut the simulator down and pull again"
        ))
    }
    try record.write(in: destination)
    let data = simulator.dataPath ?? "/" + container.split(separator: "/").dropLast(4).joined(separator: "/")
    let device = ["name": simulator.name, "runtime": simulator.runtime, "deviceType": simulator.deviceType]
    try writePropertyList(device.compactMapValues(\.self), to: destination + "/device.plist")

    copyContainer(container, into: "Data/Application")
    for group in groups { copyContainer(group.path, into: "Shared/AppGroup") }
    let folder = SimulatorFolder(path: data)
    for plugIn in folder.containers(in: "Data/PluginKitPlugin") where plugIn.id.hasPrefix(app + ".") {
      copyContainer(plugIn.path, into: "Data/PluginKitPlugin")
    }
    // Documents that the app saves to the Files app are stored in Apple's FileProvider groups.
    for files in folder.containers(in: "Shared/AppGroup")
    where files.id.hasPrefix("group.com.apple.FileProvider") {
      copyContainer(files.path, into: "Shared/AppGroup")
    }
    try copyMetadata(ofBundle: bundle, groups: groups.map(\.id), in: destination)
    for store in Self.systemStores {
      // Symbolic links are resolved here, because the Simulator's log folder is a link to somewhere else.
      guard let (path, kind) = try? OpenFolder.resolve("\(data)/\(store)"), kind == .folder else { continue }
      copy(folder: path, to: Bytes(utf8: "data/" + store))
    }
    copyCrashReports(of: app, on: simulator)
    record.isComplete = true
    try record.write(in: destination)
  }

  /// Copies the bundle's Info.plist, and writes the app's groups and Keychain groups beside it. A scan would
  /// normally read those from the executable, which is not copied.
  private mutating func copyMetadata(ofBundle path: String, groups: [String], in destination: String) throws {
    let target =
      "data/Containers/Bundle/Application/" + path.split(separator: "/").suffix(2).joined(separator: "/")
    let bundle = try OpenFolder(path: path)
    copy(file: "Info.plist", in: bundle, to: Bytes(utf8: target))
    let signed = SimulatorFolder.entitlements(of: bundle)
    try writePropertyList(
      [
        "com.apple.security.application-groups": groups,
        "keychain-access-groups": signed?.keychainGroups ?? [],
      ],
      to: "\(destination)/\(target)/ResidueCollection.entitlements")
  }

  /// Copies the app's crash reports. A Simulator's reports are in the Mac's own `DiagnosticReports` folder,
  /// and are recognised by the Simulator's UDID and the bundle id.
  private mutating func copyCrashReports(of app: String, on simulator: Simulator) {
    let home = ProcessInfo.processInfo.environment["HOME"] ?? ""
    guard let reports = try? OpenFolder(path: home + "/Library/Logs/DiagnosticReports") else { return }
    for (name, kind) in (try? reports.entries()) ?? [] where kind == .file && name.hasSuffix(".ips") {
      guard let head = try? reports.file(name).read(at: 0, upTo: 64 << 10),
        head.find(Bytes(utf8: simulator.udid)) != nil,
        head.slice(upTo: head.find("\n") ?? 0).find(Bytes(utf8: "\"" + app)) != nil
      else { continue }
      copy(file: name, in: reports, to: "data/Library/Logs/CrashReporter")
    }
  }

  private mutating func copyContainer(_ path: String, into subfolder: String) {
    let name = path.split(separator: "/").last ?? ""
    copy(folder: path, to: Bytes(utf8: "data/Containers/\(subfolder)/\(name)"))
  }

  /// Copies a folder recursively. Files and folders that are marked as excluded from backups keep that mark.
  ///
  /// Symbolic links are skipped, because a scan does not follow them. So is `uuidtext/dsc`, which is large
  /// and holds only the system's own log format strings.
  private mutating func copy(folder path: String, to target: Bytes) {
    var waiting = [Bytes()]
    var excluded: [Bytes] = []
    defer { excluded.forEach(mirror.excludeFromBackups) }
    while let inner = waiting.popLast() {
      let targetFolder = inner.isEmpty ? target : Bytes(joining: [target, "/", inner])
      do {
        let top = try OpenFolder(path: path)
        let folder = inner.isEmpty ? top : try top.folder(inner)
        try makeFolders(to: targetFolder)
        for (name, kind) in try copyFiles(in: folder, to: targetFolder) {
          let attributes = OpenFolder.attributeNames(
            atPath: Bytes(joining: [Bytes(utf8: path), "/", inner, "/", name]))
          if BackupExclusion.hasAttribute(in: attributes) {
            excluded.append(Bytes(joining: [targetFolder, "/", name]))
          }
          guard kind == .folder, name != "dsc" || !targetFolder.hasSuffix("uuidtext") else { continue }
          waiting.append(inner.isEmpty ? name : Bytes(joining: [inner, "/", name]))
        }
      } catch {
        // An app may delete one of its folders at any time, which is not a failure. It is a failure if the
        // whole container is gone.
        if error.isFileNotFound, ResolvedPath.kind(of: path) != .missing {
          vanished += 1
        } else {
          record.failures.append((targetFolder.string + "/", error.description))
        }
      }
    }
  }

  /// Copies the files directly inside `folder`, and returns all the folder's entries.
  ///
  /// A file that vanishes is not a failure, since a copy made a moment later would not have it either. But
  /// the file may only have been renamed, such as from `upload.tmp` to `upload.json`, so the folder is then
  /// listed again for new names.
  private mutating func copyFiles(in folder: OpenFolder, to targetFolder: Bytes) throws(FormatError) -> [(
    name: Bytes, kind: OpenFolder.EntryKind
  )] {
    var entries: [(name: Bytes, kind: OpenFolder.EntryKind)] = []
    for _ in 0..<Self.maxListings {
      let known = Set(entries.map(\.name))
      let vanishedBefore = vanished
      for entry in try folder.entries() where !known.contains(entry.name) {
        entries.append(entry)
        if entry.kind == .file { copy(file: entry.name, in: folder, to: targetFolder, mayVanish: true) }
      }
      if vanished == vanishedBefore { break }
    }
    return entries
  }

  private mutating func copy(
    file name: Bytes, in folder: OpenFolder, to targetFolder: Bytes, mayVanish: Bool = false
  ) {
    let target = Bytes(joining: [targetFolder, "/", name])
    var isOpen = false
    do {
      try makeFolders(to: targetFolder)
      let file = try folder.file(name)
      isOpen = true
      try mirror.makeFile(target) { append in
        for offset in stride(from: 0, to: file.size, by: 1 << 20) {
          try append(file.read(at: offset, upTo: 1 << 20))
        }
      }
      mirror.setTime(of: target, nanoseconds: min(max(file.modified, 0), 1 << 32) * 1_000_000_000)
      files += 1
    } catch {
      if mayVanish, !isOpen, FormatError.sanitizing(error).isFileNotFound {
        vanished += 1
      } else {
        record.failures.append((target.string, FormatError.reason(for: error)))
      }
    }
  }

  private mutating func makeFolders(to path: Bytes) throws(FormatError) {
    guard !madeFolders.contains(path) else { return }
    if let slash = path.lastIndex(of: "/") { try makeFolders(to: path.slice(upTo: slash)) }
    try mirror.makeFolder(path)
    madeFolders.insert(path)
  }
}
