import ResidueModel
import ResiduePlatform

/// Copies an app's container from a device, in the layout of an Xcode `.xcappdata` package.
///
/// For example, `Documents/a.db` on the device becomes `AppData/Documents/a.db`. `AppDataInfo.plist` names
/// the app, and `ResidueCollection.plist` lists what could not be copied.
package struct ContainerPull {
  package typealias Progress = (_ files: Int, _ totalFiles: Int, _ bytes: Int) -> Void
  private typealias Item = (path: Bytes, entry: RemoteContainer.Entry)

  /// A file that iOS refuses to send to any computer. It holds none of the app's data, so failing to copy it
  /// is not a gap.
  private static let systemMetadata: Bytes = ".com.apple.mobile_container_manager.metadata.plist"
  /// The longest path that iOS allows. The limit also stops the listing of a folder that contains itself.
  private static let longestPath: Int = 1024
  private static let maxItems: Int = 2_000_000

  package private(set) var record: CollectionRecord
  package private(set) var files: Int = 0
  private var bytes: Int = 0
  private let remote: RemoteContainer

  /// Copies the container into `folder`. Throws if the copy cannot start or its record cannot be written.
  /// Files that fail to copy are listed in ``record``.
  package init(_ app: InstalledApp, from device: Device, to folder: String, progress: Progress) throws {
    remote = try RemoteContainer.open(app, on: device)
    record = CollectionRecord(scope: remote.scope)
    try MirrorFolder.claim(folder)
    try record.write(in: folder)
    try writePropertyList(["CFBundleIdentifier": app.id], to: "\(folder)/AppDataInfo.plist")
    let mirror = try MirrorFolder("\(folder)/AppData")
    do {
      try copy(list(), into: mirror, progress: progress)
      record.isComplete = true
    } catch is RemoteContainer.Failure {
      record.failures.append(("./", "the copy stopped before its end"))
    }
    try record.write(in: folder)
  }

  /// Lists everything in the container, with each folder before its contents. Symbolic links are not
  /// followed.
  private mutating func list() throws -> [Item] {
    var items: [Item] = []
    var pending: [Bytes] = [remote.scope == .documents ? "Documents" : ""]
    while let path = pending.popLast() {
      var entry = RemoteContainer.Entry(kind: .folder, size: 0, modified: nil)
      if !path.isEmpty {
        guard let found = try attempt(path, { [remote] in try remote.entry(at: path) }) else { continue }
        entry = found
        items.append((path, entry))
      }
      guard entry.kind == .folder else { continue }
      let prefix = path.isEmpty ? path : Bytes(joining: [path, "/"])
      let names = try attempt(prefix) { [remote, known = items.count + pending.count] in
        guard path.count < Self.longestPath, known < Self.maxItems else {
          throw RemoteContainer.Failure(reason: "past the limit on depth or number of files")
        }
        return try remote.names(in: path)
      }
      for name in (names ?? []).reversed() {
        let child = Bytes(joining: [prefix, name])
        if MirrorFolder.isPlainName(name) {
          pending.append(child)
        } else {
          record.failures.append((child.string, "its name would lead out of its folder"))
        }
      }
    }
    return items
  }

  private mutating func copy(_ items: [Item], into mirror: MirrorFolder, progress: Progress) throws {
    let total = items.count { $0.entry.kind == .file }
    for (path, entry) in items where entry.kind != .other {
      var bytes = bytes
      let copied: Void? = try attempt(path) { [remote, files] in
        guard entry.kind == .file else { return try mirror.makeFolder(path) }
        try mirror.makeFile(path) { append in
          // Reading stops at the listed size, so that a log that the app keeps writing cannot prolong the
          // copy for ever.
          let count = try remote.read(path, upTo: max(entry.size, 1)) { piece in
            try append(piece)
            bytes += piece.count
            progress(files, total, bytes)
          }
          guard count >= entry.size else {
            throw RemoteContainer.Failure(reason: "only part of the file arrived")
          }
        }
        if let modified = entry.modified { mirror.setTime(of: path, nanoseconds: modified) }
      }
      self.bytes = bytes
      if copied != nil, entry.kind == .file { files += 1 }
    }
    // Adding files changes a folder's modification time, so the folders' times are set last.
    for (path, entry) in items where entry.kind == .folder {
      if let modified = entry.modified { mirror.setTime(of: path, nanoseconds: modified) }
    }
  }

  /// Runs `body`. If it fails, records the failure for `path` and returns nil, or throws if the connection is
  /// lost.
  private mutating func attempt<Result>(_ path: Bytes, _ body: () throws -> Result) throws -> Result? {
    do {
      return try body()
    } catch {
      let failure =
        error as? RemoteContainer.Failure ?? RemoteContainer.Failure(reason: "could not be saved: \(error)")
      if path != Self.systemMetadata || failure.isFatal {
        record.failures.append((path.isEmpty ? "." : path.string, failure.reason))
      }
      guard !failure.isFatal else { throw failure }
      return nil
    }
  }
}
