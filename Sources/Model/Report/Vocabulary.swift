// These are structs, not enums, so that a new member never breaks a caller's `switch`.

/// How bad a finding is.
public struct Severity: RawRepresentable, Codable, Sendable, Hashable, Comparable, CaseIterable {
  private static let names: [String] = ["info", "low", "medium", "high", "critical"]
  @usableFromInline let rank: Int

  /// Worth knowing.
  public static let info: Severity = .init(rank: 0)
  /// Personal data or weak practice that opens no account.
  public static let low: Severity = .init(rank: 1)
  /// A token, key or number that should not be on disk.
  public static let medium: Severity = .init(rank: 2)
  /// A canary, or a secret that opens an account.
  public static let high: Severity = .init(rank: 3)
  /// A secret that opens more than one user's account.
  public static let critical: Severity = .init(rank: 4)
  /// From `info` to `critical`.
  public static let allCases: [Severity] = [.info, .low, .medium, .high, .critical]

  private init(rank: Int) { self.rank = rank }

  public init?(rawValue: String) {
    guard let rank = Self.names.firstIndex(of: rawValue) else { return nil }
    self.rank = rank
  }

  public var rawValue: String { Self.names[rank] }

  @inlinable public static func == (left: Severity, right: Severity) -> Bool { left.rank == right.rank }

  public func hash(into hasher: inout Hasher) { hasher.combine(rank) }

  @inlinable public static func < (left: Severity, right: Severity) -> Bool { left.rank < right.rank }
}

/// Whether the app would still read a value.
public struct DataState: RawRepresentable, Codable, Sendable, Hashable {
  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  /// The app would read it now.
  public static var live: DataState { DataState(rawValue: "live") }
  /// Deleted or overwritten, but still on disk.
  public static var remnant: DataState { DataState(rawValue: "remnant") }
}

/// How much of an artifact was read.
public struct ArtifactStatus: RawRepresentable, Codable, Sendable, Hashable {
  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  /// All of it.
  public static let read: ArtifactStatus = .init(rawValue: "read")
  /// Some of it; a gap.
  public static let partial: ArtifactStatus = .init(rawValue: "partial")
  /// None of it; a gap.
  public static let unreadable: ArtifactStatus = .init(rawValue: "unreadable")
  /// None of it, because it is encrypted; no gap.
  public static let encrypted: ArtifactStatus = .init(rawValue: "encrypted")
}

/// Whether a file would reach a backup of the device.
public struct BackupReach: RawRepresentable, Codable, Sendable, Hashable {
  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  /// It was found in one.
  public static let certain: BackupReach = .init(rawValue: "certain")
  /// Its folder is backed up and no exclusion was seen.
  public static let likely: BackupReach = .init(rawValue: "likely")
  /// Its folder is not backed up, or it carries the exclusion attribute.
  public static let excluded: BackupReach = .init(rawValue: "excluded")
  /// It lies outside any container.
  public static let unknown: BackupReach = .init(rawValue: "unknown")
}
