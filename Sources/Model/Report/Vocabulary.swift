// The types in this file are structs rather than enums, so that adding a value never breaks a client's
// `switch`.

/// The severity of a finding, from ``info`` to ``critical``.
public struct Severity: RawRepresentable, Codable, Sendable, Hashable, Comparable, CaseIterable {
  private static let names: [String] = ["info", "low", "medium", "high", "critical"]
  @usableFromInline let rank: Int

  /// Listed for information, and not rated as a risk.
  public static let info: Severity = .init(rank: 0)
  /// Personal data or a weak practice that gives no access to an account.
  public static let low: Severity = .init(rank: 1)
  /// A token, key or number that should not be on disk.
  public static let medium: Severity = .init(rank: 2)
  /// A canary, or a secret that gives access to an account.
  public static let high: Severity = .init(rank: 3)
  /// A secret that gives access to more than one user's account.
  public static let critical: Severity = .init(rank: 4)
  /// All severities, from `info` to `critical`.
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

/// Whether a value is live data or deleted data.
public struct DataState: RawRepresentable, Codable, Sendable, Hashable {
  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  /// Data that the app can still read.
  public static var live: DataState { DataState(rawValue: "live") }
  /// Data that was deleted or replaced, but is still on disk.
  public static var remnant: DataState { DataState(rawValue: "remnant") }
}

/// How much of a file a scan was able to read.
public struct ArtifactStatus: RawRepresentable, Codable, Sendable, Hashable {
  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  /// The whole file was read.
  public static let read: ArtifactStatus = .init(rawValue: "read")
  /// Only part of the file was read. The file is reported as a gap.
  public static let partial: ArtifactStatus = .init(rawValue: "partial")
  /// The file could not be read, and is reported as a gap.
  public static let unreadable: ArtifactStatus = .init(rawValue: "unreadable")
  /// The file was not read because it is encrypted. This is not a gap.
  public static let encrypted: ArtifactStatus = .init(rawValue: "encrypted")
}

/// Whether a file would be included in a backup of the device.
public struct BackupReach: RawRepresentable, Codable, Sendable, Hashable {
  public let rawValue: String

  public init(rawValue: String) { self.rawValue = rawValue }

  /// The file was found in a backup.
  public static let certain: BackupReach = .init(rawValue: "certain")
  /// The file is in a folder that iOS backs up, and no exclusion was found.
  public static let likely: BackupReach = .init(rawValue: "likely")
  /// The file is in a folder that iOS does not back up, or has the attribute that excludes it from backups.
  public static let excluded: BackupReach = .init(rawValue: "excluded")
  /// The file is outside any container, so the scan cannot tell.
  public static let unknown: BackupReach = .init(rawValue: "unknown")
}
