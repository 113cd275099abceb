/// A kind of store, such as the HTTP cache or SQLite, as its carver declares it. A report includes the kinds
/// that it refers to, so it can be read without the carvers that produced it.
public struct StoreKind: Codable, Sendable, Equatable {
  /// Where iOS keeps a kind of store, which determines the kinds of evidence that can contain it.
  package enum Home: String, Codable, Sendable {
    /// The store is outside every container, and shared by all apps.
    case device
    /// The store is outside every container, and is also included in backups.
    case deviceAndBackup
    /// The store is in a part of the app's container that backups omit.
    case caches
    /// The store is in the Library folder of the app's container.
    case library
    case anywhere
  }

  package struct Traits: OptionSet, Sendable {
    package let rawValue: UInt8

    package init(rawValue: UInt8) { self.rawValue = rawValue }

    /// Each file is a separate store, as with SQLite databases.
    package static let isOneFile: Traits = .init(rawValue: 1)
    /// All of an app's files of this kind form a single store, as with the HTTP cache.
    package static let isOnePerApp: Traits = .init(rawValue: 2)
  }

  /// The kind's name in reports, in lower case with dashes, such as `url-cache`.
  public let id: String
  /// The heading of this kind's column in the HTML report, such as "Cookies".
  public let title: String
  package let home: Home
  /// Prefixes of the names of folders that the store's framework excludes from backups by default, such as
  /// `RCTAsyncLocalStorage`.
  package let foldersNotBackedUp: [String]?
  /// A copy of ``StoreAdvice/place`` that is stored in the report, for the titles of issues.
  package let place: String?
  /// The advice, which is not stored in a report because each finding has its own copy.
  @Transient private var ownAdvice: StoreAdvice?
  @Transient private var ownTraits: Traits?

  /// Creates a kind of store.
  public init(id: String, title: String, advice: StoreAdvice) {
    self.init(id: id, title: title, home: .anywhere, advice: advice)
  }

  package init(
    id: String, title: String, home: Home, traits: Traits = [], foldersNotBackedUp: [String]? = nil,
    advice: StoreAdvice
  ) {
    self.id = id
    self.title = title
    self.home = home
    self.foldersNotBackedUp = foldersNotBackedUp
    place = advice.place
    ownAdvice = advice
    ownTraits = traits
  }

  /// Creates the common kind with this id, or a kind with default advice if the id is unknown.
  package init(id: String) {
    self = Self.common.first { $0.id == id } ?? StoreKind(id: id, title: id, advice: .file)
  }

  /// Whether iOS itself writes this kind of store. iOS does not encrypt such stores, so random-looking data
  /// in them is damage.
  package var isWrittenBySystem: Bool { home != .anywhere }

  package var isOutsideContainers: Bool { home == .device || home == .deviceAndBackup }

  package var traits: Traits { ownTraits ?? [] }

  package var advice: StoreAdvice { ownAdvice ?? .file }

  /// Returns whether `path` is in the `Blobs` folder of WebKit's cache. That folder holds a second copy of
  /// response bodies, each named by its hash.
  package static func isSecondCopyOfWebBody(_ path: String) -> Bool {
    let folders = path.split(separator: "/").dropLast()
    return folders.last == "Blobs" && (folders.contains("NetworkCache") || folders.contains("WebKitCache"))
  }

  package func isLeftOutOfBackups(_ path: String) -> Bool {
    let folders = path.split(separator: "/").dropLast()
    return (foldersNotBackedUp ?? []).contains { start in folders.contains { $0.hasPrefix(start) } }
  }
}

extension Report {
  /// Returns the kind of store for the `carver` id of a finding or an artifact.
  package func storeKind(_ id: String) -> StoreKind { stores?.first { $0.id == id } ?? StoreKind(id: id) }
}

extension Finding {
  package func isStored(in kind: StoreKind) -> Bool { carver == kind.id }
}

extension ArtifactSummary {
  package func `is`(_ kind: StoreKind) -> Bool { carver == kind.id }
}
