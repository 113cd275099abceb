/// What a scan read, and what it could not.
public struct Coverage: Codable, Sendable, Equatable {
  /// How many files were scanned.
  public package(set) var files: Int = 0
  /// Their total size.
  public package(set) var bytes: Int = 0
  /// The carvers that this kind of source cannot feed: a backup has no caches or snapshots.
  public package(set) var notInSource: [String] = []
  /// The folders of a container that this kind of source leaves out, such as `tmp`.
  public package(set) var foldersNotInSource: [String] = []
  /// In a device image, the folders that are the root of its file system. See ``SystemVolume``.
  @Printable(nil) package var systemVolumeRoots: [String]?
  /// What could not be read. A leak may hide in any of these.
  public package(set) var gaps: [Gap] = []
  /// What was searched only as bytes.
  public package(set) var notRead: [NotRead]?
  /// What became of the files, which adds up to ``files``.
  public package(set) var outcomes: FileOutcomes?
  /// Where the files hold what looks encrypted. Nil in a report that does not record it, and empty if there is none.
  package var ciphertexts: [CiphertextPlaces]?

  package init() {}
}

/// A file or folder that could not be read in full.
public struct Gap: Codable, Sendable, Hashable {
  /// The bundle or group id; nil outside any container.
  @Printable(nil) public var app: String?
  /// Relative to the container. A folder's ends with `/`; `.` is the source as a whole.
  @Printable public var path: String
  /// What went wrong. It never quotes the file.
  @Printable public var reason: String

  package init(app: Printable<String>?, path: Printable<String>, reason: Printable<String>) {
    _app = Printable(app)
    _path = path
    _reason = reason
  }
}

/// A file that a carver read, with its companions.
public struct ArtifactSummary: Codable, Sendable, Equatable {
  /// The carver's id, or `file` if none claimed it.
  public package(set) var carver: String
  /// The bundle or group id; nil outside any container.
  @Printable(nil) public var app: String?
  /// Relative to the container.
  @Printable public var path: String
  /// Where the file lies within the source.
  @Printable("") public var evidencePath: String
  /// How much of it was read.
  public package(set) var status: ArtifactStatus = .read
  /// How many live requests, cookies, words, messages, rows or objects it holds.
  public package(set) var records: Int = 0
  /// Its size in bytes, without companions.
  public package(set) var size: Int = 0
  /// When it was last changed, in ISO 8601.
  public package(set) var modified: String?
  /// Held back from a file with a finding unless values are revealed: a hash can give a PIN away.
  public package(set) var sha256: String?
  /// The data-protection class, where known.
  public package(set) var protectionClass: Int?
  /// `keychain` for an encrypted store that one of the app's Keychain items opens.
  public package(set) var keyIn: String?
  /// One line about the store, such as its format version.
  @Printable(nil) public var detail: String?
  /// Its tables, preference keys or cached hosts.
  @Printable(nil) public var inventory: [InventoryItem]?
  /// What a snapshot shows.
  public package(set) var picture: Picture?

  package init(carver: String, app: Printable<String>?, path: Printable<String>) {
    self.carver = carver
    _app = Printable(app)
    _path = path
  }
}

/// The name of something that a store holds.
public struct InventoryItem: Codable, Sendable, Hashable {
  /// `table`, `key` or `host`.
  public let kind: String
  /// The name, scrubbed of found values.
  public package(set) var name: String

  package enum Kind: String { case table, key, host }

  package init(kind: Kind, name: String) {
    self.kind = kind.rawValue
    self.name = name
  }
}

/// A decoded snapshot.
public struct Picture: Codable, Sendable, Equatable {
  /// In pixels.
  public let width: Int
  /// In pixels.
  public let height: Int
  /// `content`, `blank`, `blurred`, `splash`, `launch image` or `twin`.
  public package(set) var shows: String
  /// A PNG of it in base64, perhaps scaled down. Only present when asked for: it can show secrets.
  public package(set) var png: String?

  package var showsContent: Bool { shows == "content" }

  package init(width: Int, height: Int, shows: String, png: String? = nil) {
    self.width = width
    self.height = height
    self.shows = shows
    self.png = png
  }
}
