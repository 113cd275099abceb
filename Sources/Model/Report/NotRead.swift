/// A count of the files of one kind, in one container, that were searched only as raw bytes. They are not
/// gaps.
public struct NotRead: Codable, Sendable, Equatable {
  package enum Kind: String {
    case picture, media, opaque
    /// A stretch of random-looking bytes within a file. ``NotRead/reported(ofFile:)`` turns it into
    /// ``opaque``.
    case opaquePart
    /// A random-looking value within a file that may be ciphertext. It is counted like ``opaquePart``, unless
    /// a key in the Keychain decrypts it.
    case sealedPart
  }

  /// The bundle or group id of the container. Nil outside any container.
  @Printable(nil) public var app: String?
  /// The kind of content: `picture`, `media` for sound and video, or `opaque` for random-looking bytes in no
  /// known format.
  public let kind: String
  /// The number of files, including embedded files. All the opaque stretches of one file count as one.
  public private(set) var files: Int = 1
  /// The total size in bytes.
  public private(set) var bytes: Int
  /// For the kind `opaque`, the paths of the files. One path stands for all files in its folder whose names
  /// differ only by an id, such as `1042.bin` and `1043.bin`.
  @Printable(nil) public var paths: [String]?

  package init(kind: Kind, bytes: Int) {
    self.kind = kind.rawValue
    self.bytes = bytes
  }

  package var isPart: Bool { kind == Kind.opaquePart.rawValue || kind == Kind.sealedPart.rawValue }

  /// Combines the opaque stretches of one file into a single entry for the report. A database with 900 opaque
  /// blobs becomes one opaque file of their total size.
  package static func reported(ofFile entries: [NotRead]) -> [NotRead] {
    let parts = entries.filter(\.isPart)
    let others = entries.filter { !$0.isPart }
    return parts.isEmpty ? others : others + [NotRead(kind: .opaque, bytes: parts.map(\.bytes).saturatingSum)]
  }

  /// Returns one total for each app and kind, sorted by app and then by kind.
  package static func totals(of entries: [NotRead]) -> [NotRead] {
    var totals: [[String?]: NotRead] = [:]
    for (key, group) in Dictionary(grouping: entries, by: { [$0.app, $0.kind] }) {
      var total = group[0]
      total.files = group.map(\.files).saturatingSum
      total.bytes = group.map(\.bytes).saturatingSum
      let paths = Printable(joining: group.map { $0.$paths.map { $0 ?? [] } })
      total.$paths = paths.map { $0.isEmpty ? nil : Set($0).sorted() }
      totals[key] = total
    }
    return totals.values.sorted { ($0.app ?? "", $0.kind) < ($1.app ?? "", $1.kind) }
  }
}

/// The number of scanned files with each outcome. Every file is counted exactly once, and a companion file
/// shares the outcome of its store.
public struct FileOutcomes: Codable, Sendable, Equatable {
  /// The number of files that were read in full.
  public package(set) var read: Int = 0
  /// The number of encrypted files.
  public package(set) var encrypted: Int = 0
  /// The number of files that are listed in ``Coverage/gaps``.
  public package(set) var gap: Int = 0
  /// The number of files that are counted in ``Coverage/notRead``, or that contain something counted there.
  public package(set) var notRead: Int = 0

  package init() {}
}

extension [Int] {
  /// The sum of the counts, ignoring negative numbers and stopping at `Int.max`. Counts from a stored report
  /// are untrusted, so overflow must not trap.
  package var saturatingSum: Int { reduce(0) { $0 + Swift.min(Swift.max($1, 0), Int.max - $0) } }
}
