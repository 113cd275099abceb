/// A kind of store, as its carver declares it. Reports carry it, so that they can be read without the carver.
public struct StoreKind: Codable, Sendable, Equatable {
  /// Where iOS keeps such a store, which decides the sources that can hold it.
  package enum Home: String, Codable, Sendable {
    /// Outside every container, shared by all apps.
    case device
    /// As `device`, but a backup has it too.
    case deviceAndBackup
    /// In a part of the container that backups leave out.
    case caches
    /// In the container's Library folder.
    case library
    case anywhere
  }

  package struct Traits: OptionSet, Sendable {
    package let rawValue: UInt8

    package init(rawValue: UInt8) { self.rawValue = rawValue }

    /// Each of its files is a store of its own.
    package static let isOneFile: Traits = .init(rawValue: 1)
    /// An app has one, however many files that takes.
    package static let isOnePerApp: Traits = .init(rawValue: 2)
  }

  /// The name in reports, in lower case with dashes.
  public let id: String
  /// The heading of its column in the HTML report, such as "Cookies".
  public let title: String
  package let home: Home
  /// Folders that the store's framework keeps out of backups unless the app opts in, by their beginning.
  package let foldersNotBackedUp: [String]?
  /// ``StoreAdvice/place``, for the titles of issues.
  package let place: String?
  /// Findings carry their advice themselves.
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

  /// The common kind that has this id, or else one of which nothing is known.
  package init(id: String) {
    self = Self.common.first { $0.id == id } ?? StoreKind(id: id, title: id, advice: .file)
  }

  /// iOS encrypts none of its own stores, so noise in one is damage.
  package var isWrittenBySystem: Bool { home != .anywhere }

  package var isOutsideContainers: Bool { home == .device || home == .deviceAndBackup }

  package var traits: Traits { ownTraits ?? [] }

  package var advice: StoreAdvice { ownAdvice ?? .file }

  /// Whether `path` is in the folder where WebKit's cache links each body under its hash.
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
  /// The kind of store that a finding's or an artifact's `carver` names.
  package func storeKind(_ id: String) -> StoreKind { stores?.first { $0.id == id } ?? StoreKind(id: id) }
}

extension Finding {
  package func lies(in kind: StoreKind) -> Bool { carver == kind.id }
}

extension ArtifactSummary {
  package func `is`(_ kind: StoreKind) -> Bool { carver == kind.id }
}
