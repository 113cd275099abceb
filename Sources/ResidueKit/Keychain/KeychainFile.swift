import ResidueEvidence
import ResidueFormats
import ResiduePlatform

/// A Keychain database or export, either found in the evidence or given with `--keychain`.
struct KeychainFile: Sendable {
  /// The path relative to the file's container or to the evidence. For `--keychain`, only the file name.
  let path: String
  /// The Keychain's file and its companions in the evidence. Empty for a file given with `--keychain`.
  private(set) var files: [FileID] = []
  private(set) var size: Int = 0
  private(set) var form: Keychain.Form = .export
  private(set) var items: [KeychainItem] = []
  /// The number of further items of which nothing can be read, not even the access group.
  private(set) var unnamed: Int = 0
  private(set) var damage: [String] = []

  /// Finds and reads the Keychains in the evidence. A Keychain file inside an app's container is not the
  /// device's, so it is left to be scanned like any other file.
  static func all(in evidence: Evidence) -> [KeychainFile] {
    let exports = evidence.keychainExports.compactMap { folder, file, isNamed -> KeychainFile? in
      let export = KeychainFile(FileID(folder: folder, file: file), in: evidence)
      // A file that is named like an export but has no items is scanned like any other file.
      return isNamed || !export.items.isEmpty || export.unnamed > 0 ? export : nil
    }
    let taken = Set(exports.flatMap(\.files))
    return exports
      + evidence.folders.enumerated().flatMap { index, folder -> [KeychainFile] in
        guard folder.container.map({ evidence.containers[$0].isIdentified }) != true else { return [] }
        return Keychain.fileNames.compactMap(folder.files.index(named:)).map {
          FileID(folder: index, file: $0)
        }
        .filter { !taken.contains($0) }.map { KeychainFile($0, in: evidence) }
      }
  }

  /// Returns whether both are the same export, as when `--keychain` names a file that is also found beside
  /// the image.
  func isCopy(of other: KeychainFile) -> Bool {
    size == other.size && path.split(separator: "/").last == other.path.split(separator: "/").last
      && items.map(\.secret) == other.items.map(\.secret)
      && items.map(\.accessibility) == other.items.map(\.accessibility)
  }

  /// Reads an export given with `--keychain`. A file that is not a Keychain is the user's mistake, so it
  /// throws instead of becoming a gap.
  init(exportAt path: String) throws(UsageError) {
    self.path = String(path.split(separator: "/").last ?? "")
    do {
      let location = try OpenFolder.resolve(path).0.split(separator: "/")
      let folder = try OpenFolder(path: "/" + location.dropLast().joined(separator: "/"))
      try read(named: String(location.last ?? ""), keys: nil) { name throws(FormatError) in
        folder.kind(of: Bytes(utf8: name)) == nil ? nil : try folder.file(Bytes(utf8: name))
      }
    } catch {
      throw UsageError("cannot read the Keychain export \(path.withVisibleControls): \(error)")
    }
  }

  private init(_ id: FileID, in evidence: Evidence) {
    let folder = evidence.folders[id.folder]
    let reader = evidence.makeReader()
    let name = folder.files[id.file].name
    path = folder.path.isEmpty ? name : "\(folder.path)/\(name)"
    files = ["", "-wal", "-shm"].compactMap { folder.files.index(named: name + $0) }.map {
      FileID(folder: id.folder, file: $0)
    }
    do {
      try read(named: name, keys: evidence.backupKeys) { name throws(FormatError) in
        guard let file = folder.files.index(named: name) else { return nil }
        return try reader.open(folder: id.folder, file: file).source
      }
    } catch {
      damage = [error.description]
    }
  }

  /// The kind of Keychain, such as "sealed database". A diff compares this text, so do not reword it.
  var kind: String {
    guard form == .database else { return form.rawValue }
    return items.isEmpty || items.contains { $0.secret != nil } ? "database" : "sealed database"
  }

  private mutating func read(
    named name: String, keys: Keybag.ClassKeys?, open: (String) throws(FormatError) -> (any ByteSource)?
  ) throws(FormatError) {
    guard let source = try open(name) else { throw .because("it is missing") }
    size = source.size
    let keychain = try Keychain(
      source, log: open(name + "-wal"), logIndex: open(name + "-shm")?.read(at: 0, upTo: 96), classKeys: keys)
    form = keychain.form
    items = keychain.items
    unnamed = keychain.unreadableItemCount
    damage = keychain.problems.reasons
  }
}
