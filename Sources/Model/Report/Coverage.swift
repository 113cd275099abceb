/// A summary of what a scan read and what it could not read.
public struct Coverage: Codable, Sendable, Equatable {
  /// The number of files that were scanned.
  public package(set) var files: Int = 0
  /// The total size of the scanned files, in bytes.
  public package(set) var bytes: Int = 0
  /// The ids of the carvers whose stores this kind of evidence never contains. For example, a backup has no
  /// caches or snapshots.
  public package(set) var notInSource: [String] = []
  /// The container folders that this kind of evidence omits, such as `tmp` in a backup.
  public package(set) var foldersNotInSource: [String] = []
  /// The folders of a device image that are the root of its file system. See ``SystemVolume``.
  @Printable(nil) package var systemVolumeRoots: [String]?
  /// The files and folders that could not be read in full. Any of them may hide a leak.
  public package(set) var gaps: [Gap] = []
  /// The pictures, media and unrecognised data that were searched only as raw bytes.
  public package(set) var notRead: [NotRead]?
  /// The number of files with each outcome. The counts add up to ``files``.
  public package(set) var outcomes: FileOutcomes?
  /// The locations that appear to hold ciphertext. Nil if the report does not record them, and empty if there
  /// are none.
  package var ciphertexts: [CiphertextLocations]?

  package init() {}
}

/// A file or folder that could not be read in full.
public struct Gap: Codable, Sendable, Hashable {
  /// The bundle or group id of the file's container. Nil outside any container.
  @Printable(nil) public var app: String?
  /// The path, relative to the container. A folder's path ends with `/`, and `.` means the evidence as a
  /// whole.
  @Printable public var path: String
  /// The reason why reading failed. It never quotes the file's contents.
  @Printable public var reason: String

  package init(app: Printable<String>?, path: Printable<String>, reason: Printable<String>) {
    _app = Printable(app)
    _path = path
    _reason = reason
  }
}

/// A summary of one scanned file, together with its companion files.
public struct ArtifactSummary: Codable, Sendable, Equatable {
  /// The id of the carver that read the file, or `file` if no carver claimed it.
  public package(set) var carver: String
  /// The bundle or group id of the file's container. Nil outside any container.
  @Printable(nil) public var app: String?
  /// The file's path, relative to its container.
  @Printable public var path: String
  /// The file's path within the evidence.
  @Printable("") public var evidencePath: String
  /// How much of the file was read.
  public package(set) var status: ArtifactStatus = .read
  /// The number of live records in the file, such as requests, cookies, words, messages, rows or objects.
  public package(set) var records: Int = 0
  /// The file's size in bytes, not counting companion files.
  public package(set) var size: Int = 0
  /// The file's modification time in ISO 8601, if known.
  public package(set) var modified: String?
  /// The file's SHA-256. Nil for a file with a finding unless values are revealed, because a short secret
  /// such as a PIN could be brute-forced from the hash.
  public package(set) var sha256: String?
  /// The file's data protection class, if known. See ``Finding/protectionClass`` for the numbers.
  public package(set) var protectionClass: Int?
  /// `keychain` if the store is encrypted and one of the app's Keychain items decrypts it.
  public package(set) var keyIn: String?
  /// One line about the store, such as its format version.
  @Printable(nil) public var detail: String?
  /// The names of the store's tables, preference keys or cached hosts.
  @Printable(nil) public var inventory: [InventoryItem]?
  /// A description of the picture, if the file is a snapshot.
  public package(set) var picture: Picture?

  package init(carver: String, app: Printable<String>?, path: Printable<String>) {
    self.carver = carver
    _app = Printable(app)
    _path = path
  }
}

/// The name of a table, preference key or host in a store.
public struct InventoryItem: Codable, Sendable, Hashable {
  /// The kind of item: `table`, `key` or `host`.
  public let kind: String
  /// The item's name, with any found values masked.
  public package(set) var name: String
  /// For a preference key, the ``SecretFormat``s of the values below it, or nil if none could be a secret. If
  /// a PIN's finding disappears and a new key holds `digits`, a diff suspects that the PIN was only renamed.
  package let secretFormats: [String]?

  package enum Kind: String { case table, key, host }

  package enum SecretFormat: String, CaseIterable {
    /// Four to eight digits, as in a PIN.
    case digits
    /// Letters with digits or symbols, as in a password or a token.
    case mixed
  }

  package init(kind: Kind, name: String, secretFormats: [SecretFormat] = []) {
    self.kind = kind.rawValue
    self.name = name
    self.secretFormats = secretFormats.isEmpty ? nil : secretFormats.map(\.rawValue)
  }
}

/// A description of a snapshot, the picture that iOS takes of an app for the app switcher.
public struct Picture: Codable, Sendable, Equatable {
  /// The width in pixels.
  public let width: Int
  /// The height in pixels.
  public let height: Int
  /// What the snapshot shows: `content`, `blank`, `blurred`, `splash`, `launch image`, or `twin` for a
  /// downscaled copy of another snapshot.
  public package(set) var shows: String
  /// The snapshot as a base64 PNG, possibly scaled down. Nil unless requested, because the picture can show
  /// secrets.
  public package(set) var png: String?

  package var showsContent: Bool { shows == "content" }

  package init(width: Int, height: Int, shows: String, png: String? = nil) {
    self.width = width
    self.height = height
    self.shows = shows
    self.png = png
  }
}
