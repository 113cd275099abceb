/// Reads one kind of artifact. It says what is stored and where; rules decide what is secret.
public protocol Carver: Sendable {
  /// The carver's name and the files that it reads.
  var descriptor: CarverDescriptor { get }

  /// Pushes the file's records to `sink` as it reads them.
  ///
  /// - Throws: ``FormatError`` when the file is damaged. The file becomes a gap, and the records
  ///   pushed so far are kept.
  func carve(_ file: Artifact, into sink: RecordSink) throws
}

/// What a ``Carver`` is called and which files it wants.
public struct CarverDescriptor: Sendable {
  /// The name in reports, in lower case with dashes.
  public let id: String
  /// The kind of store that it reads, with the advice for a leak in one.
  public let kind: StoreKind
  /// One line for `residue carvers`.
  public let summary: String
  /// A file goes to the first carver with a matching claim.
  public let claims: [Claim]
  /// Files beside a claimed one that belong to the same store.
  public let companions: [Companion]
  /// What it may report about a store with ``RecordSink/report(_:at:detail:)``.
  public let facts: [FactKind]
  /// Set when the carver emits the store's free space itself, which leaves the raw pass only canaries
  /// to look for.
  package var recoversFreeSpace: Bool = false
  /// Set when the carver reads only what a file shows, as a picture does. Its bytes get the whole raw pass.
  package var readsAppearance: Bool = false
  /// Set for a store of the system's whose records say which app they are about.
  package var namesApps: Bool = false

  /// Creates a descriptor whose findings get the advice for any file.
  public init(id: String, summary: String = "", claims: [Claim], companions: [Companion] = []) {
    self.init(kind: StoreKind(id: id), summary: summary, claims: claims, companions: companions)
  }

  /// Creates a descriptor with its own advice and facts.
  public init(
    kind: StoreKind, summary: String = "", claims: [Claim], companions: [Companion] = [],
    facts: [FactKind] = []
  ) {
    id = kind.id
    self.kind = kind
    self.summary = summary
    self.claims = claims
    self.companions = companions
    self.facts = facts
  }

  /// A copy with these flags set, as in `descriptor.setting(\.namesApps)`.
  package func setting(_ flags: WritableKeyPath<CarverDescriptor, Bool>...) -> CarverDescriptor {
    flags.reduce(into: self) { $0[keyPath: $1] = true }
  }
}

/// A file that is read together with another.
public struct Companion: Sendable, Hashable {
  package enum Kind: Hashable {
    case suffix(String)
    case folder(String)
  }

  package let kind: Kind

  /// The claimed file's name with `suffix` added, such as `-wal`.
  public static func suffix(_ suffix: String) -> Companion { Companion(kind: .suffix(suffix)) }

  /// Every file directly in a sibling folder. The file must be claimed by its path.
  public static func folder(_ name: String) -> Companion { Companion(kind: .folder(name)) }
}
