import ResidueFormats
import ResidueModel
import ResiduePlatform

/// Follows the references between the files that a forensic tool wrote for a case: from Cellebrite's `.ufdx`
/// to each `.ufd`, from a `.ufd` to its zip, and from a zip to the Keychain export beside it.
///
/// Descriptors (`.ufd` and `.ufdx`) are untrusted. Each component of a path in a descriptor is looked up
/// among a folder's entries, and links are not followed, so nothing outside the descriptor's folder can be
/// reached.
struct CaseFiles {
  struct Item: Hashable {
    /// The path relative to the case's folder.
    let path: String
    let isFolder: Bool

    var name: String { path.pathSegments.last ?? "" }
    var folder: String { path.parentPath }
  }

  private static let maxDescriptorBytes: Int = 16 << 20

  /// The absolute path of the case's folder.
  let root: String
  private(set) var images: [Item] = []
  private(set) var keychains: [Item] = []
  private(set) var descriptors: [Item] = []
  private(set) var backupPassword: String?
  /// Messages that say why a file of the case cannot be read, and what the user should do about it.
  var problems: [String] = []
  private var seen: Set<Item> = []
  /// A cache of directory entries, by folder path and then by lowercased name.
  private var entries: [String: [String: [Item]]] = [:]

  init(in root: String) { self.root = root }

  /// Collects one file and every file that it refers to. `location` is the file's absolute path, split at
  /// `/`.
  init(from location: [String]) {
    self.init(in: "/" + location.dropLast().joined(separator: "/"))
    follow(Item(path: location.last ?? "", isFolder: false))
  }

  var all: [Item] { descriptors + images + keychains }

  static func isDescriptor(_ name: String) -> Bool {
    name.hasSuffixIgnoringCase(".ufd") || name.hasSuffixIgnoringCase(".ufdx")
  }

  static func isArchive(_ name: String) -> Bool {
    [".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"].contains(
      where: name.hasSuffixIgnoringCase)
  }

  /// Returns whether `name` has the form `UDID_keychain.plist`.
  static func isKeychainExport(_ name: String) -> Bool {
    name.hasSuffixIgnoringCase("_keychain.plist") && udid(startOf: name)?.utf8.count == name.utf8.count - 15
  }

  /// Returns the device id at the start of `name`. A UDID is 40 hex digits or, since 2018, 8 and 16 hex
  /// digits joined by a hyphen.
  private static func udid(startOf name: String) -> String? {
    let id = name.prefix { $0.isHexDigit || $0 == "-" }
    return [[40], [8, 16]].contains(id.split(separator: "-").map(\.count)) ? String(id) : nil
  }

  /// Adds a file to ``descriptors`` or ``images``. Then adds the files that a descriptor names, or the
  /// Keychain export beside an image.
  mutating func follow(_ item: Item) {
    guard seen.insert(item).inserted else { return }
    guard !item.isFolder, Self.isDescriptor(item.name) else {
      images.append(item)
      guard Self.isArchive(item.name), let udid = Self.udid(startOf: item.name) else { return }
      if let export = find([udid + "_keychain.plist"], in: item.folder) { add(keychain: export) }
      return
    }
    descriptors.append(item)
    do {
      let file = try OpenFolder(path: root).folder(Bytes(utf8: item.folder)).file(Bytes(utf8: item.name))
      let descriptor = try CellebriteDescriptor(file.read(at: 0, upTo: Self.maxDescriptorBytes))
      backupPassword = backupPassword ?? descriptor.backupPassword
      if descriptor.entries.allSatisfy(\.isKeychain) {
        problems.append("\(item.path) names no image; give the zip")
      }
      // A descriptor often names one zip as both the image and the Keychain. Follow the images first, so that
      // this zip is recorded as an image.
      for entry in descriptor.entries where !entry.isKeychain { follow(entry, of: item) }
      for entry in descriptor.entries where entry.isKeychain { follow(entry, of: item) }
    } catch {
      problems.append("cannot follow \(item.path): \(error); give the extraction's zip")
    }
  }

  private mutating func follow(_ entry: CellebriteDescriptor.Entry, of descriptor: Item) {
    let what = "\(descriptor.path) names \(entry.isKeychain ? "a Keychain export" : "an extraction")"
    guard let steps = entry.steps else {
      return problems.append("\(what) outside its own folder, which is not followed; give that file itself")
    }
    guard let item = find(steps, in: descriptor.folder) else {
      return problems.append("\(what) that is missing or is a link; copy the whole folder of the case")
    }
    if entry.isKeychain {
      add(keychain: item)
    } else if Self.isDescriptor(item.name),
      descriptor.name.hasSuffixIgnoringCase(".ufd") || item.name.hasSuffixIgnoringCase(".ufdx")
    {
      problems.append("\(what) that is only a descriptor; give the zip")
    } else {
      follow(item)
    }
  }

  private mutating func add(keychain item: Item) {
    if seen.insert(item).inserted { keychains.append(item) }
  }

  /// Looks up a path below the folder `start`. Descriptors are written on Windows, which ignores case, so a
  /// name in a different case is accepted if there is no exact match.
  private mutating func find(_ steps: [String], in start: String) -> Item? {
    var item = Item(path: start, isFolder: true)
    for step in steps {
      guard item.isFolder else { return nil }
      let folder = item.path
      if entries[folder] == nil {
        let listed = (try? OpenFolder(path: root).folder(Bytes(utf8: folder)).entries()) ?? []
        let items = listed.filter { $0.kind != .other }.map {
          Item(path: folder.appending(segment: $0.name.string), isFolder: $0.kind == .folder)
        }
        entries[folder] = Dictionary(grouping: items) { $0.name.lowercased() }
      }
      guard let candidates = entries[folder]?[step.lowercased()] else { return nil }
      item = candidates.first { $0.name == step } ?? candidates[0]
    }
    return item
  }
}
